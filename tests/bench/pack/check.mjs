// Rebuilds every sprite of a JSON atlas and compares it with its source: node check.mjs FOLDER ATLAS.json
import fs from "node:fs";
import path from "node:path";
import sharp from "sharp";

const [folder, first] = process.argv.slice(2);
const beside = (name) => path.join(path.dirname(first), name);
const readJson = (file) => JSON.parse(fs.readFileSync(file, "utf8"));

// The power that turns a PNG's values into light, if it has only a gamma, and that is not the usual 2.2.
function unusualGamma(bytes) {
  const chunks = {};
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUInt32BE(at))
    chunks[bytes.toString("latin1", at + 4, at + 8)] = at + 8;
  const gamma = chunks.gAMA && !chunks.sRGB && !chunks.iCCP && 100000 / bytes.readUInt32BE(chunks.gAMA);
  return gamma && Math.abs(gamma / 2.2 - 1) >= 0.05 ? gamma : null;
}

const srgbOf = (light) => Math.round(255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055));

// gmm converts pictures to sRGB, and sharp ignores their gamma.
async function readImage(file) {
  const bytes = fs.readFileSync(file);
  const image = sharp(bytes, { ignoreIcc: true }).toColourspace("srgb").ensureAlpha();
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  const gamma = unusualGamma(bytes);
  for (let i = 0; gamma && i < data.length; i++) if (i % 4 < 3) data[i] = srgbOf((data[i] / 255) ** gamma);
  const at = (x, y) => (data[(y * info.width + x) * 4 + 3] ? data.readUInt32LE((y * info.width + x) * 4) : 0);
  return { width: info.width, height: info.height, at };
}

function isExact(source, page, { frame, rotated, spriteSourceSize: part, sourceSize }) {
  let exact = source.width === sourceSize.w && source.height === sourceSize.h;
  for (let v = -part.y; v < source.height - part.y; v++) {
    for (let u = -part.x; u < source.width - part.x; u++) {
      const inside = u >= 0 && v >= 0 && u < frame.w && v < frame.h;
      const [x, y] = rotated ? [frame.h - 1 - v, u] : [u, v];
      exact &&= source.at(u + part.x, v + part.y) === (inside ? page.at(frame.x + x, frame.y + y) : 0);
    }
  }
  return exact;
}

let exact = 0;
for (const file of [first, ...(readJson(first).meta.related_multi_packs ?? []).map(beside)]) {
  const manifest = readJson(file);
  const page = await readImage(beside(manifest.meta.image));
  for (const [name, frame] of Object.entries(manifest.frames)) {
    exact += isExact(await readImage(path.join(folder, `${name}.png`)), page, frame);
  }
}
const total = fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".png")).length;
console.log(`  ${exact} of ${total} sprites rebuild exactly`);
process.exitCode = exact === total ? 0 : 1;
