--- Where a frame lies over a scene.

local relief = require("ops.scene.relief")

--- A point is at pixel (right . xy - corner[1], down . xy - rise z - corner[2]).
---@class gmm.View
---@field width integer
---@field height integer
---@field right number[]
---@field down number[]
---@field rise number
---@field corner integer[]

--- Internal: x0, y0, x1 and y1, in tiles from the scene's corner.
---@alias gmm.Area number[]

---@class gmm.scene.views
local views = {}

--- The nearest pixel corner to a point.
---@param view gmm.View
---@param x number
---@param y number
---@param z number
---@return integer x
---@return integer y
function views.project(view, x, y, z)
  return math.floor(view.right[1] * x + view.right[2] * y + 0.5) - view.corner[1],
    math.floor(view.down[1] * x + view.down[2] * y - view.rise * z + 0.5) - view.corner[2]
end

---@param scene gmm.Scene
---@param corner integer[]
---@param width integer
---@param height integer
---@return gmm.View
function views.at(scene, corner, width, height)
  local camera = scene:data().camera
  return {
    right = camera.right,
    down = camera.down,
    rise = camera.rise,
    corner = corner,
    width = width,
    height = height,
  }
end

--- By default the frame is 640x360, or as much larger as a whole room needs.
---@param scene gmm.Scene
---@param options gmm.ShotOptions
---@return gmm.View
function views.of(scene, options)
  local data, view = scene:data(), views.at(scene, { 0, 0 }, 0, 0)
  local function side(given, least, along, extra)
    local needed = math.abs(along[1]) * data.size[1] + math.abs(along[2]) * data.size[2] + extra
    local fitted = data.ceiling and math.min(math.max(least, math.ceil((needed + 16) / 8) * 8), 4096)
    return given or fitted or least
  end
  view.width = side(options.width, 640, view.right, 0)
  view.height = side(options.height, 360, view.down, view.rise * (data.ceiling or 0))
  local middle = options.look_at and scene:tile(options.look_at, "look_at") or data.look_at
  local z = data.ceiling and data.ceiling / 2 or 0.5 + relief.at(scene, middle[1], middle[2])
  local x, y = views.project(view, middle[1], middle[2], z)
  view.corner = { x - view.width // 2, y - view.height // 2 }
  return view
end

--- The part of the scene in which the frame shows anything between two heights, and so many tiles round that.
---@param scene gmm.Scene
---@param view gmm.View
---@param low number
---@param high number
---@param margin number
---@return gmm.Area
function views.area(scene, view, low, high, margin)
  local right, down, area = view.right, view.down, { math.huge, math.huge, -math.huge, -math.huge }
  local scale = 1 / (right[1] * down[2] - right[2] * down[1])
  for i = 0, 7 do
    local across = view.corner[1] + (i & 1) * view.width
    local along = view.corner[2] + (i >> 1 & 1) * view.height + view.rise * (i < 4 and low or high)
    local point = { (across * down[2] - along * right[2]) * scale, (along * right[1] - across * down[1]) * scale }
    for axis, at in ipairs(point) do
      area[axis], area[axis + 2] = math.min(area[axis], at - margin), math.max(area[axis + 2], at + margin)
    end
  end
  for i = 1, 4 do -- what a camera that scenes refuse makes of it is no number
    area[i] = area[i] > -margin - 2 and math.min(area[i], scene.size[(i - 1) % 2 + 1] + margin + 2) or -margin - 2
  end
  return area
end

return views
