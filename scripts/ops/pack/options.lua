--- The options of `gmm.pack`: checking them, and their defaults.

local check = require("engine.check")
local export = require("ops.export")

---@class gmm.PackOptions
---@field formats? (string|gmm.Exporter)[] { "json" }
---@field max_size? integer|integer[] a side, or a width and a height; 2048
---@field padding? integer pixels between sprites; 2
---@field extrude? integer how far edge pixels are repeated into the padding; 1 if there is room
---@field trim? boolean true
---@field bleed? boolean true
---@field dedupe? boolean true
---@field rotate? boolean
---@field power_of_two? boolean
---@field premultiply? boolean
---@field method? "best"|"shelf"|"maxrects"
---@field effort? integer 1 to 100
---@field scales? number[] { 1 }
---@field filter? "linear"|"nearest" how scales are resampled, and what exporters tell the engine
---@field pivot? number[] for sprites that have none, as fractions of their size
---@field borders? table<string, integer[]> 9-slice borders by glob: left, top, right, bottom
---@field normals? string the suffix of companion normal maps, such as "_n"
---@field animations? boolean whether numbered names make animations; true
---@field fps? number of those animations; 10
---@field layers? string[] all by default
---@field stamps? boolean true, unless `layers` leaves out the height
---@field colors? integer reduces the first layer to a palette
---@field dither? boolean
---@field image_format? "png"|"webp"
---@field built? string|number a build time to record

--- Internal.
---@class gmm.PackSettings: gmm.PackOptions
---@field formats (string|gmm.Exporter)[]
---@field exporters gmm.Exporter[]
---@field max_width integer
---@field max_height integer
---@field padding integer
---@field extrude integer
---@field scales number[]
---@field turn integer quarter turns clockwise of a rotated sprite

local SWITCHES = {
  animations = true,
  bleed = true,
  dedupe = true,
  dither = false,
  power_of_two = false,
  premultiply = false,
  rotate = false,
  stamps = true,
  trim = true,
}

-- stylua: ignore
local NAMES = check.keys(SWITCHES, {
  borders = 1, built = 1, colors = 1, effort = 1, extrude = 1, filter = 1, formats = 1, fps = 1, image_format = 1,
  layers = 1, max_size = 1, method = 1, normals = 1, padding = 1, pivot = 1, scales = 1,
})

---@param value any
---@param noun string
---@param choices string[] the first is the default
---@return any
local function choose(value, noun, choices)
  for _, choice in ipairs(choices) do
    if value == nil or value == choice then
      return choice
    end
  end
  return check.unknown(noun, value, choices)
end

---@param side any
---@param power_of_two boolean
---@return integer
local function page_side(side, power_of_two)
  side = check.integer(side, "max_size", 1, 16384)
  while power_of_two and side & (side - 1) ~= 0 do
    side = side & (side - 1)
  end
  return side
end

---@param list any
---@param name string
---@param count? integer
---@param each fun(value: any, name: string, min: number, max: number): any
---@param min number
---@param max number
---@return any[]
local function numbers(list, name, count, each, min, max)
  local checked = {}
  for i, value in ipairs(check.list(list, name, count or 1, count or 16)) do
    checked[i] = each(value, name, min, max)
  end
  return checked
end

---@param given? gmm.PackOptions
---@return gmm.PackSettings
return function(given)
  given = check.options(given, NAMES) --[[@as gmm.PackOptions]]
  local settings = {}
  for name, default in pairs(SWITCHES) do
    settings[name] = check.type(given[name] == nil and default or given[name] or false, name, "boolean")
  end
  local size = given.max_size or 2048
  local sides = type(size) == "table" and check.list(size, "max_size", 2, 2) or { size, size }
  settings.max_width = page_side(sides[1], settings.power_of_two)
  settings.max_height = page_side(sides[2], settings.power_of_two)
  local padding = check.integer(given.padding or 2, "padding", 0, 256)
  settings.extrude = check.integer(given.extrude or math.min(padding // 2, 1), "extrude", 0, 128)
  settings.padding = math.max(padding, 2 * settings.extrude)
  settings.method = choose(given.method, "method", { "best", "shelf", "maxrects" })
  settings.filter = choose(given.filter, "filter", { "linear", "nearest" })
  settings.effort = check.integer(given.effort or 1, "effort", 1, 100)
  settings.fps = check.number(given.fps or 10, "fps", 0.001, 1000)
  settings.scales = numbers(given.scales or { 1 }, "scales", nil, check.number, 0.01, 16)
  settings.pivot = given.pivot and numbers(given.pivot, "pivot", 2, check.number, -100, 100)
  settings.borders = {}
  for glob, borders in pairs(check.type(given.borders or {}, "borders", "table")) do
    settings.borders[check.name(glob, "a key of borders")] = numbers(borders, "borders", 4, check.integer, 0, 16384)
  end
  settings.normals = given.normals and check.name(given.normals, "normals")
  settings.layers = given.layers and check.list(given.layers, "layers", 1)
  if settings.layers and given.stamps == nil then
    settings.stamps = false
    for _, layer in ipairs(settings.layers) do
      settings.stamps = settings.stamps or layer == "height"
    end
  end
  settings.colors = given.colors and check.integer(given.colors, "colors", 2, 256)
  if settings.dither and not settings.colors then
    check.fail("dither needs colors, the size of the palette")
  end
  settings.image_format = choose(given.image_format, "image format", { "png", "webp" })
  settings.built = given.built
  settings.formats = check.list(given.formats or { "json" }, "formats", 1)
  for _, format in ipairs(settings.formats) do
    if type(format) ~= "table" then
      choose(format, "format", export.names())
    end
  end
  return settings
end
