// The studio's Review view, against the loopback providers.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { launch } from "./support/page.mjs";
import { KEY_PREFIX, holders, startProviders } from "./support/providers.mjs";
import { call, openStudio, until } from "./support/studio.mjs";

const lua = (code) => `local gmm = require("gmm")\n${code}\n`;

let providers, browser;
before(async () => ([providers, browser] = await Promise.all([startProviders(), launch()])));
after(() => Promise.all([providers.stop(), browser.close()]));

async function review(t, code, ...args) {
  const project = providers.project({ "pipelines/main.lua": lua(code), "art/hero.png": providers.media("cutout.png") });
  const { url } = await project.studio("pipelines/main.lua", ...args);
  const page = await openStudio(browser, `${url}#review`);
  t.after(async () => {
    await page.close();
    assert.deepEqual(page.errors, []);
    assert.equal(holders(project.home, KEY_PREFIX), "");
    await project.remove();
  });
  const piece = (id) => page.getByRole("option", { name: id, exact: true });
  const button = (name) => page.locator(".review").getByRole("button", { name, exact: typeof name === "string" });
  const dialog = page.getByRole("dialog", { name: "Pay" });
  const payButton = dialog.locator(".leads[aria-disabled=false]");
  // Pay does not work at once, and the tests have no time to wait for it.
  await page.clock.install();
  async function armed() {
    await dialog.waitFor();
    await page.clock.fastForward(1000);
    return payButton;
  }
  return {
    project,
    url,
    page,
    piece,
    is: (id, state) => piece(id).locator(`.state.${state}`).waitFor(),
    button,
    dialog,
    armed,
    press: (name) => button(name).click(),
    async pay(name = /^Generate ·/) {
      await button(name).click();
      await (await armed()).click();
    },
    // What the studio has set aside or spent, which it does before it answers a request to pay.
    async spent() {
      await page.evaluate(() => fetch("icon.svg"));
      return (await call(url, "state")).wallet.spent;
    },
    edits: () => JSON.parse(project.read("pipelines/main.edits.json")),
    built: (name) => {
      project.gmm("build", "pipelines/main.lua", "-o", "by-hand", "--no-cache");
      return project.pixels(`by-hand/${name}`);
    },
  };
}

test("a character is paid for, picked, approved and walked, and the command line builds that sheet", async (t) => {
  const hero = `gmm.output("hero", gmm.gen.directions("hero", { source = "art/hero.png", mirror = true, sheet = { cell = 48 } }))`;
  const { project, page, piece, is, press, pay, armed, edits, built } = await review(t, hero, "--spend", "6");
  await press("manual");
  await page.keyboard.press("g");
  await armed();
  await page.keyboard.press("Tab");
  assert.equal(providers.requests().length, 0);
  await page.keyboard.press("Enter");
  await is("hero/turn", "unapproved");
  await page.showing();
  const strip = page.getByLabel("Contact strip");
  const at = async (frame) => {
    const { x, y, width } = await strip.boundingBox();
    return [x + (width * (frame + 0.5)) / 25, y + 20];
  };
  await page.mouse.click(...(await at(9)));
  await page.keyboard.press("ArrowRight");
  await page.getByText("Frame 10 of 25").waitFor();
  const frame = (index) => {
    project.write(
      "pipelines/frame.lua",
      lua(`gmm.output("f.png", gmm.video.open("generated/hero/turn/1.mp4"):images({ indexes = { ${index} } })[1])`),
    );
    project.gmm("build", "pipelines/frame.lua");
    return project.pixels("assets/frame/f.png");
  };
  assert.deepEqual(await page.pixels(), frame(10));
  await page.changes(() => page.keyboard.press("k"));
  assert.equal((await page.pixels())[3], 0);
  await page.changes(() => page.keyboard.press("k"));
  await page.keyboard.press("a");
  await is("hero/E", "unapproved");

  await page.getByLabel("Pick of hero/E", { exact: true }).hover();
  await page.mouse.down();
  await page.mouse.move(...(await at(16)), { steps: 3 });
  await page.mouse.up();
  await piece("hero/E").getByText("frame 16").waitFor();
  await page.keyboard.press(".");
  await page.keyboard.press("p");
  await piece("hero/E").getByText("frame 17").waitFor();
  assert.deepEqual(await page.pixels(), frame(17));
  await press("Approve all 5");
  await is("hero/walk/E", "unpaid");
  await piece("hero/walk/E").click();
  await page.keyboard.press("e");
  assert.match(await page.getByLabel("Prompt").inputValue(), /^The character walks/);
  await page.keyboard.press("Control+a");
  await page.keyboard.type("It <b>strolls</b> [side.mp4]");
  await page.keyboard.press("Control+Enter");
  await page.locator("details p", { hasText: "It <b>strolls</b>" }).waitFor({ state: "attached" });
  assert.equal(providers.paid(), 1);
  await pay("Generate all · 5 paid calls");
  await page.getByRole("button", { name: "Approve all 5" }).waitFor();

  await page.keyboard.press("v");
  const ground = page.getByLabel("Walk with WASD");
  await ground.and(page.locator("[data-heading=E]")).waitFor();
  await page.keyboard.down("a");
  await ground.and(page.locator("[data-heading=W]")).waitFor();
  await page.keyboard.up("a");
  assert.equal(edits().generated["hero/walk/E"].approved, undefined);
  const walked = Buffer.from(await ground.evaluate(({ drawn }) => [...drawn.data]));
  await press("Approve all 5");
  await is("hero/walk/E", "approved");
  assert.deepEqual(walked, built("hero.png"));

  await page.keyboard.press("Escape");
  await page.setViewportSize({ width: 720, height: 720 });
  assert.deepEqual(await page.cutOff(), []);
  await page.keyboard.press("r");
  await is("hero/walk/E", "stale");
  assert.ok(await page.getByRole("button", { name: "Generate · 1 paid call" }).isDisabled());
  await page.keyboard.press("Control+z");
  await is("hero/walk/E", "approved");
  assert.equal(providers.paid(), 6);
});

