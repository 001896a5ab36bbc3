#pragma once

/* A steady clock. No result may depend on it. */
double gmm_seconds(void);
void gmm_sleep(double seconds);
