--- How a bake looks: the camera, the light and the finish.

local check = require("engine.check")
local image = require("ops.image")
local native = require("native.bake")
local step = require("native.step")
local vector = require("ops.iso.vector")

---@class gmm.LookOptions
---@field tile? number|number[] a tile's width in pixels (32), or its width and height
---@field rise? number pixels for each tile of height; 11/16 of the tile's width by default
---@field yaw? number degrees; 45 looks along the diagonal, 0 straight at the +y side
---@field pitch? number degrees down, for a true orthographic view: 0 is from the side, 90 from above
---@field sun? gmm.Vec3 toward the light of the colour layer; by default it is high on the viewer's left
---@field rays? integer for ambient occlusion; 32 by default
---@field reach? number how far occlusion reaches, in tiles; 1 by default
---@field ground? boolean whether the ground occludes; true by default
---@field outline? boolean|number how much darker edges are
---@field toon? integer|number[] how many steps light has, or their brightnesses
---@field palette? gmm.Color[]|gmm.Image|string
---@field antialias? boolean soft alpha at the silhouette
---@field shadow? boolean add a NAME.shadow sprite
---@field stamp? boolean make a stamp; true by default

--- Pixels from the pivot are (right . xy, down . xy - rise * z).
---@class gmm.Camera
---@field right number[]
---@field down number[]
---@field rise number
---@field tile number[]

---@class gmm.iso.look
local look = {
  CAMERA = { "tile", "rise", "yaw", "pitch" },
  FIELDS = {
    "tile",
    "rise",
    "yaw",
    "pitch",
    "sun",
    "rays",
    "reach",
    "ground",
    "outline",
    "toon",
    "palette",
    "antialias",
    "shadow",
    "stamp",
  },
}

local SUN = { 0.13, 0.6, 0.79 }
local OUTLINE = 0.3
local MAX_PALETTE = 256
local DARKEST, BRIGHTEST = 0.62, 1.04

---@param options gmm.LookOptions
---@return gmm.Camera
function look.camera(options)
  local tile = options.tile or 32
  local size = type(tile) == "table" and check.list(tile, "tile", 2, 2) or { tile }
  local width = check.number(size[1], "tile", 1, 4096)
  local height, rise = check.number(size[2] or width / 2, "tile", 0, 4096), width * 11 / 16
  -- The cosine as a sine, so that the two are equal on the diagonal and the usual camera has exact numbers.
  local yaw = check.number(options.yaw or 45, "yaw")
  local a, b = vector.sincos(90 - yaw), vector.sincos(yaw)
  local span = math.abs(a) + math.abs(b)
  a, b = a / span, b / span
  if options.pitch then
    if size[2] then
      check.fail("give pitch or a tile's height, not both")
    end
    local sine, cosine = vector.sincos(check.number(options.pitch, "pitch", 0, 90))
    height, rise = width * sine, width / span * cosine
  end
  rise = check.number(options.rise or rise, "rise", height > 0 and 0 or 1, 1e4)
  return { right = { width * a, -width * b }, down = { height * b, height * a }, rise = rise, tile = { width, height } }
end

---@param toon integer|number[]|false|nil
---@return number[]?
local function toon_ramp(toon)
  if not toon or type(toon) == "table" then
    return toon and check.list(toon, "toon", 1, 16) or nil
  end
  local ramp = {}
  for i = 1, check.integer(toon, "toon", 2, 16) do
    ramp[i] = DARKEST + (BRIGHTEST - DARKEST) * (i - 1) / (toon - 1)
  end
  return ramp
end

--- A palette may be a picture of its colours, as palette sites offer them.
---@param palette any
---@return gmm.Color[]?
local function palette_colors(palette)
  palette = type(palette) == "string" and image.load(palette) or palette
  if not step.is_handle(palette) then
    return palette and check.list(palette, "palette", 1, MAX_PALETTE) or nil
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
  check.optional(options, "boolean", "shadow", "stamp")
  local camera = look.camera(options)
  return native.look({
    right = camera.right,
    down = camera.down,
    rise = camera.rise,
    sun = options.sun or vector.apply(vector.transform({ rotate = 45 - (options.yaw or 45) }), SUN),
    rays = options.rays,
    reach = options.reach,
    ground = options.ground,
    antialias = options.antialias,
    outline = options.outline == true and OUTLINE or options.outline or nil,
    toon = toon_ramp(options.toon),
    palette = palette_colors(options.palette),
  })
end

return look
