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
--- The bytes that come before the colours in what `native.found` makes.
local STRAY = 4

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

--- Warns of colours that an index can only come near.
---@param set gmm.Set
---@param palette gmm.PaletteSource
function apply.warn_of_strays(set, palette)
  local list, searches, count, first = colors.of(palette), {}, 0, nil
  for i, name in ipairs(set.names) do
    searches[i] = native.found(set:get(name), list, 0)
    step.start(searches[i])
  end
  for _, search in ipairs(searches) do
    local r, g, b, a = step.bytes(search):byte(1, STRAY)
    if a > 0 then
      count, first = count + 1, first or ("%s has #%02x%02x%02x"):format(step.label(search), r, g, b)
    end
  end
  if first then
    local message = "colours that the palette lacks get the index of the nearest, in %d of %d pictures: %s; "
    warn(message:format(count, #searches, first) .. "fit them to the palette first to see how that looks")
  end
end

--- A swap that finds nothing looks like one that worked, so the sprites are searched until enough is found. The search
--- runs as far ahead as it has come, which keeps the threads busy and at most doubles the work.
---@param subject gmm.Image|gmm.Set
---@param from string[]
---@param tolerance integer
---@param each boolean every colour is expected, and not only some
local function warn_of_missing(subject, from, tolerance, each)
  local set, missing, searches, met = sprites.merge({ picture = subject }), from, {}, {}
  for i = 1, #set.names do
    if i == 2 then
      set:start()
    end
    for ahead = #searches + 1, math.min(2 * i - 1, #set.names) do
      searches[ahead] = native.found(set:get(set.names[ahead]), from, tolerance)
      step.start(searches[ahead])
    end
    local found = step.bytes(searches[i])
    missing = {}
    for place, color in ipairs(from) do
      met[place] = met[place] or found:byte(STRAY + place) == 1
      missing[#missing + 1] = not met[place] and color or nil
    end
    if #missing == 0 or #missing < #from and not each then
      return
    end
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
  warn_of_missing(subject, from, tolerance, by_name)
  return swapped
end

return apply
