// Runs `gmm studio` on a scratch project, and opens it in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const GMM = process.env.GMM_TESTED ?? path.resolve("build/gmm");

// files maps paths to content.
export function project(files = {}, env = {}) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "gmm-studio-")));
  const root = path.join(home, "project");
  const options = { cwd: root, env: { ...process.env, ...env, XDG_CACHE_HOME: path.join(home, "cache") } };
  const running = [];
  process.on("exit", () => running.forEach((child) => child.kill()));
  const self = {
    home,
    options,
    path: (name) => path.join(root, name),
    read: (name) => fs.readFileSync(self.path(name), "utf8"),
    // By rename, as editors do.
    write(name, content) {
      fs.mkdirSync(path.dirname(self.path(name)), { recursive: true });
      fs.writeFileSync(path.join(home, "saving"), content);
      fs.renameSync(path.join(home, "saving"), self.path(name));
    },
    run: (program, ...args) => execFileSync(program, args, { ...options, stdio: "pipe", maxBuffer: 1 << 28 }),
    gmm: (...args) => self.run(GMM, ...args).toString(),
    // As ImageMagick reads it.
    pixels: (name) => self.run("convert", name, "-depth", "8", "rgba:-"),
    start(...args) {
      running.push(spawn(GMM, args, options));
      return running.at(-1);
    },
    async studio(pipeline = "pipelines/main.lua", ...args) {
      const child = self.start("studio", pipeline, ...args);
      let said = "";
      child.stderr.on("data", (text) => (said += text));
      const url = await new Promise((resolve, reject) => {
        child.stdout.once("data", (line) => resolve(line.toString().trim()));
        child.once("close", () => reject(new Error(said)));
      });
      return { url, child, stop: async () => child.kill() && (await once(child, "close")) && said };
    },
    async remove() {
      await Promise.all(running.map((child) => child.kill() && once(child, "close")));
      fs.rmSync(home, { recursive: true });
    },
  };
  fs.mkdirSync(self.path("pipelines"), { recursive: true });
  for (const [name, content] of Object.entries(files)) self.write(name, content);
  return self;
}

// One call, as the page makes it. A reply's images have their pixels at rgba_at in `bytes`.
export async function call(url, name, args = {}, file = Buffer.alloc(0)) {
  const text = Buffer.from(JSON.stringify(args));
  const size = Buffer.alloc(4);
  size.writeUInt32LE(text.length);
  const response = await fetch(`${url}api/${name}`, { method: "POST", body: Buffer.concat([size, text, file]) });
  const body = Buffer.from(await response.arrayBuffer());
  const end = 4 + body.readUInt32LE(0);
  return { status: response.status, ...JSON.parse(body.subarray(4, end)), bytes: body.subarray(end) };
}

// Waits for news until the studio's state passes the test.
export async function until(url, test) {
  let state = await call(url, "state");
  while (!test(state)) state = await call(url, "state", { serial: state.serial });
  return state;
}

// Runs in the page: keeps the pixels that each canvas was given, and notes which was last drawn on a stage.
function keepPixels() {
  const { putImageData, drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.putImageData = function (...args) {
    this.canvas.given = args[0];
    putImageData.apply(this, args);
  };
  CanvasRenderingContext2D.prototype.drawImage = function (...args) {
    this.canvas.drawn = args[0].given;
    drawImage.apply(this, args);
  };
}

// Runs in the page: the names and controls that do not fit their place.
function cutOff() {
  const all = [...document.querySelectorAll(".view:not([hidden]) :is(h1, .field > span, .tile > span, .bar > *)")];
  const spills = (it) => {
    const [own, room] = [it, it.closest(".bar, .row, .field")].map((box) => box.getBoundingClientRect());
    return own.right > room.right + 1 || own.bottom > room.bottom + 1 || it.scrollWidth > it.clientWidth + 1;
  };
  return all.filter((it) => it.checkVisibility() && !it.matches(".facts") && spills(it)).map((it) => it.textContent);
}

export async function openStudio(browser, url, viewport = { width: 1280, height: 720 }) {
  const page = await browser.newPage({ viewport });
  const errors = [];
  page.setDefaultTimeout(120000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => request.url().startsWith(url.split("#")[0]) || errors.push(request.url()));
  await page.addInitScript(keepPixels);
  await page.goto(url);
  const stage = page.locator(".view:not([hidden]) .stage > canvas");
  const hash = () => stage.getAttribute("data-hash");
  const awaitStage = (test) => page.locator(`.view:not([hidden]) .stage > canvas${test}`).waitFor();
  return Object.assign(page, {
    errors,
    hash,
    cutOff: () => page.evaluate(cutOff),
    showing: (wanted) => awaitStage(wanted ? `[data-hash="${wanted}"]` : `[data-hash]:not([data-hash=""])`),
    // Does something, and waits for another picture.
    async changes(act) {
      const before = await hash();
      await act();
      await awaitStage(`:not([data-hash="${before}"], [data-hash=""])`);
    },
    // The RGBA bytes of the picture on the stage.
    pixels: async () => {
      const text = await stage.evaluate(({ drawn }) =>
        btoa(Array.from(drawn.data, (byte) => String.fromCharCode(byte)).join("")),
      );
      return Buffer.from(text, "base64");
    },
  });
}
