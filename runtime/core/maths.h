/* libm's transcendental functions give different bits on different CPUs. These are built from
   + - * / and sqrt alone, so they do not. Use them wherever a result reaches an output. */
#pragma once

#define GMM_PI 3.14159265358979323846
/* In degrees. Steps of it fill a circle evenly, and so does every 2nd, 4th or 16th of them. */
#define GMM_SILVER_TURN 149.11688245431422

double gmm_sin(double x);
double gmm_cos(double x);
double gmm_tan(double x);
double gmm_asin(double x);
double gmm_acos(double x);
double gmm_atan2(double y, double x);
double gmm_exp(double x);
double gmm_log(double x);
double gmm_log2(double x);
double gmm_log10(double x);
double gmm_pow(double x, double y);

/* Exact at multiples of 90, so quarter turns leave no dust in coordinates. */
void gmm_sincos_degrees(double degrees, double *sine, double *cosine);
