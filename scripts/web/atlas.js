/** A world's images as the renderer holds them: stacks of pages. */
/** @import { World } from "./types.js" */
import { Target, Texture } from "./gl.js";

/** @typedef {{ width: number, bytes: Uint8Array }[]} Stamps by page */

/**
 * A layer's pages are named "albedo", "albedo-1" and so on.
 * @param {World} world
 * @param {string} layer
 */
function pagesOf({ bitmaps }, layer) {
  const pages = [];
  for (let page; (page = bitmaps[pages.length ? `${layer}-${pages.length}` : layer]);) pages.push(page);
  return pages;
}

/** @param {ImageBitmap[]} pages */
const sizeOf = (pages) => [
  Math.max(...pages.map((page) => page.width)),
  Math.max(...pages.map((page) => page.height)),
  pages.length,
];

/**
 * A bitmap's exact bytes, which a 2D canvas does not promise.
 * @param {WebGL2RenderingContext} gl
 * @param {ImageBitmap} bitmap
 */
function bytesOf(gl, bitmap) {
  const target = new Target(gl, "RGBA8", [bitmap.width, bitmap.height]);
  target.texture.write(bitmap);
  const bytes = target.read(new Uint8Array(bitmap.width * bitmap.height * 4));
  target.dispose();
  return bytes;
}

/**
 * All the layers of a pixel in one texel, as gbuffer.glsl lays them out, so that drawing it takes one fetch.
 * @param {WebGL2RenderingContext} gl
 * @param {World} world
 */
export function loadSprites(gl, world) {
  const layers = ["albedo", "normal", "height", "material", "orm"].map((layer) => pagesOf(world, layer));
  const atlas = new Texture(gl, "RGBA32UI", sizeOf(layers[0]), true);
  layers[0].forEach((bitmap, page) => {
    const [albedo, normal, height, material, orm] = layers.map(
      (pages) => pages[page] && new Uint32Array(bytesOf(gl, pages[page]).buffer),
    );
    const texels = new Uint32Array(4 * albedo.length);
    for (let i = 0; i < albedo.length; i++) {
      if (!(albedo[i] >>> 24 && height[i] >>> 24)) continue;
      const polished = orm && orm[i] >>> 24;
      const [roughness, metal] = polished ? [(orm[i] >> 8) & 255 || 1, (orm[i] >> 16) & 255] : [0, 0];
      texels[4 * i] = albedo[i] | (255 << 24);
      texels[4 * i + 1] = (normal[i] & 0xffffff) | (roughness << 24);
      texels[4 * i + 2] = ((height[i] & 255) << 8) | ((height[i] >> 8) & 255) | (height[i] & 0xff0000) | (metal << 24);
      texels[4 * i + 3] = material[i] & 0xffffff;
    }
    atlas.write(texels, [bitmap.width, bitmap.height], [0, 0, page]);
  });
  return { atlas, polished: layers[4].length > 0 };
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {World} world
 */
export function loadStamps(gl, world) {
  const bitmaps = pagesOf(world, "stamps");
  const texture = new Texture(gl, "RGBA8", sizeOf(bitmaps), true);
  const pages = bitmaps.map((bitmap, page) => {
    const bytes = bytesOf(gl, bitmap);
    texture.write(bytes, [bitmap.width, bitmap.height], [0, 0, page]);
    return { width: bitmap.width, bytes };
  });
  return { texture, pages };
}
