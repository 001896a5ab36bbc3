// Presses a studio view's controls at random, with a real mouse and keyboard. The seed fixes the choices. Which
// controls are there to choose from also depends on how fast the studio answers, so a failure lists its last steps.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

const CONTROLS = "button, input, select, textarea, summary, [role=option]";
const TEXTS = ["0", "1", "2", "3", "0.5", "2.5", "-1", "7", "", "auto", "red", "#c04020", "#28f", "图 <b>"];
const QUIET_MS = 400;

// Mulberry32.
function generator(seed) {
  return () => {
    let t = Math.imul((seed = (seed + 0x6d2b79f5) | 0) ^ (seed >>> 15), seed | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
}

// Runs in the page: scrolls to one of the controls that can be pressed, and describes it.
function chooseControl([selector, skip, share]) {
  const root = document.querySelector("dialog[open]") ?? document.querySelector(".view:not([hidden])");
  const found = [...root.querySelectorAll(selector)].filter(
    (it) => !it.matches(`:disabled, ${skip}`) && it.checkVisibility({ visibilityProperty: true }),
  );
  const control = found[Math.floor(share * found.length)];
  if (!control) return undefined;
  control.scrollIntoView({ block: "nearest", inline: "nearest" });
  const { x, y, width, height } = control.getBoundingClientRect();
  const name = control.closest("[data-name]")?.dataset.name ?? control.ariaLabel ?? control.textContent.slice(0, 40);
  globalThis.pressed = control;
  return { x, y, width, height, name, kind: control.localName === "canvas" ? "canvas" : control.type };
}

// Runs in the page: does what a list or a colour picker does, since the browser's own pop-ups are out of reach.
function pick(share) {
  const control = globalThis.pressed;
  if (control.options) control.selectedIndex = Math.floor(share * control.options.length);
  else control.value = `#${(0x1000000 + Math.floor(share * 0x1000000)).toString(16).slice(1)}`;
  for (const kind of ["input", "change"]) control.dispatchEvent(new Event(kind, { bubbles: true }));
  return control.value;
}

// Call it before the page's first edit.
//   keys   those to press now and then, beside Undo and Redo
//   skip   a selector of controls to leave alone
//   also   a selector of more things to press; a canvas gets drags
//   files  paths, of which one is given whenever the page asks for a file
//   texts  what to type
export function randomUser(page, seed, { keys = [], skip = "a", also = "", files = [], texts = TEXTS } = {}) {
  const [random, log, calls] = [generator(seed), [], new Set()];
  const one = (list) => list[Math.floor(random() * list.length)];
  let quietFrom = 0;
  page.on("request", (request) => request.url().endsWith("api/state") || calls.add(request));
  for (const end of ["requestfinished", "requestfailed"])
    page.on(end, (request) => calls.delete(request) && (quietFrom = Date.now()));
  let file = files[0];
  page.on("filechooser", (chooser) => file && chooser.setFiles(file).catch(() => {}));

  async function answered(quiet = 0) {
    const since = Date.now();
    while (calls.size || Date.now() < Math.max(quietFrom, since) + quiet) await sleep(5);
  }

  async function press({ x, y, width, height, kind }) {
    const anywhere = () => [x + random() * width, y + random() * height];
    if (kind === "select-one" || kind === "color") return page.evaluate(pick, random());
    if (kind === "range" || kind === "canvas") {
      await page.mouse.move(...anywhere());
      await page.mouse.down();
      await page.mouse.move(...anywhere(), { steps: 2 });
      return page.mouse.up();
    }
    file = one(files);
    await page.mouse.click(x + width / 2, y + height / 2);
    if (!["text", "search", "textarea"].includes(kind)) return undefined;
    const text = kind === "search" ? one(["", "", "", "a"]) : one(texts);
    await page.keyboard.press("Control+a");
    await (text ? page.keyboard.insertText(text) : page.keyboard.press("Delete"));
    await page.keyboard.press(kind === "textarea" ? "Control+Enter" : "Enter");
    return text;
  }

  async function step() {
    const selector = also ? `${CONTROLS}, ${also}` : CONTROLS;
    const control = random() < 0.8 && (await page.evaluate(chooseControl, [selector, skip, random()]));
    if (control) return `${control.kind ?? "item"} ${control.name} ${(await press(control)) ?? ""}`;
    const key = one(random() < 0.4 || !keys.length ? ["Control+z", "Control+z", "Control+y"] : keys);
    await page.evaluate(() => document.activeElement?.blur());
    await page.keyboard.press(key);
    return key;
  }

  // Waits until every edit is saved, the view is drawn and the build is over, and fails if any shows an error.
  async function settle() {
    await page.evaluate(() => document.querySelector("dialog[open]")?.close());
    for (const since = Date.now(); ;) {
      await answered(QUIET_MS);
      const over = (await page.locator("#status:is(.done, .waiting)").count()) && !calls.size;
      const problems = await page.locator("#problems .problem:not(.warning)").allTextContents();
      if (over && !problems.length) break;
      // A build that fails has the page take its edit back, so an error may pass.
      if (Date.now() - since > 60000) assert.fail(`${problems.join("\n")}\nafter\n${log.slice(-30).join("\n")}`);
    }
    assert.deepEqual(page.errors, [], log.slice(-30).join("\n"));
  }

  return {
    log,
    settle,
    // It waits for the studio after only half of its steps, as a hasty user would.
    async press(steps) {
      for (let i = 0; i < steps; i++) {
        log.push(await step());
        if (random() < 0.5) await answered();
      }
      await settle();
    },
    // Presses Undo for as long as it can be pressed, and says how often that was.
    async undoAll() {
      const undo = page.getByRole("button", { name: "Undo", exact: true });
      let count = 0;
      while (await undo.evaluate((button) => !button.disabled && (button.click() ?? true))) count++;
      await settle();
      return count;
    },
  };
}
