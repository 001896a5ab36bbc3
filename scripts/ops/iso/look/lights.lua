--- The named light rigs, and a bake's lights from a rig and the options that change it.

local check = require("engine.check")
local native = require("native.look")
local overlay = require("engine.overlay")
local sources = require("engine.sources")
local step = require("native.step")
local vector = require("ops.iso.vector")

--- Internal. Colours are linear. Angles are from the viewer, so a rig suits any camera.
---@class gmm.RigLamp
---@field light gmm.Vec3 its colour times its strength
---@field around number
---@field height number
---@field size number in degrees

local COLORED = 0.5 -- the strength of a lamp that the rig lacks, if only its colour is given
local DARK = { 0, 0, 0 }
local FILL = { light = DARK, around = 60, height = 15, size = 40 }
local RIM = { light = DARK, around = 150, height = 25, size = 15 }

--- The afternoon's sun at a yaw of 45. With its sky, it brings a level, open face to about its own colour.
local USUAL_SUN = { 0.13, 0.6, 0.79 }

-- stylua: ignore
local RIGS = {
  afternoon = {
    sun = { light = { 0.74, 0.68, 0.50 }, around = 327.2, height = 52.1, size = 6 },
    above = { 0.50, 0.54, 0.66 }, below = { 0.32, 0.28, 0.30 },
  },
  noon = {
    sun = { light = { 0.86, 0.83, 0.74 }, around = 315, height = 66, size = 2 },
    above = { 0.24, 0.33, 0.52 }, horizon = { 0.55, 0.62, 0.72 }, below = { 0.30, 0.28, 0.23 },
  },
  overcast = {
    sun = { light = { 0.22, 0.22, 0.22 }, around = 325, height = 60, size = 50 },
    above = { 0.90, 0.93, 0.98 }, horizon = { 0.55, 0.58, 0.63 }, below = { 0.22, 0.22, 0.21 },
  },
  sunset = {
    sun = { light = { 1.35, 0.66, 0.26 }, around = 295, height = 20, size = 4 },
    rim = { light = { 0.35, 0.20, 0.42 }, around = 125, height = 20, size = 20 },
    above = { 0.20, 0.24, 0.46 }, horizon = { 0.50, 0.33, 0.40 }, below = { 0.16, 0.11, 0.12 },
  },
  night = {
    sun = { light = { 0.20, 0.30, 0.54 }, around = 310, height = 48, size = 3 },
    rim = { light = { 0.20, 0.34, 0.62 }, around = 140, height = 25, size = 10 },
    above = { 0.06, 0.09, 0.20 }, horizon = { 0.09, 0.12, 0.24 }, below = { 0.03, 0.035, 0.07 },
  },
  studio = {
    sun = { light = { 0.88, 0.85, 0.80 }, around = 322, height = 42, size = 24 },
    fill = { light = { 0.18, 0.20, 0.24 }, around = 60, height = 15, size = 40 },
    rim = { light = { 0.85, 0.90, 1.00 }, around = 145, height = 25, size = 15 },
    above = { 0.46, 0.46, 0.48 }, horizon = { 0.26, 0.26, 0.28 }, below = { 0.11, 0.11, 0.11 },
  },
}

---@param color gmm.Color
---@return gmm.Vec3
local function linear(color)
  local light = { check.color(color) }
  for i = 1, 3 do
    local value = light[i] / 255
    light[i] = value <= 0.04045 and value / 12.92 or ((value + 0.055) / 1.055) ^ 2.4
  end
  return { light[1], light[2], light[3] }
end

---@param lamp gmm.RigLamp
---@param name "sun"|"fill"|"rim"
---@param strength number?
---@param options gmm.LookOptions
---@return { toward: gmm.Vec3, color: gmm.Vec3, size: number }
local function settle_lamp(lamp, name, strength, options)
  local usual, given = math.max(table.unpack(lamp.light)), options[name .. "_color"]
  local color = given and vector.scale(linear(given), strength or usual > 0 and usual or COLORED)
    or strength and (usual > 0 and vector.scale(lamp.light, strength / usual) or { strength, strength, strength })
    or lamp.light
  local rise, level = vector.sincos(options[name .. "_height"] or lamp.height)
  local x, y = vector.sincos((options[name .. "_around"] or lamp.around) + options.yaw)
  return { toward = { x * level, y * level, rise }, color = color, size = math.rad(lamp.size) }
end

--- The picture's own sun takes the place of the rig's.
---@param options gmm.LookOptions
---@return table rig
---@return gmm.Bytes sky
local function read_picture(options)
  local given = options.sky_picture --[[@as any]]
  local picture = step.is_image(given) and given or sources.open(sources.check(given, "sky_picture"))
  local sky = native.sky(picture, (options.sky_turn - options.yaw) % 360, options.sky_strength)
  local found, rig = native.sun_of(sky), overlay(RIGS[options.light], { above = DARK, horizon = DARK, below = DARK })
  local x, y, z = table.unpack(found.toward)
  rig.sun = overlay(rig.sun, { light = found.color })
  if math.max(table.unpack(found.color)) > 0 then
    rig.sun.around, rig.sun.height = math.deg(math.atan(x, y)) - options.yaw, math.deg(math.asin(math.min(z, 1)))
    rig.sun.size = math.deg(found.size)
  end
  return rig, sky
end

--- The fields of a gmm_lights, and the picture of the sky if there is one.
---@param options gmm.LookOptions
---@return table
---@return gmm.Bytes?
return function(options)
  local rig, picture, hd = RIGS[options.light], nil, options.style == "hd"
  if options.sky_picture then
    rig, picture = read_picture(options)
  end
  local sun, aimed =
    settle_lamp(rig.sun, "sun", options.sun_strength, options), options.sun_around or options.sun_height
  if options.sun and vector.unit(options.sun)[3] < 0.1 then
    check.fail("sun must point well above the ground")
  elseif not aimed then
    local usual = rig == RIGS.afternoon and vector.apply(vector.transform({ rotate = 45 - options.yaw }), USUAL_SUN)
    sun.toward = options.sun or usual or sun.toward
  end
  sun.size = options.sun_size and math.rad(options.sun_size) or hd and sun.size or 0
  local function sky(own, usual)
    return vector.scale(
      not picture and (own or options.sky) and linear(own or options.sky) or usual,
      options.sky_strength
    )
  end
  return {
    lamps = {
      sun,
      settle_lamp(rig.fill or FILL, "fill", options.fill, options),
      settle_lamp(rig.rim or RIM, "rim", options.rim, options),
    },
    above = sky(nil, rig.above),
    horizon = sky(options.horizon, rig.horizon or rig.above),
    below = sky(options.below, rig.below),
    gain = 2 ^ options.exposure,
    curve = options.curve or hd and "soft" or "clip",
  },
    picture
end
