--- How a bake looks: the camera, the light and the finish.

local ISO = require("ops.iso.options")
local OPTIONS = require("ops.iso.look.options")
local check = require("engine.check")
local lights_of = require("ops.iso.look.lights")
local native = require("native.look")
local overlay = require("engine.overlay")
local tuning = require("ops.iso.look.tuning")
local vector = require("ops.iso.vector")

--- Pixels from the pivot are (right . xy, down . xy - rise * z).
---@class gmm.Camera
---@field right number[]
---@field down number[]
---@field rise number
---@field tile number[]

---@class gmm.iso.look
local look = {}

--- The styles of this run's bakes.
look.styles = {} ---@type table<string, true>
--- And those of each import that is baked by itself, and not as part of another model.
look.import_styles = setmetatable({}, { __mode = "k" }) ---@type table<gmm.Import, table<string, true>?>

--- By style, the defaults that the options leave open.
local USUAL = {
  plain = { ground = true },
  hd = { ground = true, antialias = true, outline_width = 0.015 },
  pixel = {
    shades = 5,
    hue_shift = 1,
    outline_side = "inside",
    depth_lines = true,
    snap = true,
    details = true,
    tidy = true,
  },
}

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

---@param options gmm.LookOptions
local function check_style(options)
  for _, style in ipairs({ "hd", "pixel" }) do
    for name in pairs(style ~= options.style and OPTIONS[style] or {}) do
      if options[name] then
        check.fail('%s is for style = "%s" (--style %s)', name, style, style)
      end
    end
  end
  local clash = options.style ~= "plain" and options.toon and "toon"
    or options.style == "pixel" and options.antialias and "antialias"
  if options.slices and (options.shadow or (rawget(options, "turns") or 1) > 1) then
    check.fail("slices have no turns or shadow: the game turns a stack itself")
  elseif clash then
    check.fail('%s does not go with style = "%s"', clash, options.style)
  end
  check.either(options, "sun", "sun_around")
  check.either(options, "sun", "sun_height")
  for _, name in ipairs({ "sky", "horizon", "below" }) do
    check.either(options, "sky_picture", name)
  end
end

--- Internal.
---@class gmm.BakeLook
---@field name string of its catalog item
---@field options gmm.LookOptions with their tweaks and their style's defaults
---@field tweaked gmm.LookOptions with their tweaks alone
---@field native userdata
---@field draft? userdata a quick stand-in
---@field sky? gmm.Bytes
---@field lights table
---@field scaled table<number, userdata> by scale

---@param options gmm.LookOptions
---@param lights table
---@param sky? gmm.Bytes
---@return userdata
local function compile(options, lights, sky)
  local toon = options.style == "plain" and toon_ramp(options.toon) or {}
  local palette = options.palette and require("ops.palette.colors").of(options.palette) or {}
  return native.compile(overlay(options, look.camera(options)), toon, palette, lights, sky)
end

---@param tweaked gmm.LookOptions
---@param name string
---@return gmm.BakeLook
function look.finish(tweaked, name)
  local tuned = overlay(USUAL[tweaked.style], tweaked)
  local lined = tuned.style == "pixel" or tuned.style == "hd" and (tweaked.outline_width or 0) > 0
  tuned.outline = tuning.outline(tuned.outline, tuned.style) or tuning.outline(lined, tuned.style)
  tuned.antialias = tuned.style ~= "pixel" and tuned.antialias
  look.styles[tuned.style] = true
  local lights, sky = lights_of(tuned)
  local draft = tuned.style == "hd" and overlay(tuned, { style = "plain", rays = 16, antialias = false }) or nil
  return {
    name = name,
    options = tuned,
    tweaked = tweaked,
    native = compile(tuned, lights, sky),
    sky = sky,
    lights = lights,
    scaled = {},
    draft = draft and compile(draft, lights, sky),
  }
end

--- The same look with tiles of another size. Pixel art is enlarged by its pixels, so it has none above its own.
---@param settled gmm.BakeLook
---@param scale number
---@return userdata?
function look.scaled(settled, scale)
  local options, camera = settled.options, look.camera(settled.options)
  local width, height, rise = camera.tile[1] * scale, camera.tile[2] * scale, camera.rise * scale
  local fits = width >= 1 and math.max(width, height) <= 4096 and rise <= 1e4 and (height > 0 or rise >= 1)
  if not settled.scaled[scale] and fits and (scale < 1 or options.style ~= "pixel") then
    local sized = overlay(options, { tile = { width, height }, rise = rise })
    sized.pitch = nil
    settled.scaled[scale] = compile(sized, settled.lights, settled.sky)
  end
  return settled.scaled[scale]
end

---@param options gmm.LookOptions
---@param model string the first that it is for
---@param fixed? boolean its style cannot be tweaked
---@return gmm.BakeLook
function look.settle(options, model, fixed)
  check_style(options)
  return look.finish(tuning.apply(options, model, not (fixed or options.slices)))
end

--- A model's own look lies over its bake's tweaks, unless it has a style of its own, and so other controls.
---@param settled gmm.BakeLook the bake's
---@param options gmm.LookOptions the bake's, with the model's over them
---@param own gmm.LookOptions the model's alone
---@param model string
---@param fixed? boolean
---@return gmm.BakeLook
function look.vary(settled, options, own, model, fixed)
  if own.style or own.slices then
    return look.settle(options, model, fixed)
  end
  check_style(options)
  local tweaked = overlay(settled.tweaked)
  for name in pairs(own) do
    tweaked[name] = options[name]
  end
  return look.finish(tweaked, settled.name)
end

--- The ramp that the pixel style makes for a colour in the afternoon's light, from dark to bright.
---@param color gmm.Color
---@param options? gmm.RampOptions
---@return gmm.Color[]
function look.ramp(color, options)
  local whole = ISO.look:read(overlay(USUAL.pixel, OPTIONS.ramp:read(options), { style = "pixel" }))
  return native.ramp(compile(whole, lights_of(whole)), color)
end

return look
