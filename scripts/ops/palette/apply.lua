--- What palettes do to images and sets.

local OPTIONS = require("ops.palette.options")
local check = require("engine.check")
local colors = require("ops.palette.colors")
local native = require("native.palette")
local scales = require("engine.scales")
local sprites = require("engine.set")
local step = require("native.step")
local warn = require("engine.outputs").warn

---@class gmm.palette.apply
local apply = {}

local MOST_NAMED = 8

---@param subject any
---@param palette gmm.PaletteSource
---@param options? gmm.FitPaletteOptions
---@return any
function apply.fit(subject, palette, options)
  local how = OPTIONS.fit:read(options)
  how.dither = how.dither == true and 1 or how.dither or 0
  return scales.each(subject, native.fit, colors.of(palette), how)
end

---@param subject any
---@param palette gmm.PaletteSource
---@return any
function apply.index(subject, palette)
  return scales.each(subject, native.index, colors.of(palette))
end

--- A swap that finds nothing looks like one that worked, so the sprites are searched until enough is found.
---@param subject gmm.Image|gmm.Set
---@param from string[]
---@param to string[]
---@param tolerance integer
---@param each boolean every colour is expected, and not only some
local function warn_of_missing(subject, from, to, tolerance, each)
  local set, missing = sprites.merge({ picture = subject }), from
  for i, name in ipairs(set.names) do
    if i == 2 then
      set:start()
    end
    local found, left = step.bytes(native.found(set:get(name), missing, to, tolerance)), {}
    for place, color in ipairs(missing) do
      left[#left + 1] = found:byte(place) == 0 and color or nil
    end
    if #left == 0 or #left < #missing and not each then
      return
    end
    missing = left
  end
  local named = table.concat(missing, ", ", 1, math.min(#missing, MOST_NAMED))
    .. (#missing > MOST_NAMED and "…" or "")
  local advice = "gmm.palette.of lists the colours that there are, and tolerance takes in near ones"
  warn(("no pixel has the colour %s, so it is not swapped; %s"):format(named, advice))
end

---@param swaps table<gmm.Color, gmm.Color>
---@return string[] from
---@return string[] to
local function pairs_of(swaps)
  local from, to = {}, {}
  for old, new in pairs(swaps) do
    from[#from + 1], to[#to + 1] = old, new
  end
  return colors.paired(from, to)
end

---@param subject any
---@param from any
---@param to any
---@param options? gmm.SwapColorsOptions
---@return any
function apply.swap(subject, from, to, options)
  local by_name = type(from) == "table" and not getmetatable(from) and from[1] == nil
  if not by_name and to == nil then
    check.fail('swap_colors takes two palettes, or a table such as { ["#ff0000"] = "#0000ff" }')
  end
  local tolerance = OPTIONS.swap:read(by_name and to or options).tolerance
  from, to = (by_name and pairs_of or colors.paired)(from, to)
  local swapped = scales.each(subject, native.swap, from, to, tolerance)
  warn_of_missing(subject, from, to, tolerance, by_name)
  return swapped
end

return apply
