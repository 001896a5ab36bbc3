// What each of LOVE's passes starts with. It shades with the web renderer's functions, but has no integer textures.
#define INDOORS 0
#define SUN 1
#define MIST 1
#define RAIN 1
#include "common.glsl"
#include "light.glsl"

float level_of(vec4 height) {
    return dot(round(height.rg * 255.0), vec2(256.0, 1.0));
}
