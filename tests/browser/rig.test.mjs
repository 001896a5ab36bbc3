// Rigs in the official Spine and DragonBones runtimes, and their preview in Chromium.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, launch, scratch } from "./support/page.mjs";
import { loadDragonBones, loadSpine } from "./support/runtimes.mjs";

const ODD = "</script><b>{{data}} 走";
const PIPELINE = `
local gmm, puppet = require("gmm"), require("puppet")
local function write(name, mirrored, options, change)
  options.name, options.parts, options.layout = name, puppet({ mirrored = mirrored, extra = {{ "cape", 40, 80, 44, 90 }} })
  local placed = options.layout.parts
  placed.head.rotation, placed.head.scale, placed.forearm_r.rotation, placed.forearm_r.cx = 17, 1.3, -25, placed.forearm_r.cx + 8
  placed.hand_l.mirrored, placed.hand_l.rotation, placed.cape.rotation, placed.cape.scale = not mirrored, 140, 8, 0.9
  local rig = gmm.rig(options)
  local poses = {}
  for _, animation in ipairs(rig:state().animations) do
    for half = 0, math.floor(animation.duration * 60 + 0.5) - 1 do
      if animation.name:find("^keyed") or half % 5 == 0 then
        poses[#poses + 1] = { animation = animation.name, time = half / 60 + 1e-5, pose = rig:pose(animation.name, half / 60 + 1e-5) }
      end
    end
  end
  gmm.output(name, rig)
  options.name, options.spine = name .. "_newer", "4.3"
  gmm.output(name .. "/spine-4.3/" .. name, gmm.rig(options):spine())
  gmm.output(name .. "/truth.json", gmm.json.encode({ state = rig:state(), setup = rig:pose(), poses = poses }))
  return rig
end
write("plain", false, {})
write("partial", false, { ik = { hold = { bone = "forearm_r", target = "head", mix = 0.6 } } })
local function keys(a, b)
  return { { time = 0, curve = "strike" }, a, b }
end
for _, side in ipairs({ "right", "left" }) do
  write(side, side == "left", {
    pack = { max_size = 128 },
    names = { torso = "胸" },
    hidden = { hand_r = true },
    bones = { torso = { offset = { x = 3, y = -2, rotation = 9 } }, root = { offset = { x = 4, rotation = 2 } } },
    ik = { step = { bone = "shin_l" }, reach = { bone = "forearm_r" }, hold = { bone = "forearm_l", target = "head", bend = "clockwise" } },
    meshes = { cape = { wave = true, grid = { 3, 4 } }, thigh_r = true },
    variants = { red = { parts = { ["*"] = { recolor = { hue = 90 } }, head = { image = gmm.image.new(124, 128, "#f00") } } } },
    animations = {
      [ [[${ODD}]] ] = { duration = 0.5 },
      keyed_even = { duration = 1, loop = false, bones = {
        head = { rotate = { { time = 0.1, angle = 5 }, { time = 0.5, angle = 400, curve = "stepped" }, { time = 0.8, angle = -30 } } },
        torso = { translate = { { time = 0 }, { time = 0.6, x = 9, y = -14 } } },
        cape = { scale = { { time = 0 }, { time = 0.6, x = 1.4, y = 0.7 } } },
        step = { translate = { { time = 0 }, { time = 0.5, x = 30, y = -50 }, { time = 1, x = 90, y = 40 } } },
      } },
      keyed_skewed = { duration = 0.5, bones = {
        torso = { scale = { { time = 0 }, { time = 0.2, x = 1.3, y = 0.7 } } },
        thigh_l = { scale = { { time = 0 }, { time = 0.3, x = 1.2, y = 0.8 } } },
        step = { translate = { { time = 0, y = -8 }, { time = 0.3, x = 20, y = -30 } } },
      } },
      keyed_eased = { duration = 0.8, bones = {
        foot_r = { translate = keys({ time = 0.4, x = 100, y = -100, curve = "smooth" }) },
        hand_l = { rotate = keys({ time = 0.4, angle = 100, curve = "out" }) },
      } },
    },
  })
end`;

