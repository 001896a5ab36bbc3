// What homestead.html must show, measured on its pixels. Each check must hold, and must fail once its fault is put in.
/* global viewer, patch, named, rebuilt, house, relight */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import {
  build,
  changed,
  differences,
  eachPixel,
  launch,
  mean,
  meanDifference,
  open,
  readRaw,
  scratch,
} from "./support/page.mjs";

const SHOTS = [
  { scene: "farm", time: 0.3, seconds: 5 },
  { scene: "farm", time: 0.94 },
  { scene: "farm", time: 0.58, weather: "rain", seconds: 11 },
  { scene: "ground_floor", time: 0.34 },
  { scene: "ground_floor", time: 0.94, seconds: 3 },
  { scene: "loft", time: 0.68, weather: "fog" },
  { scene: "chapel", time: 0.33 },
];
const FRAMES = `
for i, shot in ipairs(gmm.json.decode([=[${JSON.stringify(SHOTS)}]=])) do
  local scene = scenes()[shot.scene]
  shot.scene, shot.width, shot.height = nil, 480, 270
  gmm.output(i .. ".rgba", function() return gmm.light.render(scene, shot):pixels() end)
end
`;

const project = scratch();
const out = (name) => path.join(project, "out", name);
let browser, page, stained;

// Runs in the page. Whatever is patched is put back by restore.
function addHelpers() {
  const undo = [];
  globalThis.patch = (holder, changes) => {
    undo.push([holder, Object.fromEntries(Object.keys(changes).map((key) => [key, holder[key]]))]);
    Object.assign(holder, changes);
  };
  globalThis.restore = (keep) => {
    while (undo.length > keep) Object.assign(...undo.pop());
  };
  globalThis.patches = () => undo.length;
  globalThis.named = (name) => viewer.world.scenes.find((scene) => scene.name === name);
  // A renderer keeps a scene's shadows, so another volume needs another scene.
  globalThis.rebuilt = (name, change) => {
    const scene = named(name);
    const twin = { ...scene, lights: [], volume: { ...scene.volume, ...change(scene.volume) } };
    patch(viewer.world.scenes, { [viewer.world.scenes.indexOf(scene)]: twin });
  };
  // Changes the curves of every day and weather, where change(name, curve) gives another.
  globalThis.relight = (change) => {
    for (const curves of viewer.world.constants.days.flatMap(({ weathers }) => Object.values(weathers))) {
      for (const [name, curve] of Object.entries(curves)) patch(curves, { [name]: change(name, curve) ?? curve });
    }
  };
  globalThis.house = named("farm").pieces.find((piece) => piece.look.startsWith("farmhouse"));
}

