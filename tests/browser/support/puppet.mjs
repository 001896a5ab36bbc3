// A small figure whose script has a layout, IK, a mesh, keys and a variant, for tests of the rig bench.
import { project } from "./studio.mjs";

// From the back: colour, width, height, left and top.
const PARTS = {
  tail: ["#c07030", 34, 12, 10, 70],
  leg_l: ["#3050c0", 14, 40, 44, 76],
  leg_r: ["#30a0c0", 16, 42, 62, 75],
  torso: ["#30a050", 40, 46, 40, 38],
  upper_arm_r: ["#c040a0", 22, 12, 70, 44],
  forearm_r: ["#8040c0", 20, 10, 86, 45],
  sword: ["#b0b0b0", 12, 44, 102, 16],
  hand_r: ["#f0c0a0", 16, 14, 100, 43],
  head: ["#e09030", 34, 34, 43, 8],
};
export const SIDE = 120;
export const [MAIN, EDITS] = ["pipelines/main.lua", "pipelines/main.edits.json"];

const places = Object.entries(PARTS).map(
  ([name, [, width, height, left, top]], z) =>
    `${name} = { cx = ${left + width / 2}, cy = ${top + height / 2}, z = ${z} }`,
);
export const PIPELINE = `local gmm = require("gmm")
local compose, parts = require("gmm.rig.compose"), gmm.images("parts/*.png")
local layout = { width = ${SIDE}, height = ${SIDE}, parts = { ${places.join(", ")} } }
local rig = gmm.rig({
  name = "puppet", reference = compose(parts, layout), parts = parts, layout = layout,
  meshes = { tail = { grid = { 3, 2 }, wave = { period = 0.5 } } },
  ik = { reach = { bone = "forearm_r", mix = 0.75 } },
  animations = { point = { duration = 1, bones = { reach = { translate = { { time = 0 }, { time = 0.5, y = -9 } } } } } },
  variants = { night = { parts = { torso = { recolor = { hue = 90 } } } } },
})
gmm.output("layout.png", function()
  return compose(rig:parts():filter(function(name) return not rig:settings().hidden[name] end), rig:layout())
end)
local animation, frame, skin = gmm.param("animation", ""), gmm.param("frame", 0), gmm.param("skin", "default")
gmm.output("pose.png", function() return rig:image(animation ~= "" and animation or nil, frame / 30, { skin = skin }) end)
gmm.output("walk.png", function() return rig:image("walk", 0.2) end)
gmm.output("spine", rig:spine())`;

export function puppet(pipeline = PIPELINE) {
  const files = project({ [MAIN]: pipeline, [EDITS]: '{ "version": 1 }', "parts/.keep": "" });
  for (const [name, [color, width, height]] of Object.entries(PARTS)) {
    const drawing = `fill '${color}' roundrectangle 0,0 ${width - 1},${height - 1} 4,4 fill white rectangle 3,3 7,6
      fill black line 9,2 ${width - 3},${height - 4}`;
    files.run("convert", "-size", `${width}x${height}`, "xc:none", "-draw", drawing, `parts/${name}.png`);
  }
  return files;
}
