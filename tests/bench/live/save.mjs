// From saving a file to the browser's frame that shows the new picture, on the full homestead.
import fs from "node:fs";
import { launch } from "../../browser/support/page.mjs";
import { openStudio, until } from "../../browser/support/studio.mjs";
import { homestead, printTimes } from "./common.mjs";

const files = homestead();
const [browser, { url, child }] = await Promise.all([launch(), files.studio("pipelines/homestead.lua")]);
const page = await openStudio(browser, url);
await until(url, ({ build }) => build.status === "done");

const cpu = () => parseInt(fs.readFileSync(`/proc/${child.pid}/task/${child.pid}/schedstat`, "utf8")) / 1e6;

// The pauses differ, so that saves land on an idle studio and in the middle of its other work.
async function time(label, place, runs, act) {
  if (place) await page.changes(() => page.goto(`${url}#gallery?${place}`));
  const [times, costs] = [[], []];
  for (let run = 1; run <= runs; run++) {
    await page.waitForTimeout([200, 500, 900, 1400, 2500][run % 5]);
    await page.evaluate(() => {
      const stage = document.querySelector(".stage > canvas");
      const before = stage.dataset.hash;
      globalThis.shown = new Promise((resolve) => {
        const check = () => stage.dataset.hash !== before && requestAnimationFrame(() => resolve(Date.now()));
        new MutationObserver(check).observe(stage, { attributes: true });
      });
    });
    const [started, used] = [Date.now(), cpu()];
    await act(run);
    times.push((await page.evaluate(() => globalThis.shown)) - started);
    costs.push(cpu() - used);
  }
  printTimes(label, times);
  printTimes("  CPU time of the thread that answers", costs);
}

const barrel = files.read("models/props/barrel.lua");
const save = (height) => files.write("models/props/barrel.lua", barrel.replace("0.8", height));
const BARREL = "kind=output&name=atlas/outdoor&clip=barrel";
await time("A saved model to its sprite", BARREL, 15, (run) => save(0.8 + run / 25));
await time("A slider to its sprite", undefined, 10, (run) =>
  page.evaluate(
    (value) => {
      Object.assign(document.querySelector("[aria-label=hoops]"), { value }).dispatchEvent(new Event("input"));
    },
    1 + (run % 2),
  ),
);
await time("A saved model to the lit farm", "kind=scene&name=farm", 5, (run) => save(0.4 + run / 5));
await browser.close();
await files.remove();
