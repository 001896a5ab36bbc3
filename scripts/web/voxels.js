/** A room's voxels, as in runtime/light/volume.c: 0 for air, 255 for solid, and between them the kinds of glass. */
/** @import { Stamps } from "./atlas.js" */
/** @import { Texture } from "./gl.js" */
/** @import { Scene, Volume } from "./types.js" */
import { REAL, WHOLE } from "./layout.js";
import { clamp } from "./maths.js";
import { piecesOf } from "./places.js";

/**
 * Writes the voxels over an area, from floor to ceiling.
 * @param {Texture} texture
 * @param {Scene} scene
 * @param {Stamps} stamps
 * @param {number[]} area
 */
export function writeVoxels(texture, scene, stamps, area) {
  const { origin, size: whole, density, boxes } = /** @type {Volume} */ (scene.volume);
  const edges = area.map((edge, i) => clamp(Math.floor(edge * density) - origin[i & 1] + (i >> 1), 0, whole[i & 1]));
  const [corner, size] = [
    [edges[0], edges[1], 0],
    [edges[2] - edges[0], edges[3] - edges[1], whole[2]],
  ];
  const voxels = new Uint8Array(size[0] * size[1] * size[2]);
  /** @param {number[]} box */
  function fill(box) {
    const [x0, y0, z0, x1, y1, z1] = box.slice(0, 6).map((edge, i) => clamp(edge - corner[i % 3], 0, size[i % 3]));
    for (let z = z0; z < z1 && x0 < x1; z++) {
      for (let y = y0; y < y1; y++) {
        const row = (z * size[1] + y) * size[0];
        voxels.fill(box[6], row + x0, row + x1);
      }
    }
  }
  // Boxes that were added at run time come last, but what is solid still replaces glass.
  for (const solid of [false, true]) boxes.filter((box) => (box[6] === WHOLE.VOXEL_SOLID) === solid).forEach(fill);

  const texels = REAL.FIELD_TEXELS / density;
  const filled = edges.map((edge, i) => (edge + origin[i & 1]) / density);
  for (const piece of piecesOf(scene).near(filled)) {
    const rect = piece.blocks && scene.looks[piece.look].stamp;
    if (!rect) continue;
    const { width, bytes } = stamps[rect[8] ?? 0];
    const [left, back] = [0, 1].map((i) => piece.at[i] * density - rect[4 + i] / texels - origin[i]);
    const [lowest, step] = [piece.at[2] + rect[6], (rect[7] - rect[6]) / 255];
    for (let y = Math.max(Math.floor(back), edges[1]); y < Math.min(back + rect[3] / texels, edges[3]); y++) {
      for (let x = Math.max(Math.floor(left), edges[0]); x < Math.min(left + rect[2] / texels, edges[2]); x++) {
        const [u, v] = [Math.floor((x - left + 0.501) * texels), Math.floor((y - back + 0.501) * texels)];
        const texel = 4 * ((rect[1] + v) * width + rect[0] + u);
        if (u < 0 || v < 0 || u >= rect[2] || v >= rect[3] || !bytes[texel + 3]) continue;
        const high = Math.floor((lowest + bytes[texel] * step) * density + 0.25) - origin[2];
        const low = Math.floor((lowest + bytes[texel + 1] * step) * density + 0.5) - origin[2];
        fill([x, y, Math.min(low, high - 1), x + 1, y + 1, high, WHOLE.VOXEL_SOLID]);
      }
    }
  }
  if (voxels.length) texture.write(voxels, size, corner);
}
