--- The options of importing a model, and of drawing one.

local ISO = require("ops.iso.options")
local check = require("engine.check")
local fps = require("engine.set.options").fps
local option = require("engine.option")
local schema = require("engine.schema")

local NAMES = option.list(nil, { of = option.text(), value = "A,B" })

local FRAMES =
  option.integer(nil, { min = 1, max = 4096, help = "frames for each imported clip; fps then only sets playback" })
local FPS = fps(nil, "samples a second of imported clips", "12, up to 48 frames")
local ROOT_MOTION = option.boolean(nil, { help = "keep the travel over the ground", auto = "only loops lose it" })
local MATERIALS = option.any(nil, { type = "gmm.MaterialChanges", help = "changes, by the file's names" })

local SECONDS = option.number(nil, { min = 0, max = 1e6 })
local TIMES = option.list(nil, { of = SECONDS, count = { 1, 4096 } })

--- "own=theirs,cape=", added to what earlier uses of the flag gave.
---@param text string
---@param flag string
---@param earlier? table<string, string|false>
---@return table<string, string|false>
local function parse_bones(text, flag, earlier)
  local map = earlier or {}
  for pair in text:gmatch("[^,]+") do
    local own, theirs = pair:match("^([^=]+)=([^=]*)$")
    map[own or check.fail('%s takes OWN=THEIRS, not "%s"', flag, pair)] = theirs ~= "" and theirs ~= "false" and theirs
  end
  return map
end

local reading = {
  clips_from = option.any(nil, {
    type = "gmm.FileSource|gmm.FileSource[]",
    value = "FILE",
    parse = function(text, _, earlier)
      return table.move({ text }, 1, 1, #(earlier or {}) + 1, earlier or {})
    end,
    help = "play the clips of these files, folders or globs too; the flag may be repeated",
  }),
  bones = option.map(nil, {
    of = option.or_false(option.text()),
    value = "OWN=THEIRS",
    parse = parse_bones,
    help = "which bone of those files each of the model's follows, or false",
    auto = "by name, or as humanoids",
  }),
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
  maps = option.boolean(false, "use the normal, occlusion and roughness maps; HD needs this only for occlusion"),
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
  clip = ISO.action:only("durations", "events"):with({
    clip = option.text(nil, "its name in the file, if the action is to have another"),
    frames = FRAMES,
    fps = FPS,
    loop = option.boolean(nil, { help = "whether it repeats", auto = "if it ends as it began" }),
    root_motion = ROOT_MOTION,
    times = option.list(
      nil,
      { of = SECONDS, count = { 1, 4096 }, unit = "seconds", help = "a frame at each of these moments" }
    ),
    event_times = option.map(nil, {
      of = option.either(nil, { of = { SECONDS, TIMES } }),
      unit = "seconds",
      help = "events by their moments; each falls on the nearest frame",
    }),
    travel = option.or_false(
      ISO.action.options.travel,
      { unit = "tiles", help = "the travel for the manifest", auto = "what was taken out, or what the feet cover" }
    ),
  }, "gmm.ClipOptions"),
  draw = ISO.placement:with({
    clip = option.any(nil, { type = "string|false", help = "false is the rest pose", auto = "the action being baked" }),
    phase = option.number(nil, { help = "from 0 to 1", auto = "that of the frame being baked" }),
    materials = MATERIALS,
  }, "gmm.DrawImportOptions"),
}
