--- What lies near a place in a scene, so that a frame costs what it shows.

local Grid = require("ops.scene.grid")
local walkers = require("ops.scene.walkers")

--- Internal.
---@class gmm.Nearby
---@field pieces gmm.Grid by all that their sprites and stamps may cover
---@field walkers gmm.Grid by their routes
---@field lights gmm.Grid by what they reach
---@field panes gmm.Grid
---@field low number the least height of anything
---@field high number and the greatest
---@field spread number how far a sprite of the ground or a walker may reach from its place
---@field ground_spread number the same for the ground alone

--- Internal: a walker at one instant.
---@class gmm.Posed
---@field number integer
---@field at number[]
---@field look string
---@field walker gmm.Walker

---@class gmm.scene.nearby
local nearby = {}

local GROWTH = 1 -- a later frame may be this much larger than the first

--- How far a look's sprites may reach from its origin, in tiles along either axis.
---@param look gmm.Look
---@return number
function nearby.spread(look)
  local low, high = look.meta.bounds.min, look.meta.bounds.max
  return math.max(-low[1], -low[2], high[1], high[2]) + (look.frames[2] and GROWTH or 0.25)
end

---@param scene gmm.Scene
---@return gmm.Nearby
local function index(scene)
  local data, looks = scene:data(), scene.looks.used
  local found, hills = { low = 0, high = 0, spread = 0, ground_spread = 0 }, 0
  for _, height in ipairs(data.ground.heights or {}) do
    hills = height > hills and height or hills
  end
  local spreads = {}
  local function note(name, z)
    local look = looks[name]
    local bounds, growth = look.meta.bounds, look.frames[2] and GROWTH or 0
    found.low = math.min(found.low, math.min(z, 0) + bounds.min[3] - growth)
    found.high, spreads[name] = math.max(found.high, z + bounds.max[3] + growth), spreads[name] or nearby.spread(look)
    return spreads[name]
  end
  for _, name in ipairs(data.ground.looks) do
    found.ground_spread = math.max(found.ground_spread, note(name, hills))
  end
  found.pieces = Grid.new(data.pieces, function(piece)
    local spread, x, y = note(piece.look, piece.at[3]), piece.at[1], piece.at[2]
    return x - spread, y - spread, x + spread, y + spread
  end)
  found.walkers = Grid.new(data.walkers, function(walker)
    local x0, y0, x1, y1 = math.huge, math.huge, -math.huge, -math.huge
    for _, leg in ipairs(walker.legs) do
      local x, y = leg.from[1], leg.from[2]
      found.spread = math.max(found.spread, note(leg.look, math.max(leg.from[3], leg.to[3])))
      x0, y0, x1, y1 = math.min(x0, x), math.min(y0, y), math.max(x1, x), math.max(y1, y)
    end
    return x0, y0, x1, y1
  end, 64)
  found.lights = Grid.new(data.lights, function(light)
    local x, y, radius = light.at[1], light.at[2], light.radius
    return x - radius, y - radius, x + radius, y + radius
  end, 32)
  found.panes = Grid.new(data.panes or {}, function(pane)
    return pane.min[1], pane.min[2], pane.max[1], pane.max[2]
  end)
  return found
end

---@param scene gmm.Scene
---@return gmm.Nearby
function nearby.of(scene)
  return scene:derive("nearby", index)
end

--- The walkers who are within so many tiles of an area.
---@param scene gmm.Scene
---@param area gmm.Area
---@param margin number
---@param seconds number
---@return gmm.Posed[]
function nearby.walkers(scene, area, margin, seconds)
  local all, posed = scene:data().walkers, {}
  local x0, y0, x1, y1 = area[1] - margin, area[2] - margin, area[3] + margin, area[4] + margin
  for _, number in ipairs(nearby.of(scene).walkers:near(x0, y0, x1, y1)) do
    local x, y, look, z = walkers.pose(all[number], seconds)
    if x >= x0 and x <= x1 and y >= y0 and y <= y1 then
      posed[#posed + 1] = { number = number, at = { x, y, z }, look = look, walker = all[number] }
    end
  end
  return posed
end

return nearby