const folder = scratch();
fs.writeFileSync(path.join(folder, "rigs.lua"), PIPELINE);
fs.copyFileSync("tests/support/puppet.lua", path.join(folder, "puppet.lua"));
build(path.join(folder, "rigs.lua"), path.join(folder, "out"));
const read = (name) => JSON.parse(fs.readFileSync(path.join(folder, "out", name), "utf8"));

const apply = (m, [x, y]) => [m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5]];
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

// How far a runtime's pose is from gmm's, over bones' ends, images' corners and meshes' vertices.
function gap(state, mine, theirs, skin = "default") {
  const label = (name) => state.bones.find((bone) => bone.name === name).label;
  assert.deepEqual(
    theirs.slots.map(({ name }) => name),
    state.slots.map(({ bone }) => label(bone)),
  );
  const gaps = state.bones.flatMap(({ name, length }) =>
    [0, length].map((x) => distance(apply(mine.bones[name], [x, 0]), apply(theirs.bones[label(name)], [x, 0]))),
  );
  state.slots.forEach(({ bone, textures, mesh }, i) => {
    const texture = textures[skin] ?? textures.default;
    assert.equal(theirs.slots[i].region, texture.region);
    theirs.slots[i].points.forEach(({ u, v, x, y }, j) => {
      if (mesh) gaps.push(distance([u, v], [mesh.uvs[2 * j] * texture.width, mesh.uvs[2 * j + 1] * texture.height]));
      const expected = mesh ? mine.meshes[bone].slice(2 * j) : apply(mine.bones[bone], apply(texture.matrix, [u, v]));
      gaps.push(distance([x, y], expected));
    });
  });
  return Math.max(...gaps);
}

test("Spine's version is 4.2 unless another is asked for", () => {
  const version = (format) => loadSpine(path.join(folder, "out/plain", format, "plain"), [0, 0]).version;
  assert.deepEqual(["spine", "spine-4.3"].map(version), ["4.2.0", "4.3.0"]);
});

for (const [format, load] of Object.entries({
  spine: loadSpine,
  "spine-4.3": loadSpine,
  dragonbones: loadDragonBones,
})) {
  const open = (name) => load(path.join(folder, "out", name, format, name), [100, 300]);

  test(`${format}: the setup pose is the layout`, (t) => {
    const { parts } = read("plain/layout.json");
    const sizes = Object.fromEntries(read("plain/truth.json").state.parts.map((part) => [part.name, part]));
    const { slots } = open("plain").pose();
    assert.deepEqual(
      slots.map(({ name }) => parts[name].z),
      [...Array(16).keys()],
    );
    const gaps = slots.flatMap(({ name, points }) => {
      const { cx, cy, scale, rotation, mirrored } = parts[name];
      const [cos, sin] = [Math.cos, Math.sin].map((f) => scale * f((rotation * Math.PI) / 180));
      return points.map(({ u, v, x, y }) => {
        const fromMiddle = [(u - sizes[name].width / 2) * (mirrored ? -1 : 1), v - sizes[name].height / 2];
        return distance([x, y], apply([cos, sin, -sin, cos, cx, cy], fromMiddle));
      });
    });
    t.diagnostic(`largest gap ${Math.max(...gaps)} px`);
    assert.ok(Math.max(...gaps) < 0.02, `${Math.max(...gaps)} px`);
  });

  for (const name of ["plain", "right", "left", "partial"]) {
    test(`${format}: poses, IK, meshes and skins agree with gmm (${name})`, (t) => {
      const { state, setup, poses } = read(`${name}/truth.json`);
      const runtime = open(name);
      const worst = {};
      // A skewed IK, and in DragonBones a partial one, is keys on whole frames, thinned to within 0.04 degrees.
      const baked = (animation) => animation === "keyed_skewed" || (format === "dragonbones" && name === "partial");
      for (const skin of state.skins) {
        worst.setup = Math.max(worst.setup ?? 0, gap(state, setup, runtime.pose(null, 0, skin), skin));
        for (const { animation, time, pose } of poses) {
          if (baked(animation) && Math.round(time * 60) % 2) continue;
          worst[animation] = Math.max(
            worst[animation] ?? 0,
            gap(state, pose, runtime.pose(animation, time, skin), skin),
          );
        }
      }
      t.diagnostic(JSON.stringify(worst));
      for (const [animation, pixels] of Object.entries(worst)) {
        // The eased keys move 141 px, and the runtimes follow a curve to within 0.8% of its change.
        assert.ok(
          pixels < (animation === "keyed_eased" ? 0.008 * 141.5 : baked(animation) ? 0.15 : 0.02),
          `${animation}: ${pixels} px`,
        );
      }
      for (const { name, duration } of state.animations)
        assert.ok(Math.abs(runtime.duration(name) - duration) < 1e-4, name);
    });
  }
}

