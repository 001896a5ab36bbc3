// Checks baked layers against exact rays, sharing no code with the rasteriser.
// Usage: node exact_rays.mjs FOLDER, which holds sprites.json and, for each sprite, INDEX.obj, .height and .material.
import { readFileSync } from "node:fs";

const LIFT = 0.004;
const REFERENCE_RAYS = 400;
const AO_TEXELS = 60;

const sub = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const step = (a, b, k) => [a[0] + b[0] * k, a[1] + b[1] * k, a[2] + b[2] * k];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (a) => step([0, 0, 0], a, 1 / Math.sqrt(dot(a, a)));

function readTriangles(file) {
  const points = [...readFileSync(file, "utf8").matchAll(/^v (\S+) (\S+) (\S+)/gm)].map((v) => [+v[1], +v[3], +v[2]]);
  const triangles = [];
  for (let i = 0; i < points.length; i += 3) {
    const [ab, ac] = [sub(points[i + 1], points[i]), sub(points[i + 2], points[i])];
    triangles.push({ a: points[i], ab, ac, normal: cross(ab, ac) });
  }
  return triangles;
}

// The nearest hit in front of origin.
function trace(triangles, origin, [dx, dy, dz]) {
  let best = { distance: Infinity };
  for (const triangle of triangles) {
    const { a, ab, ac, normal } = triangle;
    const scale = 1 / (normal[0] * dx + normal[1] * dy + normal[2] * dz);
    const x = a[0] - origin[0];
    const y = a[1] - origin[1];
    const z = a[2] - origin[2];
    const distance = (normal[0] * x + normal[1] * y + normal[2] * z) * scale;
    if (!(distance > 0 && distance < best.distance)) continue;
    const q = cross([x, y, z], [dx, dy, dz]);
    const [b, c] = [dot(q, ac) * scale, -dot(q, ab) * scale];
    if (b >= 0 && c >= 0 && b + c <= 1) best = { distance, triangle };
  }
  return best;
}

function occlusion(triangles, point, normal, { reach, ground }) {
  const origin = step(point, normal, LIFT);
  const u = unit(cross(normal, Math.abs(normal[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]));
  const v = cross(normal, u);
  let sum = 0;
  for (let i = 0; i < REFERENCE_RAYS; i++) {
    const [radius, angle] = [Math.sqrt((i + 0.5) / REFERENCE_RAYS), i * 2.399963];
    let ray = step([0, 0, 0], normal, Math.sqrt(1 - radius * radius));
    ray = step(step(ray, u, radius * Math.cos(angle)), v, radius * Math.sin(angle));
    let { distance } = trace(triangles, origin, ray);
    if (ground && ray[2] < 0 && origin[2] > 0) distance = Math.min(distance, -origin[2] / ray[2]);
    sum += Math.max(0, 1 - distance / reach);
  }
  return sum / REFERENCE_RAYS;
}

const folder = process.argv[2];
const result = {
  texels: 0,
  wrong_coverage: 0,
  on_edges: 0,
  worst_depth: 0,
  occluded: 0,
  mean_ao: 0,
  worst_sprite_ao: 0,
};
JSON.parse(readFileSync(`${folder}/sprites.json`, "utf8")).forEach((sprite, index) => {
  const { right, down, rise } = sprite.camera;
  const triangles = readTriangles(`${folder}/${index + 1}.obj`);
  const [height, material] = ["height", "material"].map((layer) => readFileSync(`${folder}/${index + 1}.${layer}`));
  const eye = cross([...right, 0], [...down, -rise]);
  const toEye = step([0, 0, 0], eye, 1 / Math.max(...eye.map(Math.abs))); // (1, 1, K) for the usual camera
  const determinant = right[0] * down[1] - right[1] * down[0];
  const unproject = (sx, sy, z) => {
    const s = sy + z * rise;
    return [(sx * down[1] - s * right[1]) / determinant, (s * right[0] - sx * down[0]) / determinant, z];
  };
  const look = (sx, sy) => {
    const origin = unproject(sx, sy, 50);
    const ray = step([0, 0, 0], toEye, -1);
    const hit = trace(triangles, origin, ray);
    return hit.triangle && { ...hit, point: step(origin, ray, hit.distance) };
  };
  const hits = [];
  for (let y = -1; y <= sprite.height; y++) {
    for (let x = -1; x <= sprite.width; x++) {
      const at = (y * sprite.width + x) * 4;
      const covered = x >= 0 && y >= 0 && x < sprite.width && y < sprite.height && height[at + 3] > 0;
      const [sx, sy] = [x + 0.5 - sprite.pivot_x, y + 0.5 - sprite.pivot_y];
      const z = sprite.z0 + ((sprite.z1 - sprite.z0) * (height[at] * 256 + height[at + 1])) / 65535;
      const error = (hit) => {
        if (!hit || !covered) return !hit && !covered ? 0 : Infinity;
        return Math.abs(dot(sub(unproject(sx, sy, z), hit.point), toEye));
      };
      // A ray that grazes an edge has two right answers: the surface on either side of it.
      let hit = look(sx, sy);
      if (error(hit) > 0.001) {
        const beside = look(sx + 0.00037, sy + 0.00059);
        if (beside?.triangle !== hit?.triangle) {
          result.on_edges++;
          const origin = unproject(sx, sy, 0);
          const { a, normal } = beside?.triangle ?? {};
          hit = beside && { ...beside, point: step(origin, toEye, dot(sub(a, origin), normal) / dot(toEye, normal)) };
        }
      }
      if (error(hit) === Infinity) result.wrong_coverage++;
      else if (covered) {
        result.worst_depth = Math.max(result.worst_depth, error(hit));
        hits.push({ ...hit, baked: 1 - material[at] / 255 });
      }
    }
  }
  result.texels += hits.length;
  const errors = [];
  for (let i = 0; i < hits.length; i += Math.ceil(hits.length / AO_TEXELS)) {
    const { point, triangle, baked } = hits[i];
    const normal = step([0, 0, 0], unit(triangle.normal), Math.sign(dot(triangle.normal, toEye)));
    const exact = occlusion(triangles, point, normal, sprite);
    if (exact > 0.02) errors.push(Math.abs(exact - baked));
  }
  const sum = errors.reduce((a, b) => a + b, 0);
  result.occluded += errors.length;
  result.mean_ao += sum;
  if (errors.length >= 10) result.worst_sprite_ao = Math.max(result.worst_sprite_ao, sum / errors.length);
});
result.mean_ao /= result.occluded;
console.log(JSON.stringify(result));
