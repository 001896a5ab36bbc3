// The shader player in Chromium, against gmm's own runner.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, launch, meanDifference, readRaw, scratch } from "./support/page.mjs";

const SIZE = { width: 96, height: 64 };
const TITLE = `</title><script>globalThis.pwned = 1</script> {{show}} %1 "农场"`;
const EFFECTS = "rain fog crt pixelate neon heat nightvision glitch bloom grayscale portal light".split(" ");

const input = (channel, id, type = "buffer", filter = "linear") => ({ channel, id, type, sampler: { filter } });
const pass = (type, id, code, ...inputs) => ({ type, name: id, code, inputs, outputs: [{ id }] });
const main = (body) => `void mainImage(out vec4 c, vec2 p) { vec2 uv = p / iResolution.xy; ${body} }`;
// A reads itself and the last frame's B; B reads this frame's A; the image reads both, a cube and a picture.
const MULTIPASS = [
  pass(
    "common",
    "c",
    "// </script>\nfloat spot(vec2 p, float t) { return smoothstep(9., 3., distance(p, vec2(20. + 150. * t, 24.))); }",
  ),
  pass(
    "buffer",
    "4dXGR8",
    main("c = .9 * texture(iChannel0, uv - vec2(0, .02)) + 4. * spot(p, iTime) - .1 * texture(iChannel1, uv);"),
    input(0, "4dXGR8"),
    input(1, "XsXGR8"),
  ),
  pass("buffer", "XsXGR8", main("c = -texture(iChannel0, uv.yx) * float(iFrame % 3);"), input(0, "4dXGR8")),
  pass("cubemap", "4dX3Rr", "void mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 d) { c = vec4(d * .5 + .5, 1); }"),
  pass(
    "image",
    "i",
    `uniform vec2 gain;\n${main(`c.r += gain.x * texture(iChannel0, uv).a; c.g = -gain.y * texture(iChannel1, uv).r;
      c.b = .5 * texture(iChannel2, vec3(uv * 4. - 2., 1)).g + .5 * texture(iChannel3, uv).g;`)}`,
    input(0, "4dXGR8"),
    input(1, "XsXGR8"),
    input(2, "4dX3Rr", "cubemap"),
    { ...input(3, "t", "texture"), sampler: { filter: "linear", vflip: "true" } },
  ),
];
const KEYS = [
  pass(
    "image",
    "i",
    main("c = vec4(texelFetch(iChannel0, ivec2(65, 0), 0).r, iMouse.xy / 255., 1);"),
    input(0, "k", "keyboard"),
  ),
];
// Its sound reads none of what its picture does.
const SOLIDS = [
  pass(
    "image",
    "i",
    `uniform mat2 turn; ${main(`c = .5 * textureLod(iChannel0, vec3(turn * uv, uv.x), 0.)
      + .5 * textureLod(iChannel1, vec3(uv * 4. - 2., 1), 0.);`)}`,
  ),
  pass("sound", "s", "float mainSound(float t) { return .25; }"),
];
const TONE = `${main("c = vec4(uv, 0, 1);")}
vec2 mainSound(int n, float t) { return vec2(fract(float(n % 100) / 100.), -.5 * min(t, 1.)); }`;
const PIPELINE = `
local gmm = require("gmm")
local fx = gmm.fx
local picture = gmm.image.new(96, 64, function(x, y) return x * 2, y * 4, (x // 12 + y // 8) % 2 * 255 end)
local how = { channels = { iChannel3 = picture }, uniforms = { gain = { 0.1, 0.05 } } }
gmm.output("multipass.html", fx.player("multipass.json", how))
local frames = gmm.glsl.frames("multipass.json", { width = 96, height = 64, frames = 6, channels = how.channels, uniforms = how.uniforms })
gmm.output("multipass.raw", frames:get("multipass/5"):pixels())
gmm.output("picture.html", fx.player(picture, { title = [==[${TITLE}]==] }))
for _, name in ipairs(fx.names) do
  gmm.output(name .. ".raw", fx.apply(picture, name):pixels())
  gmm.output(name .. ".frag", fx.shader(name))
end
gmm.output("ordered.raw", fx.apply(picture, { "pixelate", "crt" }):pixels())
local film = gmm.sprites.new():add("a", gmm.image.new(2, 2, "#f00")):add("b", gmm.image.new(2, 2, "#00ff0080"))
gmm.output("film.html", fx.player(film:animate("blink", { "a", "b" }, { fps = 10 }), { toggles = false }))
local a, b = picture:crop(0, 0, 16, 16), picture:crop(40, 30, 16, 16)
local solids = { channels = { iChannel0 = { volume = { a, b } }, iChannel1 = { cube = { a, b, b, a, b, a } } }, uniforms = { turn = { 0, 1, -1, 0 } } }
gmm.output("solids.html", fx.player("solids.json", solids))
solids.width, solids.height = 96, 64
gmm.output("solids.raw", gmm.glsl.image("solids.json", solids):pixels())
gmm.output("keys.html", fx.player("keys.json", { toggles = false }))
gmm.output("unset.html", fx.player("unset.glsl", { toggles = false }))
gmm.output("presets.html", fx.player(nil, { toggles = false }))
gmm.output("parent.html", '<body style="margin:0"><iframe src="presets.html" width=96 height=64 style="border:0"></iframe>')
`;