test("the preview plays what gmm evaluated, with bones, a grid, skins and a timeline", async () => {
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: { width: 900, height: 500 } });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("request", (request) => /^(data|file):/.test(request.url()) || errors.push(request.url()));
    await page.goto(pathToFileURL(path.join(folder, "out/right/preview.html")).href);
    await page.waitForSelector("body[data-state=ready]");
    assert.ok((await page.locator("nav button").allTextContents()).includes(ODD));
    await page.waitForFunction(() => document.querySelector("#time").value > 0);
    // How many pixels of a canvas are painted, how many are pure red, and the top row of paint.
    const look = (id) =>
      page.evaluate((id) => {
        const canvas = document.getElementById(id);
        const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        context.drawImage(canvas, 0, 0);
        const pixels = new Uint32Array(context.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
        const count = (test) => pixels.filter(test).length;
        return {
          painted: count(Boolean),
          red: count((p) => p === 0xff0000ff),
          top: pixels.findIndex(Boolean) / canvas.width,
        };
      }, id);
    await page.click("nav button:text-is('jump')");
    await page.fill("#time", "0");
    const standing = await look("parts");
    await page.fill("#time", "15");
    assert.equal(await page.textContent("#clock"), "0.50 s · 15 / 30");
    assert.ok(standing.painted > 5000 && (await look("parts")).top < standing.top - 30);
    await page.selectOption("#skin", "red");
    assert.ok(standing.red === 0 && (await look("parts")).red > 1000);
    assert.equal((await look("over")).painted, 0);
    await page.check("#bones");
    assert.ok((await look("over")).painted > 500 && (await look("under")).painted > 500);
    await page.uncheck("#grid");
    assert.equal((await look("under")).painted, 0);
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.inputValue("#time"), "16");
    assert.ok((await page.locator("#sheet i").count()) > 50);

    // Space is the page's after a click, and a control's after Tab.
    await page.click("nav button:text-is('keyed_even')");
    await page.selectOption("#speed", "0.5");
    await page.click("#meshes");
    await page.keyboard.press("Space");
    assert.deepEqual([await page.textContent("#play"), await page.isChecked("#meshes")], ["Pause", true]);
    await page.waitForSelector("#play:text-is('Play')");
    assert.equal(await page.inputValue("#time"), "30");
    await page.click("nav button:text-is('walk')");
    assert.equal(await page.textContent("#play"), "Pause");
    await page.click("#meshes");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Space");
    assert.deepEqual([await page.textContent("#play"), await page.isChecked("#grid")], ["Pause", true]);

    await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
    await page.reload();
    assert.match(await page.innerText("[role=alert]"), /needs WebGL 2/);
    assert.deepEqual(errors, []);
  } finally {
    await browser.close();
  }
});
