--- What there is to stand on, and to run into, at a place in a scene.

local Grid = require("ops.scene.grid")
local boxes = require("ops.scene.boxes")
local relief = require("ops.scene.relief")

---@class gmm.scene.footing
local footing = {}

---@param scene gmm.Scene
---@return { list: number[][], grid: gmm.Grid }
local function index_floors(scene)
  local list = boxes.floors(scene:settled())
  return { list = list, grid = boxes.grid(list) }
end

---@param scene gmm.Scene
---@return gmm.Grid
local function index_pieces(scene)
  return Grid.new(scene.pieces, function(piece)
    local at, footprint = piece.at, piece.look.meta.footprint
    local x, y = footprint[1] / 2, footprint[2] / 2
    return at[1] - x, at[2] - y, at[1] + x, at[2] + y
  end, 4)
end

---@generic T
---@param list T[]
---@param places any[] it is overwritten
---@return T[]
local function picked(list, places)
  for i = 1, #places do
    places[i] = list[places[i]]
  end
  return places
end

--- All of a scene's floors, as boxes.floors lists them.
---@param scene gmm.Scene
---@return number[][]
function footing.all_floors(scene)
  return scene:derive("floors", index_floors).list
end

--- All of its obstacles, which the plan checker and the data share.
---@param scene gmm.Scene
---@return number[][]
function footing.obstacles(scene)
  scene:settled()
  return scene:derive("obstacles", boxes.obstacles)
end

--- The floors that meet an area.
---@param scene gmm.Scene
---@param ... number x0, y0, x1 and y1
---@return number[][]
function footing.floors(scene, ...)
  local floors = scene:derive("floors", index_floors)
  return picked(floors.list, floors.grid:near(...))
end

--- The pieces whose footprints meet an area.
---@param scene gmm.Scene
---@param ... number x0, y0, x1 and y1
---@return gmm.Piece[]
function footing.pieces(scene, ...)
  return picked(scene.pieces, scene:derive("footprints", index_pieces):near(...))
end

--- The tile at a point, which may be on the scene's edge.
---@param scene gmm.Scene
---@param x number
---@param y number
---@return integer column
---@return integer row
function footing.tile(scene, x, y)
  return math.min(math.floor(x), scene.size[1] - 1), math.min(math.floor(y), scene.size[2] - 1)
end

--- Whether the ground of a tile can be walked on.
---@param scene gmm.Scene
---@param index integer x + y * width + 1
---@return boolean
function footing.is_firm(scene, index)
  local tile = scene.tiles[index]
  return scene.slopes[index] ~= nil or tile ~= nil and not tile.solid
end

--- The heights at which one can stand at a point, lowest first. Where there is none, it is the ground's.
---@param scene gmm.Scene
---@param at number[] x, y
---@return number[]
function footing.levels(scene, at)
  local x, y, width = at[1], at[2], scene.size[1]
  local ground, floors = relief.at(scene, x, y), footing.floors(scene, x, y, x, y)
  local column, row = footing.tile(scene, x, y)
  local tops = { footing.is_firm(scene, column + row * width + 1) and ground or nil }
  for _, floor in ipairs(floors) do
    tops[#tops + 1] = (ground == 0 or floor[5] >= ground) and floor[5] or nil
  end
  table.sort(tops)
  local levels = {}
  for i, z in ipairs(tops) do
    local open = not tops[i + 1] or tops[i + 1] - z > boxes.STEP
    for _, floor in ipairs(open and floors or {}) do
      open = open and not boxes.stops(floor[6], floor[5], z)
    end
    levels[#levels + 1] = open and z or nil
  end
  return levels[1] and levels or { ground }
end

---@param levels number[]
---@param z number
---@return number
function footing.nearest(levels, z)
  local nearest = levels[1]
  for _, level in ipairs(levels) do
    nearest = math.abs(level - z) < math.abs(nearest - z) and level or nearest
  end
  return nearest
end

return footing
