// Holds tagged, turned and animated pictures to what Chromium shows.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, launch, scratch } from "./support/page.mjs";

const WRITE = `
for name, bytes in pairs(require("support.picture_samples")) do require("gmm").output(name, bytes) end`;
const READ = `
local gmm, read = require("gmm"), {}
for _, file in ipairs(gmm.glob("in/*")) do
  local set, frames = gmm.images(file), {}
  for i, name in ipairs(set.names) do
    local image, meta = set:get(name)
    frames[i] = { width = image.width, duration = meta.duration, pixels = { image:pixels():byte(1, -1) } }
  end
  read[file] = frames
end
gmm.output("read.json", read)
gmm.output("index.html", "<!doctype html>")`;

async function show([bytes, type]) {
  const data = new Uint8Array(bytes);
  const decoder = new globalThis.ImageDecoder({ type, data });
  await decoder.tracks.ready;
  const count = decoder.tracks.selectedTrack.frameCount;
  const frames = [];
  for (let frameIndex = 0; frameIndex < count; frameIndex++) {
    const image =
      count > 1 ? (await decoder.decode({ frameIndex })).image : await globalThis.createImageBitmap(new Blob([data]));
    const [width, height] = [image.displayWidth ?? image.width, image.displayHeight ?? image.height];
    const context = new globalThis.OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(image, 0, 0);
    const duration = count > 1 ? image.duration / 1000 : undefined;
    frames.push({ width, duration, pixels: [...context.getImageData(0, 0, width, height).data] });
  }
  return frames;
}

// A canvas holds its colours multiplied by alpha.
const seen = (pixels) => pixels.map((value, i) => (i % 4 === 3 ? value : (value * pixels[i | 3]) / 255));

test("pictures are read as Chromium shows them", async (t) => {
  const project = scratch();
  fs.cpSync("tests/support", path.join(project, "support"), { recursive: true });
  for (const [out, code] of Object.entries({ in: WRITE, out: READ })) {
    fs.writeFileSync(path.join(project, `${out}.lua`), code);
    build(path.join(project, `${out}.lua`), path.join(project, out));
  }
  const read = Object.entries(JSON.parse(fs.readFileSync(path.join(project, "out/read.json"))));
  assert.equal(read.length, 42);
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(path.join(project, "out/index.html")).href);
  const faults = [];
  for (const [file, frames] of read) {
    const type = `image/${path.extname(file).slice(1).replace("jpg", "jpeg")}`;
    const shown = await page.evaluate(show, [[...fs.readFileSync(path.join(project, file))], type]);
    const shape = ({ width, duration, pixels }) => [file, width, duration, pixels.length];
    assert.deepEqual(frames.map(shape), shown.map(shape));
    const [ours, theirs] = [frames, shown].map((list) => seen(list.flatMap((frame) => frame.pixels)));
    const largest = Math.max(...ours.map((value, i) => Math.abs(value - theirs[i])));
    // The two work through a profile's table of inks in different ways.
    if (largest > (/\/(cmyk|ycck)/.test(file) ? 3 : 2)) faults.push(`${file} is off by ${largest}`);
  }
  assert.deepEqual(faults, []);
});
