// What is too bright, in the browser and in LOVE.
const float BLOOM_THRESHOLD = 0.7, BLOOM_LIMIT = 3.0;

vec3 excess_of(vec3 light) {
    return clamp(light - BLOOM_THRESHOLD, 0.0, BLOOM_LIMIT);
}
