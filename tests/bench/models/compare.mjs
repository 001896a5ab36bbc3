// node compare.mjs [--gmm PROGRAM] [--only PATTERN] FOLDER: holds gmm to three.js on every model under the folder.
// It writes pictures/ and references/ in the working directory. Without --gmm it only makes the references.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { PNG } from "pngjs";
import { scratch } from "../../browser/support/page.mjs";
import { References } from "./references.mjs";
import { compare, pool } from "./score.mjs";

const LEAST_OVERLAP = 0.98;
const MOST_ERROR = 3;

const { values: options, positionals } = parseArgs({
  options: { gmm: { type: "string" }, only: { type: "string", default: "" } },
  allowPositionals: true,
});
const folder = path.resolve(positionals[0]);
const project = scratch();
const out = path.join(project, "out");
fs.copyFileSync(new URL("bake.lua", import.meta.url), path.join(project, "bake.lua"));

function lua(value) {
  if (typeof value === "string") return `"${[...Buffer.from(value)].map((byte) => `\\${byte}`).join("")}"`;
  if (typeof value !== "object") return String(value ?? "nil");
  const field = ([key, item]) => (Array.isArray(value) ? lua(item) : `${key} = ${lua(item)}`);
  return `{ ${Object.entries(value).map(field).join(", ")} }`;
}

// Returns gmm's error, if it has one. A second run is told which materials the first left out.
function bake(file, reference, left_out = []) {
  const shots = reference.shots.map((shot) => ({ ...shot, png: undefined }));
  fs.writeFileSync(path.join(project, "job.lua"), `return ${lua({ ...reference, file, shots, left_out })}`);
  fs.rmSync(out, { recursive: true, force: true });
  const line = ["build", path.join(project, "bake.lua"), "-o", out, "--no-cache", "--allow-read", folder];
  const { status, signal, error, stderr } = spawnSync(options.gmm, line, { encoding: "utf8", timeout: 300_000 });
  if (error || signal) return String(error ?? signal);
  const clear = [...stderr.matchAll(/the material "(.*)" is more clear than not/g)].map((found) => found[1]);
  if (clear.length && !left_out.length) return bake(file, reference, clear);
  if (status) return (stderr.match(/^gmm: .*$/m)?.[0] ?? stderr.trim()).replaceAll(`${folder}/`, "");
}

function judge(name, reference) {
  if (reference.failure) return { verdict: "no reference", text: reference.failure };
  if (!options.gmm) return { verdict: "drawn", text: "" };
  const picture = path.join("pictures", `${name.replaceAll(path.sep, "--")}.png`);
  fs.rmSync(picture, { force: true });
  const refusal = bake(path.join(folder, name), reference);
  if (refusal) return { verdict: reference.shots.length ? "refused" : "empty", text: refusal };
  if (!reference.shots.length) return { verdict: "miss", text: "three.js finds no triangles" };
  const pivots = JSON.parse(fs.readFileSync(path.join(out, "pivots.json"), "utf8"));
  const { counts, sheet } = compare(
    reference.shots.map(({ png }, i) => ({
      reference: PNG.sync.read(Buffer.from(png, "base64")),
      sprite: PNG.sync.read(fs.readFileSync(path.join(out, `${i + 1}.png`))),
      pivot: pivots[i],
    })),
  );
  fs.writeFileSync(picture, sheet);
  const poses = [...new Set(reference.shots.map(({ phase }) => phase))].map((phase) => ({
    pose: phase ? "clip" : "rest",
    ...pool(counts.filter((_, i) => reference.shots[i].phase === phase)),
  }));
  const figures = ({ pose, overlap, error }) => `${pose} ${overlap.toFixed(4)} ${error.toFixed(2).padStart(6)}`;
  const held = poses.every(({ overlap, error }) => overlap >= LEAST_OVERLAP && error < MOST_ERROR);
  return { verdict: held ? "ok" : "miss", text: poses.map(figures).join("  ") };
}

const row = ({ verdict, text, name }) => `${verdict.padEnd(12)} ${text.padEnd(38)} ${name}`;

function summarize(results) {
  console.log("\nNot held to three.js:");
  for (const result of results.filter(({ verdict }) => verdict !== "ok")) {
    console.log(row(result));
    for (const note of result.notes.slice(0, 3)) console.log(`${" ".repeat(13)}three.js: ${note.slice(0, 120)}`);
  }
  console.log(`\nOverlap at least ${LEAST_OVERLAP} and mean error under ${MOST_ERROR}, at rest and in the clip:`);
  for (const [label, pattern] of Object.entries({ glTF: /\.gl(b|tf)$/i, FBX: /\.fbx$/i, all: /./ })) {
    const some = results.filter(({ name }) => pattern.test(name));
    const count = (wanted) => `${some.filter(({ verdict }) => verdict === wanted).length} ${wanted}`;
    console.log(
      `${label}: of ${some.length}, ${["ok", "miss", "refused", "empty", "no reference"].map(count).join(", ")}`,
    );
  }
  console.log("An empty file has no triangles for three.js, and gmm refuses it.");
  console.log(`Pictures are in ${path.resolve("pictures")}. Red is only gmm's, and blue only three.js's.`);
}

const names = fs
  .readdirSync(folder, { recursive: true })
  .filter((name) => /\.(glb|gltf|fbx)$/i.test(name) && new RegExp(options.only, "i").test(name))
  .sort();
const references = new References("references");
const results = [];
fs.mkdirSync("pictures", { recursive: true });
try {
  for (const name of names) {
    const reference = await references.of(path.join(folder, name));
    results.push({ name, notes: reference.notes, ...judge(name, reference) });
    console.log(row(results.at(-1)));
  }
} finally {
  await references.close();
}
if (options.gmm) summarize(results);
