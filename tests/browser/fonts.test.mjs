// Text that Pixi and Phaser draw from gmm's pages, against Chromium's own layout of the font file.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { after, before, test } from "node:test";
import { disagreement, openEngines } from "./support/glyphs.mjs";
import { launch, scratch } from "./support/page.mjs";

const DEJAVU = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";
const CANTARELL = "/usr/share/fonts/opentype/cantarell/Cantarell-Bold.otf";
const DROID = "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf";
const LINE = "AVA To, Yjg P.";

const folder = scratch();
let browser, find;

before(async () => {
  browser = await launch();
  find = await openEngines(browser, folder);
});

after(() => browser.close());

const make = (font, name, line, size, ...more) =>
  execFileSync(path.resolve("build/gmm"), ["font", font, "--chars", line, "--size", size, "-o", name, ...more], {
    cwd: folder,
    stdio: "pipe",
  });

// An advance is rounded by up to half a pixel, and Chromium draws at quarters of one.
function assertAgree(ours, theirs) {
  const { step, height, ink } = disagreement(ours, theirs);
  assert.ok(step <= 0.75 && height <= 0.5 && ink < 0.2, JSON.stringify({ step, height, ink }));
}

for (const [name, font, line] of [
  ["truetype", DEJAVU, LINE],
  ["cff", CANTARELL, LINE],
  ["chinese", DROID, "金币，龍。"],
]) {
  test(`Pixi and Phaser set each glyph within a pixel of Chromium: ${name}`, async () => {
    make(font, name, line, 30);
    const truth = await find("chromium", font, line, 30);
    const phaser = await find("phaser", `${name}.xml`, line, 30);
    assert.equal(phaser.baseline, truth.baseline);
    assertAgree(phaser, truth);
    assertAgree(await find("pixi", `${name}.fnt`, line, 30), truth);
  });
}

test("text without its kerning does not agree", async () => {
  make(DEJAVU, "loose", LINE, 30, "--no-kerning");
  assert.ok(disagreement(await find("pixi", "loose.fnt", LINE, 30), await find("chromium", DEJAVU, LINE, 30)).step > 2);
});

for (const field of ["msdf", "sdf"]) {
  test(`Pixi draws a distance field, with characters past U+FFFF: ${field}`, async () => {
    make(DEJAVU, field, "AV😀g", 48, "--field", field);
    assertAgree(await find("pixi", `${field}.xml`, "AV😀g", 48), await find("chromium", DEJAVU, "AV😀g", 48));
  });
}
