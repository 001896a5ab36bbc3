// A flame on black. With alpha = "glow", the black becomes clear.

float hash(ivec2 cell) {
  uint h = uint(cell.x) * 0x9e3779b1u ^ uint(cell.y) * 0x85ebca6bu;
  h = (h ^ h >> 15) * 0x2c1b3c6du;
  return float(h >> 8) / 16777216.;
}

float noise(vec2 p) {
  ivec2 i = ivec2(floor(p));
  vec2 f = smoothstep(0., 1., fract(p));
  return mix(mix(hash(i), hash(i + ivec2(1, 0)), f.x), mix(hash(i + ivec2(0, 1)), hash(i + 1), f.x), f.y);
}

void mainImage(out vec4 color, vec2 fragCoord) {
  vec2 uv = fragCoord / iResolution.xy - vec2(.5, .2);
  vec2 rising = vec2(uv.x * 6., uv.y * 4. - iTime * 4.);
  float swirl = .6 * noise(rising) + .3 * noise(rising * 2.1 + 9.) + .1 * noise(rising * 4.3 - iTime);
  float up = max(uv.y, 0.);
  uv.x += (noise(rising * .6 + 30.) - .5) * up * .5;
  float heat = 1. - length(vec2(uv.x * (2.9 + up * 2.5), uv.y * (uv.y > 0. ? .85 : 5.6))) - swirl * up * 1.2 - smoothstep(.55, .8, up) * .3;
  color = vec4(smoothstep(vec3(0, .08, .4), vec3(.14, .6, 1.05), vec3(heat)), 1);
}