const root = scratch();
const out = (name) => path.join(root, "out", name);
let browser;

before(async () => {
  fs.mkdirSync(path.join(root, "pipelines"));
  for (const [name, content] of Object.entries({
    "pipelines/p.lua": PIPELINE,
    "multipass.json": JSON.stringify({ renderpass: MULTIPASS }),
    "keys.json": JSON.stringify({ renderpass: KEYS }),
    "solids.json": JSON.stringify({ renderpass: SOLIDS }),
    "tone.glsl": TONE,
    "old.glsl": `float sample = float(iFrame & 0) + 1.;\n${main("c.g += sample;")}`,
    "unset.glsl": `uniform vec3 deep; uniform int n; uniform mat2 m;\n${main("c.rgb = deep + m[0].x + float(n + 1);")}`,
    "broken.glsl": `\n\n${main("c = nothing;")}`,
  })) {
    fs.writeFileSync(path.join(root, name), content);
  }
  build(path.join(root, "pipelines/p.lua"), out(""));
  const shade = (...more) =>
    execFileSync("build/gmm", ["shade", path.join(root, "tone.glsl"), "--no-cache", ...more], { stdio: "pipe" });
  shade("-o", out("tone.html"));
  execFileSync("build/gmm", ["shade", path.join(root, "old.glsl"), "--no-cache", "-o", out("old.frag")], {
    stdio: "pipe",
  });
  shade("-o", out("tone.wav"), "--seconds", "0.2");
  browser = await launch();
});

after(async () => {
  await browser?.close();
});

// Runs in the page before its own scripts: time passes only when a test says so.
function takeOverFrames() {
  let pending;
  let now = 1000;
  globalThis.requestAnimationFrame = (callback) => (pending = callback);
  globalThis.advance = (frames, ms) => {
    for (let i = 0; i < frames; i++) pending((now += ms));
    const { width, height } = globalThis.player.canvas;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(globalThis.player.canvas, 0, 0);
    return { width, height, data: [...context.getImageData(0, 0, width, height).data] };
  };
}

const loaded = (frame) =>
  frame.waitForFunction(() => globalThis.player?.passes || document.body.dataset.state === "failed", null, {
    polling: 20,
  });
const advance = (frame, frames = 1, ms = 1000 / 30) => frame.evaluate((by) => globalThis.advance(...by), [frames, ms]);
const first = ({ data }) => data.slice(0, 3);

