--- The options of terrains, of the borders between them, and of cliffs.

local check = require("engine.check")
local option = require("engine.option")
local schema = require("engine.schema")

---@param value any
---@return { color: gmm.Color, reach: number }[]
local function check_bands(value)
  local bands = {}
  for i, band in ipairs(check.list(value, "bands", 0, 8)) do
    check.color(check.list(band, "a band", 2, 2)[1], "a band's colour")
    bands[i] =
      { color = band[1], reach = check.number(band[2], "a band's reach", i > 1 and bands[i - 1].reach or 0, 1) }
  end
  return bands
end

---@param help string
---@param auto string
---@return gmm.Option
local function material(help, auto)
  return option.any(nil, { type = "gmm.MaterialLike", help = help, auto = auto })
end

return {
  cliff = schema.new({
    face = material("of the rock or the wall", "a warm grey rock"),
    rim = material("of the turf or the coping along its top", "the face's, lighter"),
    tread = material("of ramps and stairs", "trodden earth, or a clean wall's face, lighter"),
    rough = option.number(0.8, { min = 0, max = 1, help = "how far rocks stand out; 0 is a clean wall" }),
    step = option.number(0.5, { min = 0.25, max = 2, unit = "tiles", help = "the height of one course" }),
    variants = option.integer(nil, { min = 1, max = 16, help = "of each tile", auto = "4, or 1 for a clean wall" }),
  }, "gmm.CliffOptions"),
  terrain = schema.new({
    tiles = option.any(nil, { type = "string|string[]", required = true, help = "sprites, animations or globs" }),
    solid = option.boolean(false, "it stops walkers, as water does"),
  }, "gmm.TerrainOptions"),
  border = schema.new({
    variants = option.integer(4, { min = 1, max = 64, help = "tiles for each arrangement of corners" }),
    wander = option.number(0.5, { min = 0, max = 1, help = "how far the edge bends" }),
    fray = option.number(0.3, { min = 0, max = 1, help = "how rough it is from pixel to pixel" }),
    rim = option.number(0.18, { min = 0, max = 1, help = "how much darker the upper terrain's edge is" }),
    shadow = option.number(0.16, { min = 0, max = 1, help = "how much darker the lower one is just under it" }),
    bank = option.color("#966c44", "of the upright face, where the lower terrain's tiles are lower"),
    bands = option.any({}, {
      type = "{ [1]: gmm.Color, [2]: number }[]",
      check = check_bands,
      help = "up to 8 along the edge, each out to a reach of 0 to 1",
    }),
  }, "gmm.Border", "{ upper, lower, ... }: how the first terrain ends where it lies over the second."),
}
