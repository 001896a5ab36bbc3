--- How a bake looks: the camera, the light and the finish.

local check = require("engine.check")
local image = require("ops.image")
local native = require("native.bake")
local overlay = require("engine.overlay")
local step = require("native.step")
local vector = require("ops.iso.vector")

--- Pixels from the pivot are (right . xy, down . xy - rise * z).
---@class gmm.Camera
---@field right number[]
---@field down number[]
---@field rise number
---@field tile number[]

---@class gmm.iso.look
local look = {}

local SUN = { 0.13, 0.6, 0.79 }
local OUTLINE = 0.3
local MAX_PALETTE = 256
local DARKEST, BRIGHTEST = 0.62, 1.04

---@param options gmm.LookOptions
---@return gmm.Camera
function look.camera(options)
  local tile = options.tile ---@type any
  local size = type(tile) == "table" and tile or { tile }
  local width = check.number(size[1], "tile", 1, 4096)
  local height, rise = size[2] or width / 2, width * 11 / 16
  -- The cosine as a sine, so that the two are equal on the diagonal and the usual camera has exact numbers.
  local a, b = vector.sincos(90 - options.yaw), vector.sincos(options.yaw)
  local span = math.abs(a) + math.abs(b)
  a, b = a / span, b / span
  if options.pitch then
    if size[2] then
      check.fail("give pitch or a tile's height, not both")
    end
    local sine, cosine = vector.sincos(options.pitch)
    height, rise = width * sine, width / span * cosine
  end
  rise = check.number(options.rise or rise, "rise", height > 0 and 0 or 1, 1e4)
  return { right = { width * a, -width * b }, down = { height * b, height * a }, rise = rise, tile = { width, height } }
end

---@param toon integer|number[]|nil
---@return number[]
local function toon_ramp(toon)
  if type(toon) ~= "number" then
    return type(toon) == "table" and toon or {}
  end
  local ramp = {}
  for i = 1, toon do
    ramp[i] = DARKEST + (BRIGHTEST - DARKEST) * (i - 1) / (toon - 1)
  end
  return ramp
end

--- A palette may be a picture of its colours, as palette sites offer them.
---@param palette any
---@return gmm.Color[]
local function palette_colors(palette)
  palette = type(palette) == "string" and image.load(palette) or palette
  if not step.is_image(palette) then
    return palette and check.list(palette, "palette", 1, MAX_PALETTE) or {}
  end
  local colors, seen = {}, {}
  for pixel in palette:pixels():gmatch("....") do
    if not seen[pixel] and pixel:byte(4) > 0 then
      seen[pixel], colors[#colors + 1] = true, { pixel:byte(1, 3) }
    end
  end
  if #colors == 0 or #colors > MAX_PALETTE then
    check.fail("the palette's picture has %d colours, and must have 1 to %d", #colors, MAX_PALETTE)
  end
  return colors
end

---@param options gmm.LookOptions
---@return userdata
function look.compile(options)
  local sun = options.sun or vector.apply(vector.transform({ rotate = 45 - options.yaw }), SUN)
  if vector.unit(sun)[3] < 0.1 then
    check.fail("sun must point well above the ground")
  end
  local settled = { sun = sun, outline = options.outline == true and OUTLINE or options.outline or 0 }
  return native.look(
    overlay(options, look.camera(options), settled),
    toon_ramp(options.toon),
    palette_colors(options.palette)
  )
end

return look
