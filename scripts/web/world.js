/** Loads what the exporter wrote. */
/** @import { Manifest, Scene, World } from "./types.js" */

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded: status ${response.status}`);
  return response;
}

/**
 * A large map's lists of tiles may be written as runs: a value, and how often it comes.
 * @param {number[] | { runs: number[] }} list
 */
function unpacked(list) {
  if (!("runs" in list)) return list;
  const values = [];
  for (let i = 0; i < list.runs.length; i += 2) {
    for (let left = list.runs[i + 1]; left > 0; left--) values.push(list.runs[i]);
  }
  return values;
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
  for (const { ground } of manifest.scenes) {
    Object.assign(ground, Object.fromEntries(Object.entries(ground).map(([name, list]) => [name, unpacked(list)])));
  }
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
