--- What the camera sees of a scene's relief at one place on the screen.

local relief = require("ops.scene.relief")

---@param scene gmm.Scene
---@return number
local function summit_of(scene)
  local summit = 0
  for index = 1, scene.size[1] * scene.size[2] do
    local slope = scene.slopes[index]
    summit = math.max(summit, (scene.heights[index] or 0) + (slope and slope.rise / 2 or 0))
  end
  return summit
end

--- A function from a point to the height of the nearest ground or cliff that shows in its place, or else 0. The
--- relief must not change while it is in use.
---@param scene gmm.Scene
---@param nearer number tiles along x and along y that a tile of height makes up for on the screen
---@return fun(x: number, y: number, z: number): number
return function(scene, nearer)
  local summit, width, depth = scene.hilly and summit_of(scene) or 0, scene.size[1], scene.size[2]
  return function(x, y, z)
    x, y = x - nearer * z, y - nearer * z
    local high = summit
    local column, row = math.floor(x + nearer * high), math.floor(y + nearer * high)
    while high > 0 do
      local by_x, by_y, index = (column - x) / nearer, (row - y) / nearer, column + row * width + 1
      local low, inside = math.max(by_x, by_y, 0), column >= 0 and row >= 0 and column < width and row < depth
      if inside and (scene.tiles[index] or scene.slopes[index]) then
        local entering = high - relief.on_tile(scene, column, row, x + nearer * high, y + nearer * high)
        local leaving = low - relief.on_tile(scene, column, row, x + nearer * low, y + nearer * low)
        if entering <= 0 then
          return high
        elseif leaving <= 0 then
          return scene.slopes[index] and low + (high - low) * leaving / (leaving - entering)
            or scene.heights[index]
            or 0
        end
      end
      high, column, row = low, by_x >= by_y and column - 1 or column, by_y >= by_x and row - 1 or row
    end
    return 0
  end
end
