--- The options of importing a model, and of drawing one.

local ISO = require("ops.iso.options")
local fps = require("engine.set.options").fps
local option = require("engine.option")
local schema = require("engine.schema")

local NAMES = option.list(nil, { of = option.text(), value = "A,B" })

local FRAMES =
  option.integer(nil, { min = 1, max = 4096, help = "frames for each imported clip; fps then only sets playback" })
local FPS = fps(nil, "samples a second of imported clips", "12, up to 48 frames")
local ROOT_MOTION = option.boolean(nil, { help = "keep the travel over the ground", auto = "only loops lose it" })
local MATERIALS = option.any(nil, { type = "gmm.MaterialChanges", help = "changes, by the file's names" })

local reading = {
  clips = option.any(nil, {
    type = "(string[])|table<string, string|gmm.ClipOptions>",
    of = NAMES,
    help = "the clips that become actions",
    auto = "all",
  }),
  frames = FRAMES,
  fps = FPS,
  root_motion = ROOT_MOTION,
  scale = option.number(nil, { min = 1e-30, max = 1e6, help = "tiles for each metre, OBJ unit or voxel" }),
  height = option.number(
    nil,
    { min = 1e-6, max = 1e4, help = "the import's height at rest in tiles, in place of scale" }
  ),
  up = option.choice("y", { choices = { "y", "z" }, noun = "up axis", value = "AXIS", help = "the file's up axis" }),
  rotate = option.either(nil, {
    of = { option.number(), option.vector() },
    unit = "degrees",
    help = "turn a model that faces the wrong way",
  }),
  origin = option.choice("auto", {
    choices = { "auto", "file", "base" },
    help = "keep the file's origin, or take the middle of the underside",
  }),
  materials = MATERIALS,
  variant = option.name(nil, { value = "NAME", help = "one of a glTF's sets of materials" }),
  maps = option.boolean(false, "use the normal, occlusion and roughness maps"),
  lit = option.boolean(false, "shade the materials that a glTF calls unlit"),
  points = option.any(nil, {
    type = "(string[])|table<string, string>",
    of = NAMES,
    help = "put these nodes' or bones' places in the manifest",
  }),
  allow_missing = option.boolean(false, "go without textures and material files that are missing"),
}

return {
  reading = schema.new(reading):lax(),
  load = ISO.model:only("name", "turns", "footprint", "category", "role", "look"):with(reading, "gmm.ImportOptions"),
  clip = schema.new({
    clip = option.text(nil, "its name in the file, if the action is to have another"),
    frames = FRAMES,
    fps = FPS,
    loop = option.boolean(nil, { help = "whether it repeats", auto = "if it ends as it began" }),
    root_motion = ROOT_MOTION,
  }, "gmm.ClipOptions"),
  draw = ISO.placement:with({
    clip = option.any(nil, { type = "string|false", help = "false is the rest pose", auto = "the action being baked" }),
    phase = option.number(nil, { help = "from 0 to 1", auto = "that of the frame being baked" }),
    materials = MATERIALS,
  }, "gmm.DrawImportOptions"),
}
