--- The grid that an atlas's sprites stand on: a bake's, or the one that the option `tile` gives to drawings.

local media = require("native.media")
local reshape = require("ops.image.reshape")
local sides = require("ops.image.options").sides

---@class gmm.pack.grid
local grid = {}

---@param info table<string, any> a set's
---@param settings gmm.PackSettings
---@return gmm.Camera?
function grid.camera(info, settings)
  if info.camera or not settings.tile then
    return info.camera
  end
  local square = settings.tile_shape == "square"
  local size = type(settings.tile) == "number" and not square and { settings.tile, math.max(settings.tile // 2, 1) }
    or sides(settings.tile)
  local width, height = size[1], size[2]
  return {
    right = square and { width, 0 } or { width / 2, -width / 2 },
    down = square and { 0, height } or { height / 2, height / 2 },
    rise = height,
    tile = { width, height },
  }
end

--- That grid at a layout's scale.
---@param layout gmm.Layout
---@return gmm.Camera?
function grid.of(layout)
  return reshape.scaled_info({ camera = grid.camera(layout.info, layout.settings) }, layout.scale).camera
end

--- A drawing with its pivot at the middle of its cell. Unless the pack's pivot says where that is, its lower edge is
--- the cell's, as in Tiled.
---@param image gmm.Image
---@param camera gmm.Camera
---@param pivot? number[] fractions of its size
---@return gmm.Image
function grid.stand(image, camera, pivot)
  if image.pivot_x then
    return image
  end
  local x, y = table.unpack(pivot or { 0.5, 1 })
  return media.with_pivot(
    image,
    image.width * x // 1,
    y == 1 and image.height - camera.tile[2] // 2 or image.height * y // 1
  )
end

return grid