test("takes are compared and chosen, a file replaces them, and no one's prompt is lost", async (t) => {
  const coin = `gmm.output("coin.png", gmm.gen.image("coin", { prompt = "[E.png]" }))`;
  const { project, url, page, is, press, pay, edits, built } = await review(t, coin, "--spend", "9");
  await pay();
  await is("coin", "ready");
  await page.showing();
  const first = await page.hash();

  const prompt = page.getByLabel("Prompt");
  await prompt.fill("[N.png] mine");
  project.gmm("approve", "pipelines/main.lua", "coin", "--prompt", "[W.png] theirs");
  await is("coin", "stale");
  await press("Save");
  await page.locator("#toast", { hasText: "[W.png] theirs" }).waitFor();
  assert.deepEqual([edits().generated.coin.prompt, await prompt.inputValue()], ["[W.png] theirs", "[N.png] mine"]);
  await press("Save");
  await page.locator("details p", { hasText: "mine" }).waitFor({ state: "attached" });
  await until(url, ({ build }) => build.waiting?.calls.length);
  assert.equal(providers.paid(), 1);
  await pay();
  await is("coin", "ready");
  await page.locator(`.stage > canvas:not([data-hash="${first}"], [data-hash=""])`).waitFor();
  assert.deepEqual(await page.pixels(), built("coin.png"));

  await page.keyboard.press("c");
  assert.match(page.url(), /compare=1/);
  await page.keyboard.press("u");
  await page.showing(first);
  assert.deepEqual(await page.pixels(), built("coin.png"));

  const drop = async (name) => {
    const make = ([file, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], file));
      return transfer;
    };
    const dataTransfer = await page.evaluateHandle(make, [name, [...providers.media(name)]]);
    await page.dispatchEvent(".review .middle", "drop", { dataTransfer });
  };
  await drop("walk.mp4");
  await page.locator("#toast", { hasText: "needs a picture" }).waitFor();
  await page.changes(() => drop("halves.png"));
  assert.equal(edits().generated.coin.file, "uploads/halves.png");
  assert.deepEqual(await page.pixels(), built("coin.png"));
  await press("Remove");
  await page.showing(first);

  providers.fault({ on: "^POST", status: 500 });
  await press("New take");
  await pay();
  await is("coin", "failed");
  await page.locator(".panel .error", { hasText: "may have been paid for" }).waitFor();
  assert.equal(providers.paid(), 3);
});

test("a take that stops the pipeline can still be redone", async (t) => {
  const code = `gmm.gen.image("coin", { prompt = "[E.png]" }):after(function() error("a bad take") end)`;
  const { page, is, press, pay } = await review(t, code, "--spend", "1");
  await pay();
  await page.locator("#problems", { hasText: "a bad take" }).waitFor();
  await press("New take");
  await is("coin", "stale");
});

