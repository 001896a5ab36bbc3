// The rig bench over a script that has said much already: nothing of it is lost, and no edit breaks it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, beforeEach, test } from "node:test";
import { launch } from "./support/page.mjs";
import { EDITS, MAIN, PIPELINE, SIDE, puppet } from "./support/puppet.mjs";
import { call, openStudio, until } from "./support/studio.mjs";

let browser, files, url, page;
before(async () => {
  files = puppet();
  [browser, { url }] = await Promise.all([launch(), files.studio()]);
  page = await openStudio(browser, `${url}#rig`, { width: 720, height: 720 });
});
after(async () => {
  await browser?.close();
  await files.remove();
  assert.deepEqual(page.errors, []);
});
beforeEach(async () => {
  const undo = page.getByRole("button", { name: "Undo" });
  while (await undo.isEnabled()) await undo.click();
  await page.showing();
});

const state = async () => (await call(url, "rig/look")).look.state;
const edits = () => JSON.parse(files.read(EDITS)).rigs?.puppet ?? {};
const row = (name) => page.locator(`.rig .list [data-name="${name}"]`);
const input = (label) => page.locator(".rig .inspector").getByLabel(label, { exact: true });
const choices = (label) => input(label).evaluate(({ options }) => [...options].map(({ value }) => value));
const toast = (hasText) => page.locator("#toast", { hasText }).waitFor();
const stack = async () =>
  (await state()).parts
    .filter(({ placement }) => placement)
    .sort((a, b) => a.placement.z - b.placement.z)
    .map(({ name }) => name);

async function work(act) {
  await act();
  await page.showing();
}
const click = (name) => work(() => page.getByRole("button", { name, exact: true }).first().click());
const tick = (label) => work(() => input(label).click());
const press = (key) => work(() => page.keyboard.press(key));
const choose = (name) => work(() => row(name).click());
async function type(label, text) {
  await input(label).fill(text);
  await press("Enter");
}

// Where a point of the reference is in the window, while the stage is fitted to it.
async function onScreen([x, y]) {
  const box = await page.locator(".rig .stage > canvas").boundingBox();
  const zoom = parseInt(await page.locator(".rig .zoom > :nth-child(2)").textContent()) / 100;
  return [box.x + box.width / 2 + (x - SIDE / 2) * zoom, box.y + box.height / 2 + (y - SIDE / 2) * zoom];
}

test("a part that is solved again stays between its neighbours, and a moved part can be reset", async () => {
  const [tail, ...rest] = await stack();
  await choose("tail");
  await press("}");
  await choose("sword");
  await press("a");
  assert.deepEqual(await stack(), [...rest, tail]);
  await click("Reset");
  await choose("leg_l");
  await press("Delete");
  await choose("sword");
  await press("a");
  assert.deepEqual(await stack(), [...rest.slice(1), tail]);
  await press("ArrowLeft");
  await click("Reset");
  await choose("leg_l");
  await click("Reset");
  await press("Escape");
  await click("Reset the layers");
  assert.deepEqual(edits(), {});
});

test("IK, Mesh and Wave come back as the script has them, and a removed IK leaves no keys", async () => {
  const scripted = await state();
  await click("Bones");
  for (const [bone, ...boxes] of [
    ["forearm_r", "IK", "IK"],
    ["tail", "Mesh", "Mesh"],
    ["tail", "Wave", "Wave"],
    ["tail", "Mesh", "Wave"],
  ]) {
    await choose(bone);
    await tick(boxes[0]);
    assert.notDeepEqual(await state(), scripted);
    await tick(boxes[1]);
    assert.deepEqual([edits(), await state()], [{}, scripted], boxes.join());
  }
  await choose("head");
  await tick("IK");
  await choose("head_ik");
  await click("Animate");
  await type("Move x", "4");
  assert.ok(edits().animations.idle.bones.head_ik);
  await click("Bones");
  await choose("head");
  await tick("IK");
  assert.deepEqual(edits(), {});
});

test("the Parent list keeps its letters and offers only what can work, and a refused drag leaves no trace", async () => {
  await click("Bones");
  await choose("forearm_r");
  assert.deepEqual((await choices("Parent")).sort(), ["head", "leg_l", "leg_r", "tail", "torso", "upper_arm_r"]);
  const tip = [await input("Tip x").inputValue(), await input("Tip y").inputValue()];
  const { matrix, length } = (await state()).bones.find(({ name }) => name === "forearm_r");
  await page.keyboard.down("Control");
  await page.mouse.move(...(await onScreen([0, 1].map((i) => matrix[4 + i] + length * matrix[i]))));
  await page.mouse.down();
  await page.mouse.move(...(await onScreen(matrix.slice(4))), { steps: 2 });
  await page.mouse.up();
  await page.keyboard.up("Control");
  await toast(/Not saved.*no length/);
  await page.showing();
  assert.deepEqual([await input("Tip x").inputValue(), await input("Tip y").inputValue()], tip);
  await choose("tail");
  await input("Parent").focus();
  await page.keyboard.press("h");
  await until(url, ({ edits }) => edits.rigs);
  assert.match(JSON.stringify(edits()), /^{"bones":{"tail":{"parent":"h\w+"}}}$/);
});

