--- Swatches, whose colours need not be RGB: Adobe's .ase files and CorelDRAW's .pal.

local check = require("engine.check")
local warn = require("engine.outputs").warn

---@class gmm.palette.swatches
local swatches = {}

local COLOR_BLOCK, COUNT_AT = 1, 9

--- From XYZ under D50, as Adobe's Lab is, to linear sRGB.
local FROM_XYZ = {
  { 3.1338561, -1.6168667, -0.4906146 },
  { -0.9787684, 1.9161415, 0.0334540 },
  { 0.0719453, -0.2289914, 1.4052427 },
}

---@param lightness number from 0 to 1
---@param a number
---@param b number
---@return number ...
local function from_lab(lightness, a, b)
  local function cubed(root)
    return root > 6 / 29 and root * root * root or (root - 4 / 29) * 108 / 841
  end
  local root, rgb = (100 * lightness + 16) / 116, {}
  local x, y, z = 0.96422 * cubed(root + a / 500), cubed(root), 0.82521 * cubed(root - b / 200)
  for i, row in ipairs(FROM_XYZ) do
    local light = row[1] * x + row[2] * y + row[3] * z
    rgb[i] = light > 0.0031308 and 1.055 * light ^ (1 / 2.4) - 0.055 or 12.92 * light
  end
  return table.unpack(rgb)
end

--- For each colour model, how many numbers it has and their red, green and blue.
---@type table<string, { [1]: integer, [2]: fun(...: number): number, number, number }>
local MODELS = {
  ["rgb "] = {
    3,
    function(r, g, b)
      return r, g, b
    end,
  },
  ["lab "] = { 3, from_lab },
  gray = {
    1,
    function(level)
      return level, level, level
    end,
  },
  cmyk = {
    4,
    function(c, m, y, k)
      return (1 - c) * (1 - k), (1 - m) * (1 - k), (1 - y) * (1 - k)
    end,
  },
}

---@param value number
---@return integer
local function level(value)
  return value > 0 and math.floor(math.min(value, 1) * 255 + 0.5) or 0
end

---@param name string
---@param count integer
---@param maker string
local function warn_of_inks(name, count, maker)
  if count > 0 then
    local message = "%s: CMYK swatches (%d) have no profile, so they may differ from what %s's programs show; "
    warn(message:format(name, count, maker) .. "save them as RGB")
  end
end

---@param bytes string
---@param name string
---@param add gmm.AddColor
function swatches.adobe(bytes, name, add)
  local at, inks = COUNT_AT, 0
  ---@param stop integer
  ---@param format string
  ---@return any ...
  local function read(stop, format)
    local from = at
    at = at + string.packsize(format)
    if at > math.min(stop, #bytes + 1) then
      check.fail("%s: the swatch file is cut short", name)
    end
    return string.unpack(format, bytes, from)
  end
  for _ = 1, read(#bytes + 1, ">I4") do
    local kind, size = read(#bytes + 1, ">I2I4")
    local stop = at + size
    if kind == COLOR_BLOCK then
      local letters = read(stop, ">I2")
      at = at + 2 * letters
      local word = read(stop, "c4"):lower()
      local model = MODELS[word] or check.fail("%s: a swatch is not in RGB, Lab, grey or CMYK", name)
      local r, g, b = model[2](read(stop, ">" .. ("f"):rep(model[1])))
      inks = inks + (word == "cmyk" and 1 or 0)
      add(level(r), level(g), level(b))
    end
    at = stop
  end
  warn_of_inks(name, inks, "Adobe")
end

--- Each line is a name in quotes, and four percentages.
---@param text string
---@param name string
---@param add gmm.AddColor
function swatches.corel(text, name, add)
  local number, inks = 0, 0
  for line in text:gsub("\r\n?", "\n"):gmatch("([^\n]*)\n?") do
    number = number + 1
    local shares = { line:match('^".*"%s+(%d+)%s+(%d+)%s+(%d+)%s+(%d+)%s*$') }
    for i, digits in ipairs(shares) do
      shares[i] = tonumber(digits) / 100
    end
    if shares[1] and math.max(table.unpack(shares)) <= 1 then
      local r, g, b = MODELS.cmyk[2](table.unpack(shares))
      inks = inks + 1
      add(level(r), level(g), level(b))
    elseif line:find("[^%s\x1a]") then
      check.fail("%s:%d: expected a name in quotes, then cyan, magenta, yellow and black from 0 to 100", name, number)
    end
  end
  warn_of_inks(name, inks, "Corel")
end

return swatches
