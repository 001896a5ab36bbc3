// The inspector in Bones: roles, parents, joints and offsets, and what bends a part.
import { at } from "../../../kit/data.js";
import { section } from "../../../kit/dom.js";
import { choice, numbers, slider, toggle } from "../form.js";
import { addOffset, offsetOf } from "../tools.js";

/** @typedef {import("../form.js").Form} Form */
/** @typedef {import("../types.js").Bone} Bone */
/** @typedef {import("../types.js").Look} Look */
/** @typedef {import("../types.js").Write} Write */

/**
 * Whether a bone can take that parent. It must close no loop, and each IK needs two parts that do not move its target.
 * @type {(state: Look["state"], child: string, parent: string) => boolean}
 */
function canHang({ bones, ik }, child, parent) {
  const parents = new Map(bones.map((bone) => [bone.name, bone.parent]));
  /** @type {(name: string | undefined, top?: string) => boolean} */
  const hangsFrom = (name, top) => name !== undefined && (name === top || hangsFrom(parents.get(name), top));
  if (hangsFrom(parent, child)) return false;
  parents.set(child, parent);
  return ik.every(({ bone, target }) => parents.get(bone) !== bones[0].name && !hangsFrom(target, parents.get(bone)));
}

/** @type {(form: Form, look: Look, first: Bone) => HTMLElement[]} */
function anatomy(form, { state, roles }, first) {
  const { bench } = form;
  const bone = () => bench.bone ?? first;
  const path = (/** @type {string} */ field) => ["bones", first.name, field];
  const parents = state.bones.filter(({ name, kind }) => kind !== "target" && canHang(state, first.name, name));
  const ends = { step: 0.01, min: -10, max: 10 };
  return [
    form.entry(choice("Role", roles), path("role"), () => bone().role),
    form.row(
      choice("Side", [["", first.side ? "as found" : "none"], "left", "right"]),
      () => bench.edit(...path("side")) ?? bone().side ?? "",
      (side) => bench.write(`the side of ${first.label}`, [[path("side"), side || undefined]]),
      path("side"),
    ),
    form.entry(
      choice(
        "Parent",
        parents.map(({ name, label }) => [name, label]),
      ),
      path("parent"),
      () => bone().parent,
    ),
    form.entry(numbers("Joint", ["x", "y"], ends), path("joint"), () => bone().joint),
    form.entry(numbers("Tip", ["x", "y"], ends), path("tip"), () => bone().tip),
  ];
}

/** @type {(form: Form, bone: Bone) => HTMLElement[]} Ticking a box again gives back what the script says. */
function meshing(form, { name, label }) {
  const { bench } = form;
  const scripted = (/** @type {string} */ field) => Boolean(at(bench.look?.scripted, [field, name]));
  const path = ["meshes", name];
  const meshed = () => Boolean(bench.edit(...path) ?? scripted("meshes"));
  /** @param {boolean} on */
  const setMesh = (on) =>
    bench.write(`the mesh of ${label}`, [[path, on === scripted("meshes") ? undefined : on && { wave: false }]]);
  /** @param {boolean} on */
  function setWave(on) {
    const mesh = { ...bench.edit(...path), wave: on };
    if (scripted("meshes") && on === scripted("waves")) delete mesh.wave;
    bench.write(`the wave of ${label}`, [[path, Object.keys(mesh).length ? mesh : undefined]]);
  }
  return [
    form.row(toggle("Mesh"), meshed, setMesh, path),
    form.row(toggle("Wave"), () => meshed() && Boolean(bench.edit(...path, "wave") ?? scripted("waves")), setWave),
  ];
}

/** @type {(form: Form, look: Look, bone: Bone) => HTMLElement[]} */
function reaching(form, { state }, { name, label, parent }) {
  const { bench } = form;
  if (parent === state.bones[0].name) return [];
  const ik = state.ik.find(({ bone }) => bone === name);
  const scripted = () => bench.look?.scripted.ik ?? {};
  /** The IKs of this bone, those of the script that are switched off included. */
  const own = () =>
    Object.keys({ ...scripted(), ...bench.edit("ik") }).filter(
      (it) => (bench.edit("ik", it, "bone") ?? at(scripted(), [it])) === name,
    );
  const active = () => own().filter((it) => bench.edit("ik", it) !== false);
  /** @returns {Write} */
  function adding() {
    let free = `${name}_ik`;
    while (state.parts.some((part) => [part.name, part.label].includes(free)) || at(scripted(), [free])) free += "_";
    return own().length ? [["ik", own()[0]], undefined] : [["ik", free], { bone: name }];
  }
  /** @type {(it: string) => Write[]} The script's is only switched off. Any other takes its target's keys along. */
  const removing = (it) => [
    bench.removal("ik", it),
    ...Object.keys((!at(scripted(), [it]) && bench.edit("animations")) || {}).map(
      (animation) => /** @type {Write} */ ([["animations", animation, "bones", it], undefined]),
    ),
  ];
  return [
    form.row(
      toggle("IK"),
      () => active().length > 0,
      (on) => bench.write(`the IK of ${label}`, on ? [adding()] : active().flatMap(removing)),
    ),
    form.note(() => (own().length > active().length ? "Tick it to get the script's IK back, with its keys." : "")),
    ...(ik ? constraint(form, ik.name) : []),
  ];
}

/** @type {(form: Form, name: string) => HTMLElement[]} */
function constraint(form, name) {
  const ik = () => form.bench.look?.state.ik.find((it) => it.name === name);
  return [
    form.entry(slider("Mix", 1, 0, 1), ["ik", name, "mix"], () => ik()?.mix),
    form.entry(choice("Bend", ["clockwise", "counterclockwise"]), ["ik", name, "bend"], () => ik()?.bend),
  ];
}

/** @type {(form: Form, look: Look) => (HTMLElement | undefined)[]} */
export function bonesPanel(form, look) {
  const { bench } = form;
  const { bone } = bench;
  const root = () => bench.look?.state.bones[0] ?? look.state.bones[0];
  const offset = (/** @type {string} */ field) => ["bones", bench.chosen, "offset", field];
  const origin = () => [root().matrix[4] - (root().offset?.x ?? 0), root().matrix[5] - (root().offset?.y ?? 0)];
  const whole = section(
    look.state.name,
    look.origin,
    form.entry(choice("Facing", ["left", "right"]), ["facing"], () => bench.look?.state.facing),
    form.entry(numbers("Origin", ["x", "y"]), ["origin"], origin),
  );
  if (!bone) return [whole];
  if (bone.kind === "target")
    return [section(bone.label, "The target of an IK", ...constraint(form, bone.name)), whole];
  const isPart = bone.kind === "part";
  return [
    isPart ? section(bone.label, "Joint and tip are fractions of its image", ...anatomy(form, look, bone)) : undefined,
    section(
      "Offset",
      "Moves it and all that hangs from it",
      form.row(
        numbers("Move", ["x", "y"]),
        () => [offsetOf(bench, "x"), offsetOf(bench, "y")],
        ([x, y], gesture) =>
          addOffset(bench, "translate", [x - offsetOf(bench, "x"), y - offsetOf(bench, "y")], gesture),
        offset("").slice(0, -1),
      ),
      form.row(
        numbers("Rotate", ["°"]),
        () => [offsetOf(bench, "rotation")],
        ([angle], gesture) => addOffset(bench, "rotate", [angle - offsetOf(bench, "rotation")], gesture),
        offset("rotation"),
      ),
    ),
    isPart ? section("Bending", undefined, ...meshing(form, bone), ...reaching(form, look, bone)) : undefined,
    whole,
  ];
}
