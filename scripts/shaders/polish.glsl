// What an HD surface mirrors, by its metal and roughness, as in runtime/light/polish_lanes.h.
const float LEAST_ROUGHNESS = 0.2, BRIGHTEST_GLINT = 12.0, SUNLIT_GROUND = 0.2;

struct Polish {
    bool present;
    float roughness, metal;
    vec3 color, eye; // what it mirrors when seen squarely; a unit vector to the viewer
};

Polish polish_of(float roughness, float metal, vec3 albedo) {
    vec3 color = mix(vec3(0.04), albedo, metal);
    return Polish(roughness > 0.0, max(roughness, LEAST_ROUGHNESS), metal, color, normalize(rays.eye));
}

float polish_diffuse(Polish p) {
    return 1.0 - p.metal * (0.85 - 0.5 * p.roughness);
}

float polish_glint(Polish p, vec3 normal, vec3 way) {
    vec3 halfway = way + p.eye;
    float square = dot(halfway, halfway) + 1e-6, toward = dot(normal, halfway), width = p.roughness * p.roughness;
    width *= width;
    float spread = toward * toward / square * (width - 1.0) + 1.00001;
    float shown = max(square * 0.25, 0.1) * (4.0 * p.roughness + 2.0);
    return min(width / (spread * spread * shown), BRIGHTEST_GLINT) * saturate(dot(normal, way));
}

vec3 polish_surroundings(Polish p, vec3 normal) {
    vec3 ground = moment.ground + moment.sun * (bool(INDOORS) ? 0.0 : SUNLIT_GROUND * moment.to_sun.z);
    float square = saturate(dot(normal, p.eye)), slant = 1.0 - square, up = 2.0 * square * normal.z - p.eye.z;
    vec3 seen = mix(ground * (0.15 + 0.75 * saturate(-up)), moment.sky * (2.4 - 1.5 * saturate(up)),
                    ease(-1.0, 1.0, up / (2.0 * p.roughness * p.roughness)));
    return seen * mix(p.color, vec3(1.0), slant * slant * slant * slant * slant * (1.0 - p.roughness));
}
