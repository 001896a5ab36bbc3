--- A whole scene, lit, as square pictures that join.

local frame = require("ops.light.frame")
local nearby = require("ops.scene.nearby")
local sprites = require("engine.set")
local views = require("ops.scene.view")

local APRON = 16 -- pixels round each tile that are lit and thrown away, since bloom spreads so far

--- Calls add with the pixels that each part of the scene may cover, from the scene's corner.
---@param scene gmm.Scene
---@param add fun(left: number, top: number, right: number, bottom: number)
local function each_extent(scene, add)
  local data, near, view = scene:data(), nearby.of(scene), views.at(scene, { 0, 0 }, 0, 0)
  local wide = math.abs(view.right[1]) + math.abs(view.right[2])
  local deep = math.abs(view.down[1]) + math.abs(view.down[2])
  local function around(x, y, spread)
    local left, top = views.project(view, x, y, 0)
    local above, below = spread * deep + near.high * view.rise, spread * deep - near.low * view.rise
    add(left - spread * wide, top - above, left + spread * wide, top + below)
  end
  local STRIDE = 4 -- tiles
  local spread = STRIDE / 2 + math.max(near.ground_spread, near.spread)
  for y = 0, data.size[2] - 1, STRIDE do
    for x = 0, data.size[1] - 1, STRIDE do
      around(x + STRIDE / 2, y + STRIDE / 2, spread)
    end
  end
  for _, piece in ipairs(data.pieces) do
    local own = nearby.spread(scene.looks.used[piece.look])
    if own > near.ground_spread then
      around(piece.at[1], piece.at[2], own)
    end
  end
end

---@param scene gmm.Scene
---@param options gmm.TilesOptions
---@return gmm.Set
return function(scene, options)
  local size, rows, left = options.size or 0, {}, math.huge
  each_extent(scene, function(x0, y0, x1, y1)
    for row = math.floor(y0 / size), math.floor(y1 / size) do
      rows[row] = rows[row] or {}
      for column = math.floor(x0 / size), math.floor(x1 / size) do
        rows[row][column], left = true, math.min(left, column)
      end
    end
  end)
  local set, top = sprites.new(), next(rows)
  for row, columns in pairs(rows) do
    for column in pairs(columns) do
      set:add(("%d_%d"):format(column - left, row - top), function()
        local corner, side = { column * size - APRON, row * size - APRON }, size + 2 * APRON
        local lit = frame(scene, views.at(scene, corner, side, side), options --[[@as gmm.RenderOptions]], true)
        return lit:crop(APRON, APRON, size, size), { x = column * size, y = row * size }
      end)
    end
  end
  return set
end