test("a long clip is shown whole when paused, a paid take is collected, and damaged edits are left", async (t) => {
  const code = `gmm.gen.video("long", { prompt = "x", file = "art/长 片.MP4" }) gmm.gen.video("walk", { prompt = "A walk" })`;
  const { project, page, piece, is, press, pay } = await review(t, code, "--spend", "1");
  await is("long", "failed");
  project.run("ffmpeg", "-f", "lavfi", "-i", "testsrc=s=640x480:r=25:d=2", "-preset", "ultrafast", "-f", "mp4", "clip");
  fs.renameSync(project.path("clip"), project.path("art/长 片.MP4"));
  await page.getByText(/Frame \d+ of 50/).waitFor();
  await press("Pause");
  const stage = await page.locator(".review .stage > canvas").elementHandle();
  await page.waitForFunction(({ drawn }) => drawn.width === 640, stage);

  providers.fault({ on: "^GET /download", status: 500 });
  await piece("walk").click();
  await pay();
  await page.locator(".panel .error", { hasText: "the download failed" }).waitFor();
  providers.fault();
  await press(/^Collect/);
  await is("walk", "ready");
  assert.equal(providers.paid(), 1);

  project.write("pipelines/main.edits.json", "{ damaged");
  await page.locator("#problems", { hasText: "not valid JSON" }).waitFor();
  await press("manual");
  await page.locator("#toast", { hasText: "not valid JSON" }).waitFor();
  assert.equal(project.read("pipelines/main.edits.json"), "{ damaged");
});

const images = (...names) =>
  names.map((name) => `gmm.output("${name}.png", gmm.gen.image("${name}", { prompt = "[E.png] ${name}" }))`).join("\n");

