// sharpness.mjs TRUTH.xml FIELD.xml...: enlarges each distance field as a game would, to the size of TRUTH's plain
// glyphs, and counts the pixels that come out wrong. Tools round their offsets differently, so centres of ink are matched.
import fs from "node:fs";
import path from "node:path";
import { PNG } from "pngjs";

function load(file) {
  const xml = fs.readFileSync(file, "utf8");
  const tags = (name) =>
    [...xml.matchAll(new RegExp(`<${name} ((?:[^>"]|"[^"]*")*)>`, "g"))].map(([, text]) =>
      Object.fromEntries([...text.matchAll(/(\w+)="([^"]*)"/g)].map(([, key, v]) => [key, isNaN(v) ? v : Number(v)])),
    );
  const pages = tags("page").map((page) => PNG.sync.read(fs.readFileSync(path.resolve(file, "..", page.file))));
  return {
    size: tags("info")[0].size,
    glyphs: new Map(
      tags("char").map((c) => [
        c.id,
        { x: c.x, y: c.y, width: c.width, height: c.height, stride: pages[c.page].width, data: pages[c.page].data },
      ]),
    ),
  };
}

const texel = (g, x, y, channel) =>
  x < 0 || y < 0 || x >= g.width || y >= g.height ? 0 : g.data[4 * ((g.y + y) * g.stride + g.x + x) + channel];

function filtered(g, x, y, channel) {
  const left = Math.floor(x - 0.5);
  const top = Math.floor(y - 0.5);
  const u = x - 0.5 - left;
  const above = texel(g, left, top, channel) * (1 - u) + texel(g, left + 1, top, channel) * u;
  const below = texel(g, left, top + 1, channel) * (1 - u) + texel(g, left + 1, top + 1, channel) * u;
  return above + (below - above) * (y - 0.5 - top);
}

// The median is over a half if two channels are.
function isInk(g, x, y) {
  let votes = 0;
  for (let channel = 0; channel < 3; channel++) votes += filtered(g, x, y, channel) > 127.5;
  return votes >= 2 && filtered(g, x, y, 3) > 127.5;
}

function centre(width, height, weigh) {
  let [sum, across, down] = [0, 0, 0];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const weight = weigh(x, y);
      sum += weight;
      across += weight * x;
      down += weight * y;
    }
  }
  return [across / sum, down / sum, sum];
}

const [truth, ...fields] = process.argv.slice(2).map(load);
fields.forEach((field, index) => {
  const zoom = truth.size / field.size;
  let [wrong, stray, ink] = [0, 0, 0];
  for (const [id, plain] of truth.glyphs) {
    const glyph = field.glyphs.get(id);
    const [trueX, trueY, area] = centre(plain.width, plain.height, (x, y) => texel(plain, x, y, 3) / 255);
    if (!glyph || !area) continue;
    const drawn = (x, y) => isInk(glyph, (x + 0.5) / zoom, (y + 0.5) / zoom);
    const [ownX, ownY] = centre(glyph.width * zoom, glyph.height * zoom, drawn);
    ink += area;
    for (let y = -zoom; y < plain.height + zoom; y++) {
      for (let x = -zoom; x < plain.width + zoom; x++) {
        const inked = drawn(x + ownX - trueX, y + ownY - trueY);
        const agrees = (dx, dy) => texel(plain, x + dx, y + dy, 3) > 127 === inked;
        if (agrees(0, 0)) continue;
        wrong++;
        stray += ![-1, 0, 1].some((dx) => [-1, 0, 1].some((dy) => agrees(dx, dy)));
      }
    }
  }
  const share = ((100 * wrong) / ink).toFixed(2);
  console.log(
    `${process.argv[3 + index]} at ${zoom}x: ${share}% of the ink is wrong; ${stray} pixels by more than one`,
  );
});
