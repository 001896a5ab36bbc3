// Sprites into a G-buffer by the height of each pixel. The alpha of its normal is roughness, of its height metal, and
// of its material the kind of surface.
#include "love/prelude.glsl"
#include "love/quads.glsl"

uniform sampler2DArray atlas_albedo, atlas_normal, atlas_height, atlas_material, atlas_orm;
uniform bool premultiplied;

void effect() {
    ivec3 texel = source_texel();
    vec4 color = texelFetch(atlas_albedo, texel, 0), own = texelFetch(atlas_height, texel, 0);
    if (color.a == 0.0 || own.a < 0.5)
        discard;
    vec4 orm = bool(POLISH) ? texelFetch(atlas_orm, texel, 0) : vec4(0.0);
    float z = manner.x + level_of(own) / 65535.0 * manner.y;
    int level = int(clamp((z - GBUFFER_Z0) * (65535.0 / GBUFFER_SPAN) + 0.5, 0.0, 65535.0));
    gl_FragDepth = 1.0 - float(level) / 65535.0;
    love_Canvases[0] = vec4(premultiplied ? color.rgb / color.a : color.rgb, 1.0);
    love_Canvases[1] = vec4(texelFetch(atlas_normal, texel, 0).xyz, orm.a > 0.0 ? max(orm.g, 1.0 / 255.0) : 0.0);
    love_Canvases[2] = vec4(vec2(level >> 8, level & 255) / 255.0, own.b, orm.b);
    love_Canvases[3] = vec4(texelFetch(atlas_material, texel, 0).rgb, manner.z / 255.0);
}