async function open(t, name, query = "", options = {}) {
  const page = await browser.newPage({ viewport: SIZE, ...options });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (line) => /GL_INVALID|WebGL: /.test(line.text()) && errors.push(line.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.addInitScript(takeOverFrames);
  await page.goto(name.startsWith("http") ? name : pathToFileURL(out(name)).href + query);
  await loaded(page.frames().at(-1));
  return page;
}

test("a multipass shader agrees with the runner", async (t) => {
  const shown = await advance(await open(t, "multipass.html"), 6);
  const difference = meanDifference(shown, readRaw(out("multipass.raw")));
  t.diagnostic(`mean difference ${difference.toFixed(3)} of 255`);
  assert.ok(difference < 0.5);
  for (const channel of [0, 1, 2]) assert.ok(new Set(shown.data.filter((_, i) => i % 4 === channel)).size > 40);
});

test("volumes, cubes and matrices agree with the runner", async (t) => {
  const page = await open(t, "solids.html");
  assert.ok(meanDifference(await advance(page), readRaw(out("solids.raw"))) < 1);
  assert.equal(await page.evaluate(() => globalThis.player.sound.block(0)[1]), 0.25);
});

test("an animation plays at its rate, over the backdrop", async (t) => {
  const page = await open(t, "film.html", "?debug=bg");
  assert.deepEqual(first(await advance(page, 2)), [255, 0, 0]);
  assert.deepEqual(first(await advance(page, 3)), [127, 128, 127]);
});

test("each effect agrees with the runner, toggles live, and exports a shader that WebGL compiles", async (t) => {
  const page = await open(t, "picture.html", "", { reducedMotion: "reduce" });
  assert.equal(await page.title(), TITLE);
  const plain = await advance(page);
  for (const name of EFFECTS) {
    const button = page.locator("#effects button", { hasText: new RegExp(`^\\d?${name}$`) });
    await button.dispatchEvent("click");
    const difference = meanDifference(await advance(page), readRaw(out(`${name}.raw`)));
    assert.ok(difference < 0.5, `${name}: ${difference}`);
    await button.dispatchEvent("click");
    const log = await page.evaluate(
      (source) => {
        const { gl } = globalThis.player.device;
        const shader = gl.createShader(gl.FRAGMENT_SHADER);
        gl.shaderSource(shader, source);
        gl.compileShader(shader);
        return gl.getShaderInfoLog(shader);
      },
      fs.readFileSync(out(`${name}.frag`), "utf8"),
    );
    assert.equal(log, "");
  }
  assert.deepEqual(await advance(page), plain);
  await page.keyboard.press("4");
  await page.keyboard.press("3");
  assert.ok(meanDifference(await advance(page), readRaw(out("ordered.raw"))) < 0.5);
  assert.equal(await page.evaluate(() => globalThis.player.time), 0, "reduced motion holds the clock");
});

test("sound agrees with the runner's WAV, and is queued once asked for", async (t) => {
  const page = await open(t, "tone.html");
  const block = await page.evaluate(() => [...globalThis.player.sound.block(1)]);
  const wav = fs.readFileSync(out("tone.wav"));
  for (let i = 0; i < 2 * 4096; i++) {
    assert.ok(Math.abs(block[4 * (i >> 1) + (i & 1)] - wav.readInt16LE(44 + 4 * 4096 + 2 * i) / 32767) < 1e-3);
  }
  await page.evaluate(() => {
    globalThis.starts = [];
    AudioBufferSourceNode.prototype.start = (when) => globalThis.starts.push(when);
  });
  await advance(page);
  assert.deepEqual(await page.evaluate(() => globalThis.starts), []);
  await page.locator("#sound").dispatchEvent("click");
  await advance(page);
  const [a, b] = await page.evaluate(() => globalThis.starts);
  assert.ok(Math.abs(b - a - 4096 / 44100) < 1e-9);
});

test("the pointer and keyboard reach the shader", async (t) => {
  const page = await open(t, "keys.html");
  await advance(page);
  await page.mouse.click(10, 4);
  await page.keyboard.down("a");
  assert.deepEqual(first(await advance(page)), [255, 10, 60]);
  await page.keyboard.up("a");
  assert.equal(first(await advance(page))[0], 0);
});

test("the address sets the look, and the size follows the window and the frame rate", async (t) => {
  const page = await open(t, "presets.html", "?preset=flow&dim=0&tint=f08&tintMix=1&scale=2&blur=3&fps=10");
  const shown = await advance(page);
  assert.deepEqual([shown.width, shown.height, ...first(shown)], [192, 128, 255, 0, 136]);
  assert.equal(await page.locator("canvas").evaluate((canvas) => canvas.style.filter), "blur(3px)");
  await advance(page, 30);
  assert.equal(await page.evaluate(() => globalThis.player.frame), 11);
  await page.setViewportSize({ width: 40, height: 20 });
  assert.equal((await advance(page, 1, 100)).width, 80);
  assert.ok((await advance(page, 4, 600)).width < 80);
  assert.equal((await advance(page, 110, 100)).width, 80);
});

test("a uniform with no value is 0, and an error while drawing reaches the panel", async (t) => {
  const page = await open(t, "unset.html");
  assert.deepEqual(first(await advance(page)), [255, 255, 255]);
  await page.evaluate(() => (globalThis.player.finish.draw = () => JSON.parse("{")));
  await advance(page, 2);
  assert.match(await page.innerText("#error"), /SyntaxError/);
});

test("errors are shown, with the user's line", async (t) => {
  const shade = (name, env) =>
    spawnSync("build/gmm", ["shade", path.join(root, "broken.glsl"), "--no-cache", "-o", out(name)], {
      env: { ...process.env, ...env },
      encoding: "utf8",
    });
  for (const { status, stderr } of [shade("broken.html"), shade("broken.frag")]) {
    assert.equal(status, 1);
    assert.match(stderr, /broken\.glsl:3: .*nothing/);
  }
  assert.match(shade("broken.html", { __EGL_VENDOR_LIBRARY_FILENAMES: "none" }).stderr, /not checked for mistakes/);
  assert.match(await (await open(t, "broken.html")).innerText("#error"), /^broken\.glsl:3: .*nothing/);
  const page = await open(t, "presets.html", "?preset=toString");
  assert.match(await page.innerText("#error"), /no preset "toString".*aurora, flow/);
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.reload();
  await loaded(page);
  assert.match(await page.innerText("#error"), /needs WebGL 2/);
});

test("a parent of the same origin drives it by messages, and no other can", async (t) => {
  const server = http.createServer((request, response) => {
    const file = out(path.basename(request.url));
    response.writeHead(200, { "content-type": "text/html" }).end(fs.existsSync(file) ? fs.readFileSync(file) : "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close());
  const page = await open(t, `http://127.0.0.1:${server.address().port}/parent.html`);
  const frame = page.frames()[1];
  await page.evaluate(() => {
    globalThis.heard = [];
    addEventListener("message", ({ data }) => globalThis.heard.push(data));
  });
  const heard = async (type) => {
    const take = (type) => globalThis.heard.splice(0).findLast((message) => message.type === type);
    return (await page.waitForFunction(take, type, { polling: 20 })).jsonValue();
  };
  const post = (message) => page.evaluate((message) => frames[0].postMessage(message, "/"), message);
  // An unknown message is answered in its turn, which shows that those before it are done.
  const send = async (message) => {
    await post(message);
    await post({ type: "?" });
    await heard("diag");
    return first(await advance(frame));
  };
  const init = (image) => ({ type: "init", preset: { id: "mine", name: "Mine", image } });

  await advance(frame);
  assert.deepEqual(await heard("ready"), { type: "ready", preset: "aurora", es3: true });
  const old = "uniform float iTime;\nvoid main() { gl_FragColor = vec4(iMouse.x, iTime > .1, 1, 0); }";
  assert.deepEqual(await send(init(old)), [0, 0, 255]);
  assert.deepEqual(await heard("ready"), { type: "ready", preset: "mine", es3: true });
  await advance(frame, 20);
  const { fps, w, h } = await heard("stats");
  assert.deepEqual([Math.round(fps), w, h], [30, 96, 64]);
  assert.deepEqual(await send({ type: "mouse", mouse: [1, 0, 0, 0] }), [255, 255, 255]);
  await send({ type: "pause", paused: true });
  assert.deepEqual(await send({ type: "reset" }), [255, 0, 255]);
  assert.deepEqual(await send({ type: "params", params: { tintMix: 1 } }), [236, 236, 236]);
  assert.deepEqual(await send({ type: "theme", dark: true }), [19, 19, 19]);
  await send({ type: "params", params: { tint: "#102030" } });
  assert.deepEqual(await send({ type: "theme", dark: false }), [16, 32, 48]);
  await frame.evaluate(() => {
    const data = { type: "params", params: { tint: "#fff" } };
    dispatchEvent(new MessageEvent("message", { data, source: parent, origin: "null" }));
  });
  assert.deepEqual(await send({ type: "reset" }), [16, 32, 48]);

  await send({ type: "params", params: { tintMix: 0 } });
  const own = `#version 300 es\nuniform vec2 iResolution;\nuniform float iGlobalTime, more;\nout vec4 color;
    void main() { color = vec4(iResolution / 255., iGlobalTime + more, 1); }`;
  assert.deepEqual(await send(init(own)), [96, 64, 0]);
  assert.deepEqual(await send(init(fs.readFileSync(out("old.frag"), "utf8"))), [0, 255, 0]);

  await send(init(main("float sample = 1.; c = vec4(sample);")));
  assert.equal((await heard("ready")).es3, false);
  await post(init(`\n${main("c = nothing;")}`));
  const { stage, log } = await heard("error");
  assert.equal(stage, "compile");
  assert.match(log, /^Mine:2: /);
});
