// Finds where Pixi, Phaser and Chromium itself put each glyph of a line. Each draws every prefix of the line on a row
// of its own, so that a row's difference from the one above is the ink of one glyph.
import fs from "node:fs";
import path from "node:path";

const MARGIN = 24;

// These run in the page. Each returns a canvas, and how far below a row's top it puts the baseline.
async function chromium({ rows, size, width, pitch, margin, font }) {
  const bytes = Uint8Array.from(atob(font), (byte) => byte.charCodeAt(0));
  const featureSettings = '"liga" 0, "clig" 0, "calt" 0'; // BMFont has no ligatures
  const face = await new FontFace("tested", bytes, { featureSettings, weight: "100 900" }).load();
  document.fonts.add(face);
  const context = new OffscreenCanvas(width, pitch * rows.length).getContext("2d");
  Object.assign(context, { font: `${size}px tested`, fontKerning: "normal", textRendering: "geometricPrecision" });
  // From a line of the page: the canvas's own ascent has no line gap, and on Linux may lend a pixel to the descent.
  const line = document.body.appendChild(document.createElement("div"));
  line.style.font = `${size}px tested`;
  line.innerHTML = '<span style="display: inline-block"></span>';
  const baseline = line.firstChild.getBoundingClientRect().top - line.getBoundingClientRect().top;
  line.remove();
  rows.forEach((row, i) => context.fillText(row, margin, i * pitch + margin + baseline));
  document.fonts.delete(face);
  return [context.canvas, baseline];
}

async function pixi({ rows, size, width, pitch, margin, file, base }) {
  const { Application, Assets, BitmapText } = window.PIXI;
  const app = (window.app ??= new Application());
  if (!app.renderer) await app.init({ backgroundAlpha: 0, preserveDrawingBuffer: true, autoStart: false });
  app.renderer.resize(width, pitch * rows.length);
  app.stage.removeChildren();
  const font = await Assets.load(file);
  // Black, since Pixi thickens the light text of a distance field.
  const style = { fontFamily: font.fontFamily, fontSize: size, fill: "#000" };
  rows.forEach((text, i) => app.stage.addChild(new BitmapText({ text, style, x: margin, y: i * pitch + margin })));
  app.render();
  // Pixi starts every BMFont lower by the line's depth, and centres one whose line is much higher than its size.
  const [depth, spare] = [font.lineHeight - base, (font.lineHeight - font.fontMetrics.fontSize) / 2];
  return [app.canvas, ((base + depth + (spare < depth ? 0 : Math.round(spare))) * size) / font.fontMetrics.fontSize];
}

const phaser = ({ rows, size, width, pitch, margin, file, base }) =>
  new Promise((resolve) => {
    const scene = {
      preload() {
        this.load.bitmapFont("font", file.replace(/xml$/, "png"), file);
      },
      create() {
        rows.forEach((row, i) => this.add.bitmapText(margin, i * pitch + margin, "font", row, size));
        this.game.events.once("postrender", () => {
          this.game.loop.stop();
          resolve([this.game.canvas, base]);
        });
      },
    };
    const { Game, WEBGL } = window.Phaser;
    const render = { transparent: true, preserveDrawingBuffer: true, antialiasGL: false };
    new Game({ type: WEBGL, width, height: pitch * rows.length, render, audio: { noAudio: true }, scene });
  });

function inkOfRows([canvas, baseline], { rows, width, pitch, margin }) {
  const context = new OffscreenCanvas(width, pitch * rows.length).getContext("2d");
  context.drawImage(canvas, 0, 0);
  const { data } = context.getImageData(0, 0, width, pitch * rows.length);
  const glyphs = rows.map((_, row) => {
    let [ink, x, y] = [0, 0, 0];
    for (let i = 0, at = 4 * row * width * pitch + 3; i < width * pitch; i++, at += 4) {
      const added = data[at] - (row ? data[at - 4 * width * pitch] : 0);
      [ink, x, y] = [ink + added, x + added * (i % width), y + added * Math.floor(i / width)];
    }
    const advances = [...rows[row]].length - [...(rows[row - 1] ?? "")].length; // 2 after a space, which has no ink
    return { advances, ink: ink / 255, x: x / ink - margin, y: y / ink - margin - baseline };
  });
  return { baseline, glyphs };
}

// A page with both engines, whose requests are answered from the folder.
export async function openEngines(browser, folder) {
  const page = await browser.newPage();
  fs.writeFileSync(path.join(folder, "index.html"), '<!doctype html><meta charset="utf-8">');
  await page.route("**/*", (route) =>
    route.fulfill({ path: path.join(folder, decodeURIComponent(new URL(route.request().url()).pathname)) }),
  );
  await page.goto("http://localhost/index.html");
  await page.addScriptTag({ path: "node_modules/pixi.js/dist/pixi.min.js" });
  await page.addScriptTag({ path: "node_modules/phaser/dist/phaser.min.js" });

  // The ink of each visible glyph, and its centre from the start of the baseline. file is a font or gmm's description.
  return (engine, file, line, size) => {
    const rows = [...line].map((_, i, all) => all.slice(0, i + 1).join("")).filter((row) => !row.endsWith(" "));
    const content = fs.readFileSync(path.resolve(folder, file));
    const job = {
      rows,
      size,
      file,
      margin: MARGIN,
      width: line.length * size + 2 * MARGIN,
      pitch: 2 * size + 2 * MARGIN,
      font: engine === "chromium" && content.toString("base64"),
      base: Number(String(engine !== "chromium" && content).match(/ base="?(\d+)/)?.[1]),
    };
    const draw = { chromium, pixi, phaser }[engine];
    return page.evaluate(`(async (job) => (${inkOfRows})(await (${draw})(job), job))(${JSON.stringify(job)})`);
  };
}

// The worst differences: of each advance from one glyph to the next, of height, of place along the line, and of ink.
export function disagreement({ glyphs: ours }, { glyphs: theirs }) {
  const worst = (measure) => Math.max(...ours.map((glyph, i) => Math.abs(measure(glyph, theirs[i], i))));
  return {
    step: worst((a, b, i) => (a.x - (ours[i - 1]?.x ?? 0) - (b.x - (theirs[i - 1]?.x ?? 0))) / a.advances),
    height: worst((a, b) => a.y - b.y),
    drift: worst((a, b) => a.x - b.x),
    ink: worst((a, b) => a.ink / b.ink - 1),
  };
}
