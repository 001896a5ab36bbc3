--- Resamples a sprite that stands on a grid, so that its pivot stays on a corner of pixels and ground still meets.

local lattice_of = require("ops.level.lattice")
local level = require("native.level")
local media = require("native.media")
local native = require("native.image")

local MAX_PERIOD, MAX_STEP = 20, 4096

--- The pixels on one side of the pivot, before and after. A few clear ones are added to make their ratio the scale.
---@param reach number
---@param scale number
---@return integer before
---@return integer after
local function side(reach, scale)
  for before = math.ceil(reach), math.ceil(reach) + MAX_PERIOD do
    local after = math.floor(before * scale + 0.5)
    if math.abs(after - before * scale) < 1e-6 then
      return before, after
    end
  end
  local after = math.ceil(reach * scale)
  return math.floor(after / scale + 0.5), after
end

---@param image gmm.Image
---@param options gmm.ResizeOptions with a scale
---@param camera? gmm.Camera
---@param diamond? boolean it is cut to its cell
---@return gmm.Image
return function(image, options, camera, diamond)
  local scale, x, y = options.scale, image.pivot_x, image.pivot_y
  if not (scale and x and y) or x % 1 ~= 0 or y % 1 ~= 0 then
    return native.resize(image, options)
  end
  local left, new_left = side(x, scale)
  local right, new_right = side(image.width - x, scale)
  local top, new_top = side(y, scale)
  local bottom, new_bottom = side(image.height - y, scale)
  local padded = native.crop(image, x - left, y - top, math.max(left + right, 1), math.max(top + bottom, 1))
  local size = { width = math.max(new_left + new_right, 1), height = math.max(new_top + new_bottom, 1) }
  size.filter = options.filter
  local resized = media.with_pivot(native.resize(padded, size), new_left, new_top)
  local seen = camera
    and camera.tile[2] * scale >= 1
    and math.max(table.unpack(camera.tile)) * math.max(scale, 1) <= MAX_STEP
  local from, to = seen and camera and lattice_of(camera, 1), seen and camera and lattice_of(camera, scale)
  return from and to and level.seal(resized, image, from, to, diamond == true) or resized
end
