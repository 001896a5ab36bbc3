// Light on the bed of a pool. It tiles, and repeats every two seconds.

uniform vec3 deep, shallow;

const float TURN = 6.2831853, CELLS = 4.;

vec2 drift(vec2 cell) {
  uint h = uint(dot(mod(cell, CELLS), vec2(1, CELLS)) + 1.) * 0x9e3779b1u;
  h = (h ^ h >> 15) * 0x2c1b3c6du;
  return .5 + .33 * sin(TURN * (iTime / 2. + vec2(h >> 8 & 255u, h >> 20 & 255u) / 256.));
}

void mainImage(out vec4 color, vec2 fragCoord) {
  vec2 p = fragCoord / iResolution.xy;
  p = p * CELLS + .1 * sin(TURN * (3. * p.yx + iTime / 2.));
  float nearest = 9., second = 9.;
  for (int i = 0; i < 9; i++) {
    vec2 cell = floor(p) + vec2(i % 3 - 1, i / 3 - 1);
    float away = distance(p, cell + drift(cell));
    second = min(second, max(nearest, away));
    nearest = min(nearest, away);
  }
  float ridge = smoothstep(.2, 0., second - nearest) * nearest;
  color = vec4(mix(deep, shallow, nearest) + ridge * vec3(.8, .7, .5), 1);
}
