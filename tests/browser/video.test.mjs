// Holds the clips that gmm reads, and the MP4s that it writes, to what Chromium draws.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { build, launch, scratch } from "./support/page.mjs";

const CARD = [
  [200, 60, 40],
  [60, 170, 80],
  [50, 80, 190],
  [40, 40, 40],
];
const tags = (primaries, curve, matrix) => `-color_primaries ${primaries} -color_trc ${curve} -colorspace ${matrix}`;
const CLIPS = {
  untagged_sd: "-s 64x718",
  untagged_hd: "-s 64x720",
  display_p3: tags("smpte432", "bt709", "bt709"),
  cinema: tags("smpte431", "bt709", "bt709"),
  wide: tags("bt2020", "bt2020-10", "bt2020nc"),
  pal: tags("bt470bg", "gamma28", "bt470bg"),
  gamma: tags("bt709", "gamma22", "bt709"),
  full_range: `-pix_fmt yuvj420p ${tags("bt709", "bt709", "smpte170m")}`,
  wide_pixels: "-aspect 3:2",
  tall_pixels: "-aspect 2:3",
};
const NAMES = [...Object.keys(CLIPS), "turned_hd", "turned_pixels"];
const PIPELINE = `
local gmm = require("gmm")
local found = {}
for name in ("${NAMES.join(" ")}"):gmatch("%S+") do
  local clip = gmm.video(name .. ".mp4")
  for key, frame in pairs({ [name] = clip:images()[1], [name .. " small"] = clip:images({ size = math.max(clip.width, clip.height) * 3 // 4 })[1] }) do
    found[key] = { size = { clip.width, clip.height }, colors = {} }
    for i = 0, 3 do
      local r, g, b = frame:pixel((1 + i % 2 * 2) * frame.width // 4, (1 + i // 2 * 2) * frame.height // 4)
      found[key].colors[i + 1] = { r, g, b }
    end
  end
end
gmm.output("found.json", found)
local card = { ${CARD.map((color) => `{ ${color} }`)} }
gmm.output("card.mp4", gmm.image.mp4({ gmm.image.new(64, 64, function(x, y)
  return table.unpack(card[1 + x // 32 + y // 32 * 2])
end) }))
`;

const project = scratch();
const ffmpeg = (line, input) => execFileSync("ffmpeg", ["-v", "error", ...line.split(" ")], { cwd: project, input });
let browser, page;

before(async () => {
  const outputs = Object.entries(CLIPS).map(
    ([name, options]) => `-s 64x64 -sws_flags neighbor -pix_fmt yuv420p -crf 4 ${options} ${name}.mp4`,
  );
  ffmpeg(`-f rawvideo -pix_fmt rgb24 -s 2x2 -i - ${outputs.join(" ")}`, new Uint8Array(CARD.flat()));
  const turn = "-c copy -metadata:s:v rotate=90";
  ffmpeg(`-i untagged_hd.mp4 -i wide_pixels.mp4 -map 0 ${turn} turned_hd.mp4 -map 1 ${turn} turned_pixels.mp4`);
  fs.writeFileSync(path.join(project, "video.lua"), PIPELINE);
  build(path.join(project, "video.lua"), path.join(project, "out"));
  // Without a GPU, Chromium converts with a routine that is up to 7 levels off in blue.
  browser = await launch(
    "--use-gl=angle",
    "--use-angle=swiftshader",
    "--ignore-gpu-blocklist",
    "--enable-gpu-rasterization",
  );
  page = await browser.newPage();
});

after(async () => {
  await browser.close();
});

const drawn = (file) =>
  page.evaluate(
    async (data) => {
      const video = Object.assign(globalThis.document.createElement("video"), { src: `data:video/mp4;base64,${data}` });
      await new Promise((resolve, reject) => {
        video.requestVideoFrameCallback(resolve);
        video.onerror = () => reject(new Error(video.error.message));
      });
      const context = new globalThis.OffscreenCanvas(64, 64).getContext("2d");
      context.drawImage(video, 0, 0, 64, 64);
      const color = (i) => [...context.getImageData(16 + (i % 2) * 32, 16 + (i >> 1) * 32, 1, 1).data].slice(0, 3);
      return { size: [video.videoWidth, video.videoHeight], colors: [0, 1, 2, 3].map(color) };
    },
    fs.readFileSync(path.join(project, file), "base64"),
  );

function assertNear(found, expected, what) {
  const largest = Math.max(...found.flat().map((value, i) => Math.abs(value - expected.flat()[i])));
  assert.ok(largest <= 3, `${what}: ${JSON.stringify(found)} against ${JSON.stringify(expected)}`);
}

test("a clip has the size and colours that Chromium gives it", async () => {
  const found = JSON.parse(fs.readFileSync(path.join(project, "out/found.json"), "utf8"));
  for (const name of NAMES) {
    const { size, colors } = await drawn(`${name}.mp4`);
    assert.deepEqual(found[name].size, size, name);
    for (const key of [name, `${name} small`]) assertNear(found[key].colors, colors, key);
  }
});

test("Chromium plays an MP4 in the colours that it was made from", async () => {
  assertNear((await drawn("out/card.mp4")).colors, CARD, "card.mp4");
});