test("an animation that the pipeline needs stays, and a key at a loop's end says where it went", async () => {
  await click("Animate");
  await click("walk");
  await page.getByRole("button", { name: "Remove animation" }).click();
  await toast(/Not saved.*unknown animation "walk"/);
  await until(url, ({ edits, build }) => !edits.rigs?.puppet && build.status === "done");
  await click("point");
  await choose("head");
  await press(",");
  await page.getByText("a change here goes to frame 0").waitFor();
  await type("Rotate °", "5");
  await toast("this changed frame 0");
  assert.match(await page.locator(".timeline .facts").textContent(), /^0 /);
  assert.ok(!(await choices("Preset")).includes("fly"));
  await click("Bones");
  await choose("tail");
  await work(() => input("Role").selectOption("wing"));
  await click("Animate");
  await click("fly");
  assert.ok((await choices("Preset")).includes("fly"));
});

test("Space plays after a click on a checkbox, and the gallery has no second tile for the rig", async () => {
  await click("Animate");
  await tick("Loop");
  const looped = await input("Loop").isChecked();
  await page.keyboard.press("Space");
  assert.equal(await input("Loop").isChecked(), looped);
  await page.getByRole("button", { name: "Pause" }).waitFor();
  await click("Layout");
  const { groups } = await call(url, "gallery/list", { effort: 99 });
  assert.ok(!groups.some(({ kind }) => kind === "rig"));
});

test("a picture dropped on a part replaces it in a variant", async () => {
  async function drop(name, point) {
    const [clientX, clientY] = await onScreen(point);
    const dataTransfer = await page.evaluateHandle(
      ([bytes, name]) => {
        const transfer = new globalThis.DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      [[...fs.readFileSync(files.path("parts/tail.png"))], name],
    );
    await page
      .locator(".rig .stage > canvas")
      .evaluate(
        (canvas, event) => canvas.dispatchEvent(new globalThis.DragEvent("drop", { ...event, bubbles: true })),
        { clientX, clientY, dataTransfer },
      );
  }
  await click("Variants");
  await press("Escape");
  await drop("lost.png", [5, 5]);
  await toast("Drop the picture on the part");
  await page.changes(() => drop("mask.png", [60, 20]));
  await page.changes(() => drop("vest.png", [55, 60]));
  assert.deepEqual(edits().variants, {
    mask: { parts: { head: { file: "uploads/mask.png" }, torso: { file: "uploads/vest.png" } } },
  });
});

test("no control and no name is cut off at 720 px", async () => {
  await click("Layout");
  await choose("forearm_r");
  await type("Name", "the_right_forearm_with_its_leather_bracer");
  for (const mode of ["Layout", "Bones", "Animate", "Variants"]) {
    await click(mode);
    const cut = await page.locator(".rig").evaluate((root) =>
      [...root.querySelectorAll("button, select, input, h1, h2, .list span, .list small, .section > small")]
        .filter((it) => {
          const [box, pane] = [it, it.closest(".rig > *")].map((element) => element.getBoundingClientRect());
          const clipped = !it.matches("select, input") && it.scrollWidth > it.clientWidth + 1;
          return box.width && (clipped || box.left < pane.left || box.right > pane.right);
        })
        .map((it) => it.ariaLabel ?? it.textContent),
    );
    assert.deepEqual(cut, [], mode);
  }
});

test("a part that the pose covers is shown as a guess, until it is accepted", async () => {
  files.run("convert", "-size", "10x12", "xc:#e0e020", "parts/neck.png");
  files.write(MAIN, PIPELINE.replace(", layout = layout,", ","));
  await page.getByLabel("Mode").getByText("Layout").click();
  await row("neck").getByText("a guess").click();
  await page.getByText("A guess: the reference hides it").waitFor();
  await choose("head");
  await press("ArrowLeft");
  assert.equal(await row("neck").getAttribute("data-tone"), "guessed");
  await choose("neck");
  await click("Accept");
  assert.equal(await row("neck").getAttribute("data-tone"), "by hand");
  assert.ok(!(await state()).findings.some(({ check }) => check === "guessed"));
});