test("no run of clicks or held key pays, whatever comes under the pointer", async (t) => {
  const code = `gmm.gen.configure({ review = "manual" })
    for _, name in ipairs({ "a", "b" }) do
      local first = gmm.gen.image(name, { prompt = "[E.png] " .. name })
      gmm.gen.image(name .. "2", { prompt = "[N.png]", references = { first } })
    end`;
  const { project, page, piece, is, button, dialog, armed, spent } = await review(t, code, "--spend", "9");
  assert.throws(() => project.gmm("build", "pipelines/main.lua", "--spend", "2"), { status: 3 });
  // The page changes between the clicks, as it does for a person.
  async function clickAgain(name, changed) {
    await button(name).click();
    await changed();
    for (const clickCount of [2, 3]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
    }
    assert.deepEqual([await spent(), await dialog.isVisible()], [0, false]);
  }
  await clickAgain("Approve all 2", () => button(/^Generate all/).waitFor());
  await piece("a").click();
  await clickAgain("Withdraw", () => is("a", "unapproved"));
  await page.getByRole("button", { name: "auto" }).click();
  await is("a", "ready");
  await button("New take").hover({ position: { x: 4, y: 4 } });
  await clickAgain("New take", () => button(/^Generate ·/).waitFor());

  await button(/^Generate ·/).focus();
  await page.keyboard.down("Enter");
  await armed();
  await page.keyboard.press("Tab");
  for (let i = 0; i < 3; i++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await page.keyboard.press("Escape");

  // Single clicks that fall on Pay from the moment that it appears.
  await page.clock.pauseAt(Date.now() + 3600000);
  await page.keyboard.press("g");
  const { x, y } = await dialog.locator(".leads").boundingBox();
  for (let i = 0; i < 4; i++) {
    await page.mouse.click(x + 4, y + 4);
    await page.clock.runFor(400);
  }
  assert.deepEqual([await spent(), providers.paid()], [0, 2]);
  await page.clock.resume();
  await (await armed()).dblclick();
  await is("a", "ready");
  assert.deepEqual([await spent(), providers.paid()], [1, 3]);
});

test("what is paid for is what was typed and shown, or nothing", async (t) => {
  const opened = await review(t, images("a", "b"), "--spend", "9");
  const { project, url, page, piece, is, press, dialog, armed, spent } = opened;
  const prompts = () => providers.requests().map(({ prompt }) => prompt);
  await page.getByLabel("Prompt").fill("[N.png] <b>typed</b>");
  await press(/^Generate ·/);
  await dialog.or(page.locator(".state.ready")).first().waitFor();
  assert.deepEqual(prompts(), []);
  await dialog.getByText("[N.png] <b>typed</b>").waitFor();
  await (await armed()).click();
  await is("a", "ready");
  assert.deepEqual(prompts(), ["[N.png] <b>typed</b>"]);

  // Generate all saves what was typed for a piece that is no longer in view.
  await piece("b").click();
  await page.getByLabel("Prompt").fill("[W.png] left behind");
  await piece("a").click();
  await press(/^Generate all/);
  await dialog.getByText("[W.png] left behind").waitFor();

  // A project-wide model makes nothing stale, but it is not what was shown.
  const shown = (await call(url, "review/list")).artefacts[1];
  project.write("pipelines/main.lua", lua(`gmm.gen.configure({ image = { model = "ep-2" } })\n${images("a", "b")}`));
  await dialog.getByText("b has changed").waitFor();
  assert.ok(await dialog.locator(".leads").isDisabled());
  await call(url, "review/pay", { pieces: { b: shown.quote } });
  const { wallet } = await until(url, ({ wallet }) => !wallet.paying.length);
  assert.match(wallet.problems.b, /changed after you agreed/);

  // Another tab pays while this one asks.
  await press("Cancel");
  await press(/^Generate all/);
  await dialog.getByText("ep-2").waitFor();
  const order = { pieces: { b: (await call(url, "review/list")).artefacts[1].quote } };
  await call(url, "review/pay", order);
  await dialog.getByText("b has changed").waitFor();
  await until(url, ({ wallet }) => !wallet.paying.length);
  project.gmm("approve", "pipelines/main.lua", "b", "--redo");
  await call(url, "review/pay", order);
  await until(url, ({ wallet }) => !wallet.paying.length);
  await page.reload();
  await is("b", "stale");
  assert.deepEqual([await spent(), prompts().slice(1), await dialog.isVisible()], [2, ["[W.png] left behind"], false]);
});

test("in the walk preview the keys walk and decide nothing, after a click in the list or a reload", async (t) => {
  const files = `{ ${["S", "SE", "E", "NE", "N"].map((row) => `${row} = "art/hero.png"`).join(", ")} }`;
  const code = `gmm.gen.directions("hero", { source = "art/hero.png", mirror = true, files = ${files}, sheet = { cell = 24 } })`;
  const { project, page, piece, is, press, pay } = await review(t, code, "--spend", "1");
  await piece("hero/walk/E").click();
  await pay();
  await is("hero/walk/E", "ready");
  await press("Walk preview");
  const ground = page.getByLabel("Walk with WASD");
  const reload = async () => {
    await page.reload();
    await ground.waitFor();
  };
  for (const leave of [() => piece("hero/walk/E").click(), reload, () => page.locator("#pipeline").click()]) {
    await leave();
    await page.keyboard.press("a");
    await page.keyboard.press("r");
    await ground.and(page.locator("[data-heading]")).waitFor();
    for (const [key, heading] of Object.entries({ d: "E", a: "W" })) {
      await page.keyboard.down(key);
      await ground
        .and(page.locator(`[data-heading=${heading}]`))
        .or(page.locator("#tools [title^='Undo ']:enabled"))
        .first()
        .waitFor();
      await page.keyboard.up(key);
      assert.ok(await page.getByRole("button", { name: "Undo" }).isDisabled());
    }
  }
  assert.ok(!fs.existsSync(project.path("pipelines/main.edits.json")));
});

test("a call that is refused leaves the cap whole", async (t) => {
  const { page, is, pay, spent, url } = await review(t, images("a"), "--spend", "1");
  providers.fault({ on: "^POST", status: 401, times: 1 });
  await pay();
  await page.locator(".panel .error", { hasText: "HTTP 401" }).waitFor();
  await until(url, ({ wallet }) => !wallet.paying.length);
  assert.equal(await spent(), 0);
  await pay();
  await is("a", "ready");
  await page.getByText("0 of 1 paid call left").waitFor();
});

test("a damaged file and a prompt that is too long are refused, and the wording stays", async (t) => {
  const code = `gmm.output("coin.png", function() return gmm.gen.image("coin", { prompt = "[E.png]" }) end)
gmm.output("walk", gmm.gen.video("walk", { prompt = "A walk", first = "art/hero.png" }))`;
  const { project, url, page, piece, is, press } = await review(t, code);
  await piece("walk").click();
  const long = "long ".repeat(1500);
  await page.getByLabel("Prompt").fill(long);
  await press("Save");
  await page.locator("#toast", { hasText: /Not saved.*takes a prompt of up to/ }).waitFor();
  await page.locator(".panel button:enabled", { hasText: "Save" }).waitFor();
  assert.equal(await page.getByLabel("Prompt").inputValue(), long);

  await piece("coin").click();
  project.write("../damaged.png", providers.media("halves.png").subarray(0, 60));
  const choosing = page.waitForEvent("filechooser");
  await press(/^Drop a picture/);
  await (await choosing).setFiles(`${project.home}/damaged.png`);
  await page.locator("#toast", { hasText: /Not saved.*damaged.png/ }).waitFor();
  assert.ok(!fs.existsSync(project.path("pipelines/main.edits.json")));

  project.write("pipelines/main.edits.json", '{"version":1,"generated":{"coin":{"file":"uploads/damaged.png"}}}');
  await page.locator(".panel p", { hasText: "The file in its place cannot be used." }).waitFor();
  await page.getByRole("button", { name: "Take it back" }).click();
  await is("coin", "unpaid");

  const artefact = { id: "coin", kind: "image", state: "running", takes: [] };
  const { message } = await call(url, "review/draft", { action: "redo", artefact, entry: {} });
  assert.match(message, /still on its way; next: collect it$/);
});
