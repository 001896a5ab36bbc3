// A pixel of a G-buffer, or of the atlas. The bytes of its four numbers, from the lowest, are:
//   x  albedo's red, green and blue, and opacity; all 0 where nothing is
//   y  the normal's x, y and z, and roughness, which is 0 unless the surface is HD
//   z  two of height, translucency and metal
//   w  occlusion, specular, emissive, and the kind of surface

// Each from 0 to 1.
vec4 bytes_of(uint bits) {
    return vec4(ivec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255u)) * (1.0 / 255.0);
}

int level_of(uvec4 pixel) {
    return int(pixel.z & 65535u);
}

float height_of(uvec4 pixel) {
    return GBUFFER_Z0 + float(level_of(pixel)) * (GBUFFER_SPAN / 65535.0);
}
