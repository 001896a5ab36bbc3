/** Loads what the exporter wrote. */
/** @import { Manifest, Scene, World } from "./types.js" */
import { unpack } from "./packed.js";

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded: status ${response.status}`);
  return response;
}

/**
 * Decodes a manifest's images.
 * @param {Manifest} manifest
 * @param {string | URL} base what their addresses are relative to
 * @returns {Promise<World>}
 */
export async function openWorld(manifest, base = location.href) {
  const decoding = Object.entries(manifest.images).map(async ([layer, address]) => {
    const blob = await (await download(new URL(address, base))).blob();
    // The layers are data, which the browser must not touch up.
    return [layer, await createImageBitmap(blob, { premultiplyAlpha: "none", colorSpaceConversion: "none" })];
  });
  manifest.scenes.forEach(unpack);
  return { ...manifest, bitmaps: Object.fromEntries(await Promise.all(decoding)) };
}

/** @param {string | URL} address of a world.json */
export async function loadWorld(address) {
  const url = new URL(address, location.href);
  return openWorld(await (await download(url)).json(), url);
}

/**
 * @param {string} noun
 * @param {string} name
 * @param {string[]} known
 */
export function checkName(noun, name, known) {
  if (!known.includes(name)) throw new RangeError(`unknown ${noun} "${name}"; there are: ${known.join(", ")}`);
  return name;
}

/** @param {Scene} scene */
export function checkScene(scene) {
  if (!scene?.ground) throw new TypeError("expected one of a world's scenes");
}

/** @param {number[]} point */
export function checkPlace(point) {
  if (![2, 3].includes(point?.length) || ![...point].every(Number.isFinite)) {
    throw new TypeError(`a place must be [x, y] or [x, y, z] in finite numbers, not ${JSON.stringify(point)}`);
  }
}

/**
 * @param {World} world
 * @param {string} name
 * @returns {Scene}
 */
export function sceneNamed(world, name) {
  const names = world.scenes.map((scene) => scene.name);
  return world.scenes[names.indexOf(checkName("scene", name, names))];
}

/** @param {Scene} scene */
export const rolesOf = (scene) => [...new Set(scene.pieces.flatMap((piece) => piece.role ?? []))].sort();
