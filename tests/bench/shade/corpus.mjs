// node corpus.mjs GMM TRANSITIONS.json FILE...: draws published shaders in Chromium and in gmm, and compares them.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { open } from "./chromium.mjs";

const [gmm, transitions, ...files] = process.argv.slice(2);
const [WIDTH, HEIGHT, FRAME] = [128, 72, 45];

const shaders = files.map((file, i) => [`${i}-${path.basename(file, ".glsl")}`, fs.readFileSync(file, "utf8")]);
for (const { name, glsl, defaultParams, paramsTypes } of JSON.parse(fs.readFileSync(transitions, "utf8"))) {
  const code = glsl.replace(/^\s*uniform\s+(?!sampler)\w+\s[^;]*;/gm, "");
  const values = Object.entries(paramsTypes).filter(([, type]) => type !== "sampler2D");
  shaders.push([
    name,
    `${values.map(([key, type]) => `const ${type} ${key} = ${type}(${defaultParams[key] ?? 0});`).join("\n")}
    float progress, ratio;
    vec4 getFromColor(vec2 uv) { return texture2D(iChannel0, uv / 8.); }
    vec4 getToColor(vec2 uv) { return vec4(uv, .5, 1); }
    ${code}
    void mainImage(out vec4 o, vec2 p) { progress = iTime * .3; ratio = 16. / 9.; o = transition(p / iResolution.xy); }`,
  ]);
}

let seed = 1;
const noise = Array.from({ length: 64 * 64 * 4 }, () => (seed = (seed * 48271) % 2147483647) % 256);
fs.mkdirSync("pipelines", { recursive: true }); // makes this folder the project
fs.writeFileSync("noise.rgba", Buffer.from(noise));
fs.writeFileSync(
  "corpus.lua",
  `local gmm = require("gmm")
  local noise = { gmm.image.from_bytes(64, 64, gmm.read("noise.rgba")), filter = "linear", vflip = false }
  for _, file in ipairs((gmm.glob("drawn/*.glsl"))) do
    local options = { width = ${WIDTH}, height = ${HEIGHT}, time = ${FRAME} / 30, channels = { [0] = noise, noise, noise, noise } }
    for sampler in gmm.read(file):gmatch("uniform sampler2D ([%w_]+)") do options.channels[sampler] = noise end
    local ok, result = pcall(function() return gmm.glsl.image(file, options):pixels() end)
    gmm.output(file .. (ok and ".rgba" or ".error"), result)
    gmm.output(file .. ".chromium", gmm.image.load(file .. ".png"):pixels())
  end`,
);

if (!fs.existsSync("drawn")) {
  const browser = await open();
  fs.mkdirSync("drawing", { recursive: true });
  for (const [name, code] of shaders) {
    if (await browser.prepare({ code, width: WIDTH, height: HEIGHT, noise })) continue;
    fs.writeFileSync(`drawing/${name}.glsl`, code);
    fs.writeFileSync(`drawing/${name}.glsl.png`, await browser.png(FRAME));
  }
  await browser.close();
  fs.renameSync("drawing", "drawn");
}
const build = spawnSync(gmm, ["build", "corpus.lua", "-o", "compared", "--no-cache"], { encoding: "utf8" });
if (build.status) throw new Error(build.stderr);

const read = (name) => fs.existsSync(`compared/drawn/${name}`) && fs.readFileSync(`compared/drawn/${name}`);
const isFlat = (pixels) => pixels.every((byte, i) => byte === pixels[i % 4]);
const totals = { "in the corpora": shaders.length, "drawn by Chromium": 0, "and by gmm": 0, "within 4 of 255": 0 };
for (const [name, code] of shaders) {
  const [theirs, ours] = [read(`${name}.glsl.chromium`), read(`${name}.glsl.rgba`)];
  if (!theirs || isFlat(theirs)) continue;
  totals["drawn by Chromium"]++;
  if (!ours || isFlat(ours)) {
    console.log(`${name}: ${read(`${name}.glsl.error`) || "flat"}`);
    continue;
  }
  const mean = ours.reduce((sum, byte, i) => sum + Math.abs(byte - theirs[i]), 0) / (WIDTH * HEIGHT * 3);
  totals["and by gmm"]++;
  totals["within 4 of 255"] += mean <= 4 ? 1 : 0;
  const hashes = /fract\s*\([^;]*(sin|cos)\s*\(/.test(code);
  if (mean > 4) console.log(`${name}: off by a mean ${mean.toFixed(1)}${hashes ? "; it hashes with sin" : ""}`);
}
console.log(totals);
