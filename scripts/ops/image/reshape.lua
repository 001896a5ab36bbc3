--- Flips, crops, pads and resizes a set: its pixels, and what its metadata says of them.

local media = require("native.media")
local moved = require("ops.iso.moved")
local native = require("native.image")
local overlay = require("engine.overlay")
local resample = require("ops.image.resample")
local scales = require("engine.scales")
local vector = require("ops.iso.vector")
local warn = require("engine.outputs").warn

---@class gmm.reshape
local reshape = {}

--- Seen along the diagonal, left to right is x to y.
local SWAP = { { 0, 1, 0 }, { 1, 0, 0 }, { 0, 0, 1 }, { 0, 0, 0 } }

---@param items table?
---@param change fun(item: any, transform: gmm.Transform): any
---@return table?
local function each_swapped(items, change)
  local changed = {}
  for key, item in pairs(items or {}) do
    changed[key] = change(item, SWAP)
  end
  return items and changed
end

---@param meta table<string, any> changed in place
local function mirror_model(meta)
  meta.footprint = meta.footprint and { meta.footprint[2], meta.footprint[1] }
  meta.bounds = meta.bounds and moved(meta.bounds, SWAP)
  meta.marks, meta.lights = each_swapped(meta.marks, moved), each_swapped(meta.lights, moved)
  meta.floors = each_swapped(meta.floors, moved)
  meta.points = each_swapped(meta.points, function(point)
    return vector.apply(SWAP, point)
  end)
  meta.corners = meta.corners and { meta.corners[1], meta.corners[4], meta.corners[3], meta.corners[2] }
  meta.stamp = meta.stamp and media.transpose(meta.stamp)
  meta.opaque_stamp = meta.opaque_stamp and media.transpose(meta.opaque_stamp)
end

---@param set gmm.Set
---@param across boolean
---@param down boolean
---@return gmm.Set
function reshape.flip(set, across, down)
  local camera = set.info.camera
  if camera and (down or camera.right[1] ~= -camera.right[2]) then
    warn(
      "a flip keeps world normals and heights true only left to right, at a yaw of 45; use m:mirror or a scale of -1"
    )
  end
  return set:map(function(image, _, meta)
    local own = overlay(meta)
    if meta.borders then
      local left, top, right, bottom = table.unpack(meta.borders)
      own.borders =
        { across and right or left, down and bottom or top, across and left or right, down and top or bottom }
    end
    if camera and across then
      mirror_model(own)
    end
    return scales.follow(image, function(source)
      return native.flip(source, across, down)
    end), own
  end)
end

---@param set gmm.Set
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return gmm.Set
function reshape.crop(set, x, y, width, height)
  return set:map(function(image, _, meta)
    local cropped = native.crop(image, x, y, width, height)
    if not meta.borders then
      return cropped
    end
    local own, removed = overlay(meta), { x, y, image.width - x - width, image.height - y - height }
    own.borders = {}
    for i, border in ipairs(meta.borders) do
      own.borders[i] = math.min(math.max(border - removed[i], 0), i % 2 == 1 and width or height)
    end
    return cropped, own
  end)
end

---@param set gmm.Set
---@param margin_of fun(image: gmm.Image): integer
---@return gmm.Set
function reshape.pad(set, margin_of)
  return set:map(function(image, _, meta)
    local added, own = margin_of(image), overlay(meta)
    own.borders = meta.borders and {}
    for side, border in pairs(meta.borders or {}) do
      own.borders[side] = border + added
    end
    return scales.follow(image, function(source, scale)
      return source:pad(math.ceil(added * scale))
    end), own
  end)
end

--- A set's info, for its sprites at another scale.
---@param info table<string, any>
---@param scale? number none if each sprite has its own, which no camera describes
---@return table<string, any>
function reshape.scaled_info(info, scale)
  local function times(pair)
    return { pair[1] * scale, pair[2] * scale }
  end
  local own, camera = overlay(info), scale and info.camera
  own.camera = camera and { right = times(camera.right), down = times(camera.down), tile = times(camera.tile) }
  if camera then
    own.camera.rise = camera.rise * scale
  end
  return own
end

---@param set gmm.Set
---@param options gmm.ResizeOptions
---@return gmm.Set
function reshape.resize(set, options)
  local resized = set:map(function(image, _, meta)
    local sized = meta.diamond and resample(image, options, set.info.camera, true) or native.resize(image, options)
    if not meta.borders then
      return sized
    end
    local own = overlay(meta)
    own.borders = {}
    for i, border in ipairs(meta.borders) do
      local side = i % 2 == 1 and "width" or "height"
      own.borders[i] = border * sized[side] // image[side]
    end
    return sized, own
  end)
  resized.info = reshape.scaled_info(set.info, options.scale)
  return resized
end

return reshape
