precision highp float;
precision highp int;
precision highp sampler2D;
precision highp samplerCube;
precision highp sampler3D;
uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform int iFrame;
uniform vec4 iMouse, iDate;
layout(location = 0) out vec4 gmm_output;
vec4 gmm_color = vec4(0);
bool gmm_failed = false;
void gmm_assert(bool holds) { gmm_failed = gmm_failed || !holds; }
void gmm_assert(bool holds, int code) { gmm_assert(holds); }
uniform float gmm_nothing; // 0, which the compiler cannot know
// A call fixes the moment at which a variable is read.
int gmm_now(int value) { return value; }
float gmm_now(float value) { return value; }
vec2 gmm_now(vec2 value) { return value; }
vec3 gmm_now(vec3 value) { return value; }
vec4 gmm_now(vec4 value) { return value; }
vec2 gmm_place(vec2 at) { return mix(at, vec2(0), isnan(at)); }
vec3 gmm_place(vec3 at) { return mix(at, vec3(0), isnan(at)); }
// Equal edges give a step.
#define GMM_SMOOTHSTEP(T, E) T gmm_smoothstep(E a, E b, T x) { T t = clamp((x - a) / (b - a + 1e-30), 0., 1.); return t * t * (3. - 2. * t); }
GMM_SMOOTHSTEP(float, float) GMM_SMOOTHSTEP(vec2, float) GMM_SMOOTHSTEP(vec3, float) GMM_SMOOTHSTEP(vec4, float)
GMM_SMOOTHSTEP(vec2, vec2) GMM_SMOOTHSTEP(vec3, vec3) GMM_SMOOTHSTEP(vec4, vec4)
// These are for main. They come first, since a shader's globals may hide built-in functions.
vec3 gmm_unit(vec3 ray) { return normalize(ray); }
#if defined(GMM_RUNNER)
// The runner reads this byte for each pixel, in place of four floats: 1 for NaN or infinity, and 2 for loops cut short.
layout(location = 1) out float gmm_flaw;
// Writes a pass's result. GMM_RUNNER is its gmm_gl_encoding if it is the last pass, and otherwise -1.
void gmm_deliver(vec4 color) {
#if GMM_RUNNER == 0 || GMM_RUNNER == 3 // opaque or glow
  color.a = 1.;
#endif
  uvec4 bits = floatBitsToUint(color) & 0x7fffffffu;
#if defined(GMM_CUBEMAP)
  const uint too_large = 0x477ff000u; // for half a float
#else
  const uint too_large = 0x7f800000u;
#endif
  gmm_flaw = any(greaterThanEqual(bits, uvec4(too_large))) ? 1. / 255. : 0.;
#if GMM_RUNNER == 0 || GMM_RUNNER == 1 // opaque or straight, which are drawn as bytes
  color = mix(color, vec4(0), greaterThan(bits, uvec4(0x7f800000u)));
#endif
#if GMM_RUNNER == 1
  // This rounds as gmm_byte does. The uniform and the clamp keep the compiler from merging its steps.
  color = floor(clamp(color * (255. + gmm_nothing), 0., 255.) + .5) / 255.;
#endif
  gmm_output = color;
}
#else
void gmm_deliver(vec4 color) { gmm_output = color; }
#endif
