// A height layer holds 16 bits in red and green, which look like stripes as they are.

/**
 * The layer from dark at its lowest to white at its highest.
 * @param {import("../../types.js").Picture} picture
 * @returns {import("../../types.js").Picture}
 */
export function asGreys(picture) {
  const data = new Uint8ClampedArray(picture.rgba.data);
  const heightAt = (/** @type {number} */ i) => 256 * data[i] + data[i + 1];
  let [low, high] = [Infinity, 0];
  for (let i = 0; i < data.length; i += 4)
    if (data[i + 3]) [low, high] = [Math.min(low, heightAt(i)), Math.max(high, heightAt(i))];
  for (let i = 0; i < data.length; i += 4) data.fill(40 + (215 * (heightAt(i) - low)) / (high - low || 1), i, i + 3);
  return { ...picture, rgba: new ImageData(data, picture.width, picture.height) };
}