async function patched(change, measure, argument) {
  const keep = await page.evaluate(() => globalThis.patches());
  await page.evaluate(change, argument);
  const value = await measure();
  await page.evaluate((keep) => globalThis.restore(keep), keep);
  return value;
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const lumas = (picture) => eachPixel(picture, (r, g, b) => 0.299 * r + 0.587 * g + 0.114 * b);
const room = (options) => page.render({ scene: "ground_floor", ...options });
const sunlit = async (time) => lumas(await room({ time, term: "sun", cutaway: "hide" })).map((luma) => luma > 90);
const between = async (scene, a, b) =>
  mean(changed(await page.render({ scene, time: a }), await page.render({ scene, time: b })));

// The pixels of a frame that show the points.
const indicesOf = ({ view }, points) =>
  page.evaluate(
    async ([view, points]) => {
      const { project } = await import("gmm/gmm.js");
      return points.map((point) => project(view, point)).map(([x, y]) => y * view.width + x);
    },
    [view, points],
  );

async function visit(name) {
  await page.evaluate((name) => {
    viewer.enter(name);
    viewer.set({ time: 0.4 });
  }, name);
  return page.look();
}

// The pixels that walkers cover, at the page's own clock.
async function walkerPixels() {
  const shot = {
    scene: "farm",
    layer: "height",
    width: 640,
    height: 360,
    seconds: await page.evaluate(() => viewer.seconds),
  };
  const empty = await patched(
    () => patch(named("farm"), { walkers: [] }),
    () => page.render(shot),
  );
  return differences(await page.render(shot), empty).map(Boolean);
}

// The least that any door changes the albedo by, when the visitor walks to it from their scene's start.
async function leastSwap() {
  const swaps = [];
  await page.evaluate(() => patch(viewer.settings, { layer: "albedo" }));
  for (const [from, to, at] of await page.evaluate(() =>
    viewer.world.scenes.flatMap((scene) => scene.doors.map((door) => [scene.name, door.to, door.at])),
  )) {
    const first = await visit(from);
    await page.evaluate((at) => {
      // A visitor may start on the door, and must then step off it.
      viewer.visitor.goTo(viewer.scene.look_at);
      globalThis.advance(20);
      viewer.visitor.goTo(at);
      globalThis.advance(40);
    }, at);
    const there = (await page.evaluate(() => viewer.scene.name)) === to;
    swaps.push(there ? mean(changed(await page.look(), first)) : 0);
  }
  return Math.min(...swaps);
}

// How many of the kinds of glass have their colour on 20 pixels of the chapel's floor.
async function tintsOnFloor() {
  const shot = { scene: "chapel", cutaway: "hide", width: 480, height: 320, time: 0.33 };
  const heights = await page.render({ ...shot, layer: "height" });
  const sun = await page.evaluate(async () => {
    const { momentAt } = await import("gmm/moment.js");
    return momentAt(viewer.world.constants, named("chapel"), { time: 0.33, weather: "clear" }).sun;
  });
  const passed = eachPixel(await page.render({ ...shot, term: "sun" }), (r, g, b, i) =>
    heights.data[4 * i] < 60 && Math.max(r, g, b) > 100
      ? [r, g, b].map((v, c) => (v / 255) ** 2 / (1 - 0.72 * (v / 255) ** 2) / sun[c])
      : undefined,
  ).filter(Boolean);
  const alike = (a, b) => [0, 1, 2].every((c) => Math.abs(a[c] / Math.max(...a) - b[c] / Math.max(...b)) < 0.04);
  return stained.filter((glass) => passed.filter((light) => alike(light, glass)).length >= 20).length;
}

// How many of the room's windows, or lamps, light it when each is the only one.
async function lightsSeen(time, term) {
  let seen = 0;
  for (const [i, { at, facing }] of (await page.evaluate(() => named("ground_floor").lights)).entries()) {
    if (Boolean(facing) !== (term === "fill")) continue;
    const alone = (i) => named("ground_floor").lights.forEach((light, j) => j === i || patch(light, { intensity: 0 }));
    const picture = await patched(alone, () => room({ time, term, center: at, width: 48, height: 96 }), i);
    seen += lumas(picture).some((luma) => luma > 24);
  }
  return seen;
}

// What the cutaway changes when the only villager is so far from the farmhouse toward the camera.
async function cutAway(toward) {
  const shot = await page.evaluate((toward) => {
    patch(named("farm"), { walkers: [] });
    const corner = toward > 0 ? house.cutaway.max : house.cutaway.min;
    const actor = { x: corner[0] + toward, y: corner[1] + toward, look: named("farm").player.idle[0] };
    return { scene: "farm", center: house.at, actors: [actor] };
  }, toward);
  return differences(await page.render(shot), await page.render({ ...shot, cutaway: "off" }));
}

// The pixels that change in half a second round the first animated piece or tile with such a name.
async function animated(scene, pattern) {
  const center = await page.evaluate(
    ([name, pattern]) => {
      const { pieces, ground, size } = named(name);
      patch(named(name), { walkers: [] });
      const tile = ground.tiles.findIndex((tile) => ground.looks[tile - 1]?.match(pattern));
      return pieces.find((piece) => piece.look.match(pattern))?.at ?? [tile % size[0], Math.floor(tile / size[0])];
    },
    [scene, pattern],
  );
  const shot = { scene, center, layer: "albedo", width: 96, height: 96 };
  return sum(changed(await page.render(shot), await page.render({ ...shot, seconds: 0.5 })));
}

// The light is all day as it is at noon.
const stillDay = () =>
  relight((_, curve) => {
    const [, ...parts] = curve.findLast(([start]) => start <= 0.5);
    return [[0, ...parts.map((part) => part[0] ?? part)]];
  });
const stillSprites = () =>
  viewer.world.scenes.forEach(({ looks }) => Object.values(looks).forEach((look) => patch(look, { fps: 0 })));
const darkRoom = () => named("ground_floor").lights.forEach((light) => patch(light, { intensity: 0 }));
const brickedUp = () =>
  rebuilt("ground_floor", ({ boxes }) => ({ boxes: boxes.map((box) => [...box.slice(0, 6), 255]) }));

const CHECKS = {
  "the picture is not blank": {
    measure: async () => mean(eachPixel(await visit("farm"), (r, g, b) => r + g + b > 24)),
    holds: (share) => share > 0.85,
    fault: () =>
      relight((name, curve) => (name === "to_sun" || name === "sun_texels" ? curve : [curve[0].map(() => 0)])),
  },
  "it is well exposed": {
    measure: async () => mean(eachPixel(await visit("farm"), (r, g, b) => (r + g + b) / 765)),
    holds: (level) => level > 0.1 && level < 0.85,
    fault: () => relight((name) => (["sky", "ground"].includes(name) ? [[0, 500, 500, 500]] : undefined)),
  },
  "it has many colours": {
    measure: async () =>
      new Set(
        eachPixel(await visit("farm"), (r, g, b) => `${r >> 3} ${g >> 3} ${b >> 3}`).filter((_, i) => i % 100 === 0),
      ).size,
    holds: (count) => count > 40,
    fault: () => relight((name) => (name === "saturation" ? [[0, 0]] : undefined)),
  },
  "villagers move in 0.9 s": {
    async measure() {
      const first = await walkerPixels();
      await page.advance(0.9);
      return sum((await walkerPixels()).map((covered, i) => covered !== first[i]));
    },
    holds: (pixels) => pixels > 100,
    fault: () => patch(viewer.settings, { playing: false }),
  },
  "the night key brings the night": {
    async measure() {
      const day = await visit("farm");
      await page.keyboard.press("n");
      return [await page.evaluate(() => viewer.settings.time), mean(lumas(await page.look())) / mean(lumas(day))];
    },
    holds: ([time, brightness]) => Math.abs(time - 0.94) <= 0.02 && brightness < 0.8,
    fault: stillDay,
  },
  "dragging pans": {
    async measure() {
      const [first, from] = [await visit("farm"), await page.evaluate(() => viewer.center)];
      await page.mouse.move(160, 90);
      await page.mouse.down();
      await page.mouse.move(190, 90);
      await page.mouse.up();
      const to = await page.evaluate(() => viewer.center);
      return [Math.hypot(to[0] - from[0], to[1] - from[1]), mean(changed(await page.look(), first))];
    },
    holds: ([tiles, share]) => tiles > 0.2 && share > 0.15,
    fault: () => patch(viewer.canvas, { onpointermove: null }),
  },
  "the farm changes from morning to evening": {
    measure: () => between("farm", 0.3, 0.7),
    holds: (share) => share > 0.15,
    fault: stillDay,
  },
  "there is an interior to see": {
    measure: async () => mean(eachPixel(await room({ layer: "albedo" }), (r, g, b) => r + g + b > 24)),
    holds: (share) => share > 0.85,
    fault: () => patch(named("ground_floor"), { pieces: [], ground: { looks: [], tiles: [] } }),
  },
  "walking to each door swaps the map": {
    measure: leastSwap,
    holds: (share) => share > 0.5,
    fault: () =>
      patch(named("farm"), {
        obstacles: [
          [0, house.at[1] + 4, 99, house.at[1] + 5, 0, 2],
          [house.at[0] + 3, 0, house.at[0] + 4, 99, 0, 2],
        ],
      }),
  },
  "each storey opens": {
    async measure() {
      const pictures = [await visit("ground_floor")];
      for (const key of ["PageUp", "PageDown"]) {
        await page.keyboard.press(key);
        pictures.push(await page.look());
      }
      return Math.min(...[1, 2].map((i) => mean(changed(pictures[i], pictures[i - 1]))));
    },
    holds: (share) => share > 0.3,
    fault: () => patch(named("loft"), { building: "another" }),
  },
  "the chapel shows over 99 tiles": {
    async measure() {
      const { size, frame } = await page.evaluate(() => named("chapel"));
      const shot = { scene: "chapel", layer: "normal", width: frame[0], height: frame[1] };
      const floor = await patched(
        () => patch(named("chapel"), { pieces: [], walkers: [] }),
        () => page.render(shot),
      );
      const middles = Array.from({ length: size[0] * size[1] }, (_, i) => [
        (i % size[0]) + 0.5,
        Math.floor(i / size[0]) + 0.5,
      ]);
      return (await indicesOf(floor, middles)).filter((i) => floor.data[4 * i + 2] > 200).length;
    },
    holds: (tiles) => tiles > 99,
    fault: () => patch(named("chapel").ground, { tiles: named("chapel").ground.tiles.slice(0, 99) }),
  },
  "five tints lie on its floor": {
    measure: tintsOnFloor,
    holds: (count) => count >= 5,
    fault: () => rebuilt("chapel", ({ glass }) => ({ glass: glass.map(() => [0.9, 0.9, 0.9]) })),
  },
  "the sun gets in at dawn and in the evening": {
    measure: async () => [sum(await sunlit(0.27)), sum(await sunlit(0.72))],
    holds: (counts) => counts.every((count) => count > 40),
    fault: brickedUp,
  },
  "the room changes between them": {
    measure: () => between("ground_floor", 0.27, 0.72),
    holds: (share) => share > 0.15,
    fault: stillDay,
  },
  "its night is darker than its dawn": {
    measure: async () => mean(lumas(await room({ time: 0.94 }))) / mean(lumas(await room({ time: 0.27 }))),
    holds: (ratio) => ratio < 1,
    fault: () =>
      named("ground_floor").lights.forEach((light) => light.facing || patch(light, { intensity: 50, by_day: 0 })),
  },
  "windows fill it at noon and not at night, when lamps are lit": {
    measure: async () => [
      await lightsSeen(0.5, "fill"),
      sum(lumas(await room({ time: 0.94, term: "fill" }))),
      await lightsSeen(0.94, "lamps"),
    ],
    holds: ([noon, night, lamps]) => noon > 4 && night === 0 && lamps >= 1,
    fault: darkRoom,
  },
  "the near walls are ghosts": {
    async measure() {
      const { pieces, frame } = await page.evaluate(() => named("ground_floor"));
      const shot = { width: frame[0], height: frame[1], layer: "height" };
      const whole = await room({ ...shot, cutaway: "off" });
      const cut = changed(await room(shot), whole);
      const boxes = pieces.flatMap((piece) => piece.cutaway ?? []);
      const tops = boxes.map(({ min, max }) => [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, max[2] - 0.1]);
      const ghosts = changed(await room({ term: "ambient" }), await room({ term: "ambient", cutaway: "hide" }));
      return [(await indicesOf(whole, tops)).filter((i) => cut[i]).length, sum(ghosts)];
    },
    holds: ([pieces, ghostPixels]) => pieces >= 8 && ghostPixels > 30,
    fault: () => named("ground_floor").pieces.forEach((piece) => patch(piece, { cutaway: undefined })),
  },
  "with nobody hidden, cutaway changes nothing": {
    measure: async () => sum((await cutAway(1)).map(Boolean)),
    holds: (pixels) => pixels === 0,
    fault: () => patch(named("farm"), { ceiling: 3 }), // as in a room, whole pieces fade
  },
  "a villager behind the house shows": {
    async measure() {
      const found = await cutAway(-0.3);
      return [found.filter((by) => by > 24).length, found.reduce((a, b) => Math.max(a, b))];
    },
    holds: ([pixels, worst]) => pixels > 30 && worst > 60,
    fault: () => patch(house, { cutaway: { min: house.cutaway.min, max: [...house.cutaway.max.slice(0, 2), 0] } }),
  },
  "through a small part of it": {
    async measure() {
      const [, , width, height] = await page.evaluate(() => named("farm").looks[house.look].frames[0]);
      return (await cutAway(-0.3)).filter((by) => by > 24).length / (width * height);
    },
    holds: (share) => share < 0.35,
    fault: () => patch(named("farm"), { ceiling: 3 }),
  },
  "most of the room is in shade": {
    measure: async () => mean(await sunlit(0.33)),
    holds: (share) => share < 0.25,
    fault: () => rebuilt("ground_floor", () => ({ boxes: [] })),
  },
  "water ripples and fire burns": {
    measure: async () => [
      await animated("farm", "^water"),
      await animated("farm", "^campfire"),
      await animated("ground_floor", "^fireplace"),
    ],
    holds: (counts) => counts.every((pixels) => pixels > 10),
    fault: stillSprites,
  },
  "nothing throws, and nothing is fetched": {
    async measure() {
      await page.evaluate(() => new Promise((resolve) => setTimeout(() => (setTimeout(resolve), viewer.draw()))));
      return page.errors;
    },
    holds: (errors) => errors.length === 0,
    fault: () => patch(viewer.settings, { weather: "snow" }),
  },
};

before(async () => {
  fs.cpSync("models", path.join(project, "models"), { recursive: true });
  const pipeline = path.join(project, "homestead.lua");
  fs.writeFileSync(pipeline, fs.readFileSync("pipelines/homestead.lua", "utf8") + FRAMES);
  build(pipeline, out(""), "--only", "homestead.html", "--only", "*.rgba");
  browser = await launch();
  page = await open(browser, out("homestead.html"), { width: 320, height: 180 });
  await page.evaluate(addHelpers);
  await page.keyboard.press("h");
  stained = await page.evaluate(() => named("chapel").volume.glass.filter((glass) => Math.min(...glass) < 0.5));
});

after(async () => {
  await browser.close();
});

test("the page is under 1.5 MB", (t) => {
  const { size } = fs.statSync(out("homestead.html"));
  t.diagnostic(`${size} bytes`);
  assert.ok(size < 1.5e6);
});

test("it agrees with C on every scene", async (t) => {
  const found = [];
  for (const [i, shot] of SHOTS.entries()) {
    found.push(meanDifference(await page.render({ ...shot, width: 480, height: 270 }), readRaw(out(`${i + 1}.rgba`))));
  }
  t.diagnostic(found.map((value) => value.toFixed(2)).join(" "));
  found.forEach((value, i) => assert.ok(value < 2, `${JSON.stringify(SHOTS[i])}: ${value}`));
});

for (const [name, { measure, holds, fault }] of Object.entries(CHECKS)) {
  test(name, async (t) => {
    const sound = JSON.stringify(await patched(() => {}, measure));
    const faulty = JSON.stringify(await patched(fault, measure));
    t.diagnostic(`${sound}; with the fault, ${faulty}`);
    assert.deepEqual([holds(JSON.parse(sound)), holds(JSON.parse(faulty))], [true, false]);
  });
}
