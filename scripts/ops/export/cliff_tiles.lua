--- What the tilesets of both editors say of cliffs, ramps and stairs.

local common = require("ops.export.common")
local overlay = require("engine.overlay")
local plan = require("ops.level.plan")
local text = require("native.text")

---@class gmm.export.cliff_tiles
local cliff_tiles = {
  --- A tile's properties, in order, and whether each is a number.
  FIELDS = { { "cliff" }, { "part" }, { "step", true }, { "rise", true }, { "toward" } },
}

--- How many pixels lower than its sprite a tile is drawn. A slope hangs from its head, as a cliff does from its top, so
--- both go in the layer of the ground above them.
---@param meta table<string, any>
---@param camera gmm.Camera
---@return integer
function cliff_tiles.hang(meta, camera)
  return meta.cliff and meta.cliff.rise and common.round(meta.cliff.rise * camera.rise / 2) or 0
end

--- The layout, with each slope's pivot at the height of its head.
---@param layout gmm.Layout
---@param camera gmm.Camera?
---@return gmm.Layout
function cliff_tiles.hung(layout, camera)
  local hung = setmetatable(overlay(layout, { frames = {}, by_name = {} }), getmetatable(layout))
  for i, frame in ipairs(layout.frames) do
    local down = camera and frame.pivot_y and cliff_tiles.hang(frame.meta, camera) or 0
    hung.frames[i] = down > 0 and overlay(frame, { pivot_y = frame.pivot_y - down }) or frame
    hung.by_name[frame.name] = hung.frames[i]
  end
  return hung
end

--- The values of a tile's FIELDS, by name.
---@param tile gmm.CliffTile
---@return table<string, string|number>
function cliff_tiles.values(tile)
  return { cliff = tile.kind, part = tile.part, step = tile.depth, rise = tile.rise, toward = tile.toward }
end

--- A brush paints a plateau: a tile has its terrain on each side that does not drop. A slope has it at its head, so
--- that the cliff opens there, but a brush never picks one.
---@param tile? gmm.CliffTile
---@return boolean[]? joined for -y, +x, +y and -x
function cliff_tiles.joins(tile)
  if not tile or tile.part == "body" or tile.short then
    return nil
  end
  local joined = {}
  for i, side in ipairs(plan.SIDES) do
    joined[i] = side.name == tile.toward or not tile.toward and tile.sides >> i - 1 & 1 == 0
  end
  return joined
end

--- The kinds of cliff among these tiles, by name, and the place of each name in that list.
---@param frames gmm.Frame[]
---@return { name: string, color: integer[] }[]
---@return table<string, integer>
function cliff_tiles.kinds_of(frames)
  local found, list, places = {}, {}, {}
  for _, frame in ipairs(frames) do
    if cliff_tiles.joins(frame.meta.cliff) then
      found[frame.meta.cliff.kind] = true
    end
  end
  for name in pairs(found) do
    local hash = tonumber(text.hash(name):sub(1, 6), 16)
    list[#list + 1] = { name = name, color = { 96 + (hash >> 16) // 2, 64 + (hash >> 8 & 255) // 2, 32 + hash % 128 } }
    places[name] = #list
  end
  return list, places
end

return cliff_tiles
