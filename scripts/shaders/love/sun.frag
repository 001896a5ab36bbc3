// Which pixels the sun reaches.
#include "love/shadows.glsl"

uniform float highest;

void effect() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    bool lit = texelFetch(g_albedo, pixel, 0).a > 0.0 && moment.sun != vec3(0.0);
    if (lit) {
        Surface s = read_surface(pixel);
        vec3 to = sun_probe(s);
        float far = max(highest + 0.1 - to.z, 0.0) / moment.to_sun.z;
        lit = reaches(s, to + moment.to_sun * far, -moment.to_sun, far - sun_slack(s) / SUN_LEVELS, vec2(0.0));
    }
    love_PixelColor = vec4(float(lit));
}
