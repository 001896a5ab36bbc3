// Builds pages, and drives them in Chromium a frame at a time.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

// A folder that goes when the tests end.
export function scratch() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "gmm-"));
  process.on("exit", () => fs.rmSync(folder, { recursive: true }));
  return folder;
}

export const build = (pipeline, out, ...more) =>
  execFileSync("build/gmm", ["build", pipeline, "-o", out, ...more], { encoding: "utf8", stdio: "pipe" });

export const launch = (...args) =>
  chromium.launch({ executablePath: "/usr/bin/chromium", args: ["--enable-unsafe-swiftshader", ...args] });

// Runs in the page before its own scripts. Drawing in software is slow, so time passes only when a test says so.
function takeOverFrames() {
  let pending;
  let now = 0;
  performance.now = () => now;
  globalThis.requestAnimationFrame = (callback) => (pending = callback);
  globalThis.advance = (seconds) => {
    // Only the last frame is looked at.
    globalThis.viewer.draw = () => {};
    for (let left = seconds; left > 1e-9; left -= 0.05) pending((now += 50));
    delete globalThis.viewer.draw;
  };
  globalThis.pixelsOf = (canvas) => {
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    context.drawImage(canvas, 0, 0);
    const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
    let text = "";
    for (let i = 0; i < data.length; i += 8192) text += String.fromCharCode(...data.subarray(i, i + 8192));
    return { width: canvas.width, height: canvas.height, data: btoa(text) };
  };
}

const decoded = (picture) => ({ ...picture, data: Buffer.from(picture.data, "base64") });

export async function open(browser, file, viewport = { width: 640, height: 360 }, device = {}) {
  const page = await browser.newPage({ viewport, ...device });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (line) => {
    // Chromium warns that reading pixels back is slow.
    if (["error", "warning"].includes(line.type()) && !line.text().includes("GPU stall")) errors.push(line.text());
  });
  page.on("request", (request) => /^(data|blob|file):/.test(request.url()) || errors.push(request.url()));
  await page.addInitScript(takeOverFrames);
  await page.goto(pathToFileURL(file).href);
  await page.waitForSelector("body:not([data-state=loading])", { state: "attached" });
  return Object.assign(page, {
    errors,
    advance: (seconds) => page.evaluate((seconds) => globalThis.advance(seconds), seconds),
    // What the page shows now.
    look: async () =>
      decoded(
        await page.evaluate(() => {
          globalThis.viewer.draw();
          return globalThis.pixelsOf(globalThis.viewer.canvas);
        }),
      ),
    // A frame of the page's world, from a renderer of the test's own.
    render: async ({ width = 320, height = 180, ...options }) =>
      decoded(
        await page.evaluate(
          async ([size, options]) => {
            const { Renderer } = await import("gmm/gmm.js");
            globalThis.spare ??= new OffscreenCanvas(1, 1);
            globalThis.renderer ??= new Renderer(globalThis.spare, globalThis.viewer.world);
            Object.assign(globalThis.spare, size);
            const view = globalThis.renderer.draw(options);
            return { ...globalThis.pixelsOf(globalThis.spare), view };
          },
          [{ width, height }, options],
        ),
      ),
  });
}

export const readRaw = (file) => ({ data: fs.readFileSync(file) });

// The value of measure(r, g, b, index) for each pixel.
export const eachPixel = ({ data }, measure) =>
  Array.from({ length: data.length / 4 }, (_, i) => measure(data[4 * i], data[4 * i + 1], data[4 * i + 2], i));

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

// |red| + |green| + |blue| of the difference at each pixel.
export const differences = (a, { data }) =>
  eachPixel(
    a,
    (r, g, b, i) => Math.abs(r - data[4 * i]) + Math.abs(g - data[4 * i + 1]) + Math.abs(b - data[4 * i + 2]),
  );

export const meanDifference = (a, b) => mean(differences(a, b)) / 3;

export const changed = (a, b) => differences(a, b).map((sum) => sum > 24);
