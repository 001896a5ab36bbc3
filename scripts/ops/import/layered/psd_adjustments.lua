--- Photoshop's adjustment layers. Those whose sums are known are drawn, and the rest are named.

local tree = require("ops.import.layered.tree")
local values = require("ops.import.layered.psd_values")

---@param value number
---@return number
local function unit(value)
  return value > 0 and math.min(value, 1) or 0
end

--- A table for each colour: its own curve, and then the one for all.
---@param file gmm.PsdFile
---@param curves table<integer, fun(value: number): number> 0 for all
---@return gmm.Adjustment
local function by_curves(file, curves)
  local tables = {}
  for channel = 1, tree.COLORS[file.space] do
    local own, all = curves[channel] or unit, not (file.space == "grey" and curves[1]) and curves[0] or unit
    tables[channel] = {}
    for level = 0, 255 do
      local value = unit(own(level / 255))
      tables[channel][level + 1] = unit(all(file.deep and value or math.floor(value * 255 + 0.5) / 255))
    end
  end
  return { kind = "tables", tables = tables }
end

--- The natural cubic spline through the points, level beyond them.
---@param xs number[] rising
---@param ys number[]
---@return fun(value: number): number
local function spline(xs, ys)
  local bends, carried = { 0 }, { 0 }
  for i = 2, #xs - 1 do
    local before, after = xs[i] - xs[i - 1], xs[i + 1] - xs[i]
    local pivot = 2 * (before + after) - before * carried[i - 1]
    local turn = 6 * ((ys[i + 1] - ys[i]) / after - (ys[i] - ys[i - 1]) / before)
    carried[i], bends[i] = after / pivot, (turn - before * bends[i - 1]) / pivot
  end
  bends[#xs] = 0
  for i = #xs - 1, 2, -1 do
    bends[i] = bends[i] - carried[i] * bends[i + 1]
  end
  return function(x)
    local i = 1
    while xs[i + 2] and x > xs[i + 1] do
      i = i + 1
    end
    local span = xs[i + 1] - xs[i]
    local t = unit((x - xs[i]) / span)
    local s = 1 - t
    return s * ys[i] + t * ys[i + 1] + ((s * s - 1) * s * bends[i] + (t * t - 1) * t * bends[i + 1]) * span * span / 6
  end
end

---@type table<string, fun(file: gmm.PsdFile, cursor: gmm.Cursor, blocks: table<string, gmm.Cursor>): gmm.Adjustment?>
local READERS = {}

function READERS.nvrt(file)
  return by_curves(file, {
    [0] = function(value)
      return 1 - value
    end,
  })
end

---@param low number the level that becomes `dark`
---@param high number and that which becomes `light`
---@param gamma number
---@param dark number
---@param light number
---@return fun(value: number): number
local function levels_curve(low, high, gamma, dark, light)
  return function(value)
    return (dark + (light - dark) * unit((value * 255 - low) / math.max(high - low, 1)) ^ (1 / gamma)) / 255
  end
end

function READERS.levl(file, cursor)
  local curves, records = {}, cursor:from(2)
  for channel = 0, tree.COLORS[file.space] do
    local low, high, dark, light, gamma = records:read(">I2I2I2I2I2")
    curves[channel] = levels_curve(low, high, math.max(gamma, 1) / 100, dark, light)
  end
  return by_curves(file, curves)
end

--- Color Balance is Levels for each channel.
function READERS.blnc(file, cursor)
  local shadows, middles, lights = { cursor:read(">i2i2i2") }, { cursor:read(">i2i2i2") }, { cursor:read(">i2i2i2") }
  local keeps_luminosity, curves = cursor:read("B") ~= 0, {}
  for i = 1, 3 do
    local low, high = math.max(-shadows[i], 0), math.max(lights[i], 0)
    local middle = middles[i] + (shadows[i] + lights[i]) / 2
    if keeps_luminosity then
      low, high = math.max(table.unpack(shadows)) - shadows[i], lights[i] - math.min(table.unpack(lights))
      middle = middles[i] - (math.max(table.unpack(middles)) + math.min(table.unpack(middles))) / 2
    end
    curves[i] = levels_curve(low, 255 - high, 2 ^ (middle / 100), 0, 255)
  end
  return file.space == "rgb" and by_curves(file, curves) or nil
end

function READERS.curv(file, cursor)
  local drawn, _, present = cursor:read(">BI2I4")
  local curves = {}
  for channel = 0, 4 do
    if present >> channel & 1 ~= 0 and drawn ~= 0 then
      local levels = cursor:take(256)
      curves[channel] = function(value)
        return levels:byte(math.floor(value * 255 + 1.5)) / 255
      end
    elseif present >> channel & 1 ~= 0 then
      local xs, ys = {}, {}
      for i = 1, math.min(cursor:read(">I2"), 256) do
        local y, x = cursor:read(">I2I2")
        xs[i], ys[i] = x / 255, y / 255
      end
      curves[channel] = xs[2] and spline(xs, ys) or nil
    end
  end
  return by_curves(file, curves)
end

--- Photoshop takes a power of 2.2 for the way to light and back, in profiles like sRGB.
function READERS.expA(file, cursor)
  local stops, offset, gamma = cursor:read(">xxfff")
  local function curve(value)
    return unit(value ^ 2.2 * 2 ^ stops + offset) ^ (1 / (2.2 * gamma))
  end
  return file.space == "rgb" and by_curves(file, { [0] = curve }) or nil
end

--- A straight gain as far as mid-grey, and then a cubic curve that ends at white.
---@param value number
---@param by number from 0 to 150
---@return number
local function brighten(value, by)
  if by > 100 then
    return brighten(brighten(value, 100), by - 100)
  end
  local gain = 2 ^ (by / 110)
  local knee, last = 0.5 / gain, math.max(1 / (1 + 12 * (gain - 1)), 0.1)
  local t = (value - knee) / (1 - knee)
  local s = 1 - t
  return t < 0 and value * gain or unit(0.5 + 0.5 * t * t * (3 - 2 * t) + (1 - knee) * t * s * (gain * s - last * t))
end

--- Darkening undoes brightening.
---@param value number
---@param by number
---@return number
local function darken(value, by)
  local low, high = 0.0, 1.0
  for _ = 1, 16 do
    local middle = (low + high) / 2
    low, high = table.unpack(brighten(middle, by) < value and { middle, high } or { low, middle })
  end
  return value < 1 and low or 1
end

function READERS.brit(file, _, blocks)
  local given = blocks.CgEd and values.descriptor(blocks.CgEd)
  local brightness = math.max(math.min(values.number(given, "Brgh", 0), 150), -150)
  local bend = 0.0076 * values.number(given, "Cntr", 0)
  local function curve(value)
    value = brightness < 0 and darken(value, -brightness) or brighten(value, brightness)
    return value + bend * (2 * value - 1) * math.min(value, 1 - value)
  end
  return given and given.useLegacy == false and by_curves(file, { [0] = curve }) or nil
end

function READERS.post(file, cursor)
  local levels = math.max(cursor:read(">I2"), 2)
  return not file.deep
      and by_curves(file, {
        [0] = function(value)
          return math.floor(value * 255 + 0.5) * levels // 256 / (levels - 1)
        end,
      })
    or nil
end

function READERS.thrs(file, cursor)
  local level = cursor:read(">I2")
  local adjustment = by_curves(file, {
    [0] = function(value)
      return value * 255 + 0.5 >= level and 1 or 0
    end,
  })
  adjustment.kind = file.space == "rgb" and "map" or "tables"
  return not file.deep and file.space ~= "cmyk" and adjustment or nil
end

function READERS.hue2(file, cursor)
  local colorize, tint, strength, shade, hue, saturation, lightness = cursor:read(">xxBxi2i2i2i2i2i2")
  for _ = 1, colorize == 0 and 6 or 0 do
    if cursor:read("xxxxxxxxc6") ~= "\0\0\0\0\0\0" then -- a range of hues has settings of its own
      return nil
    end
  end
  local by = colorize ~= 0 and { tint % 360 / 360, strength / 100, shade / 100 }
    or { hue % 360 / 360, saturation / 100, lightness / 100 }
  local sound = file.space == "rgb" and math.abs(by[2]) <= 1 and math.abs(by[3]) <= 1
  return sound and { kind = colorize ~= 0 and "colorize" or "hsl", tables = { by, {}, {} } } or nil
end

local NAMES = {
  blnc = "Color Balance",
  blwh = "Black & White",
  brit = "Brightness/Contrast",
  clrL = "Color Lookup",
  curv = "Curves",
  expA = "Exposure",
  grdm = "Gradient Map",
  ["hue "] = "Hue/Saturation",
  hue2 = "Hue/Saturation",
  levl = "Levels",
  mixr = "Channel Mixer",
  nvrt = "Invert",
  phfl = "Photo Filter",
  post = "Posterize",
  selc = "Selective Color",
  thrs = "Threshold",
  vibA = "Vibrance",
}

--- If the layer is an adjustment, the function that adds it to its content.
---@param file gmm.PsdFile
---@param blocks table<string, gmm.Cursor>
---@return fun(content: gmm.LayerContent)?
return function(file, blocks)
  for key, block in pairs(blocks) do
    local name = NAMES[key]
    if name then
      return function(content)
        local known = READERS[key] and file.space ~= "lab" and not file.gamma
        content.adjustment = known and READERS[key](file, block:from(0), blocks) or nil
        if not content.adjustment then
          tree.lack(
            content,
            ("the adjustment %s%s"):format(name, READERS[key] and " with these settings or colours" or "")
          )
        end
      end
    end
  end
  return nil
end
