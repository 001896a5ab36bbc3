// studio.mjs EDITED CHANGED COMMAND...: starts a studio and asks what its page would. Prints the seconds to the first
// picture, and from copying CHANGED over EDITED to the new one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { call, until } from "../../browser/support/studio.mjs";

const [edited, changed, program, ...args] = process.argv.slice(2);

async function ask(name, request) {
  const reply = await call(url, `gallery/${name}`, request);
  if (reply.status !== 200 || reply.failure) throw new Error(reply.message ?? reply.failure);
  return reply;
}

// A scene, where there is one, since its sprites would not show the edit.
async function firstTile() {
  for (let effort = 0; ; effort = Math.ceil(effort * 1.25) + 1) {
    const { groups, more } = await ask("list", { effort });
    const own = (kind) => groups.find((group) => group.kind === kind);
    const group =
      own("scene") ?? groups.find(({ clips }) => clips) ?? (!more && (own("key") ?? own("rig") ?? own("output")));
    if (group) return { kind: group.kind, name: group.names?.[0] ?? group.title, clip: group.clips?.[0] };
  }
}

await fetch("data:,"); // loads node's client before the clock starts
let started = performance.now();
const lap = () => ((performance.now() - started) / 1000).toFixed(3).padStart(6);
const studio = spawn(program, args, { stdio: ["ignore", "pipe", "ignore"] });
process.on("exit", () => studio.kill());
const url = String(await once(studio.stdout, "data")).trim();

const cells = [];
const tile = await firstTile();
const shown = (await ask("look", tile)).count > 0;
if (shown) cells.push(lap());
if (shown && fs.existsSync(changed)) {
  const { run } = await call(url, "state");
  fs.copyFileSync(changed, ".saving");
  started = performance.now();
  fs.renameSync(".saving", edited);
  await until(url, (state) => state.run > run);
  await ask("look", tile);
  cells.push(lap());
}
process.stdout.write(` | ${cells.join(" ").padEnd(17)}`);
studio.kill();
await once(studio, "close");
