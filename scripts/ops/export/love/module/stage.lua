--- A gmm scene in a world: its ground, what stands on it, its walkers, and where one can walk.

local Renderer = require("ops.export.love.module.renderer")
local Sprite = require("ops.export.love.module.sprite")
local love = require("love")

local STEP, HEADROOM, HALF_WIDTH = 0.3, 0.9, 0.17 -- of someone who walks

---@class GmmLove.Stage
---@field world GmmLove.World
---@field data gmm.SceneData
---@field pieces GmmLove.Sprite[]
---@field walkers GmmLove.Sprite[]
---@field looks GmmLove.Sprite[] the ground's; all tiles of one play together
---@field slopes table<integer, number[]> by tile
---@field cliffs table<integer, integer[]> by tile, places in the scene's list
---@field obstacles table<integer, number[][]> by tile, those that may matter to a point in it
---@field floors table<integer, number[][]>
---@field top number the highest ground
---@field relief? any an image of the ground's heights and slopes
local Stage = {}
Stage.__index = Stage

local LEVEL, NONE = { 0, 0, 0 }, {}

---@param self GmmLove.Stage
local function read_hills(self)
  local ground, width = self.data.ground, self.data.size[1]
  for _, slope in ipairs(ground.slopes or NONE) do
    self.slopes[slope[1]] = slope
  end
  for i = 1, #(ground.cliffs or NONE), 3 do
    self.cliffs[ground.cliffs[i]] = self.cliffs[ground.cliffs[i]] or {}
    table.insert(self.cliffs[ground.cliffs[i]], i)
  end
  local pixels = love.image.newImageData(width, self.data.size[2], "rgba32f")
  pixels:mapPixel(function(x, y)
    local height, slope = ground.heights[x + y * width + 1], self.slopes[x + y * width] or LEVEL
    self.top = math.max(self.top, height + 0.6)
    return height, slope[2], slope[3], 1
  end)
  self.relief = love.graphics.newImage(pixels)
  self.relief:setFilter("nearest")
end

--- A key for any tile, since a floor may reach beyond the scene.
---@param x number
---@param y number
---@return integer
local function key_of(x, y)
  return math.floor(x) + math.floor(y) * 4096
end

---@param boxes number[][]
---@return table<integer, number[][]>
local function by_tile(boxes)
  local tiles = {}
  for _, box in ipairs(boxes) do
    for y = math.floor(box[2] - HALF_WIDTH), box[4] + HALF_WIDTH do
      for x = math.floor(box[1] - HALF_WIDTH), box[3] + HALF_WIDTH do
        local key = key_of(x, y)
        tiles[key] = tiles[key] or {}
        table.insert(tiles[key], box)
      end
    end
  end
  return tiles
end

---@param world GmmLove.World
---@param data gmm.SceneData
---@return GmmLove.Stage
function Stage.new(world, data)
  local self = { world = world, data = data, pieces = {}, walkers = {}, looks = {}, slopes = {}, cliffs = {}, top = 0 }
  self.obstacles, self.floors = by_tile(data.obstacles), by_tile(data.floors)
  setmetatable(self, Stage)
  for i, name in ipairs(data.ground.looks) do
    self.looks[i] = Sprite.new(world.atlas, name)
  end
  if data.ground.heights then
    read_hills(self)
  end
  for i, walker in ipairs(data.walkers) do
    self.walkers[i] = world:add(walker.legs[1].look, 0, 0, 0, { walker = true, lit = walker.lights ~= nil })
    self.walkers[i].number = #data.lights + i
  end
  for i, piece in ipairs(data.pieces) do
    local options = { ground = piece.flat, casts = piece.casts == true, lit = false, walker = false }
    local sprite = world:add(piece.look, piece.at[1], piece.at[2], piece.at[3], options)
    self.pieces[i], sprite.bias, sprite.surface = sprite, piece.bias, piece.window and Renderer.WINDOW or sprite.surface
  end
  for i = #data.lights, 1, -1 do
    local light = data.lights[i]
    local own = self.pieces[light.piece]
    if own then
      own.lit, own.number = true, i
    else
      local options = { color = light.color, radius = light.radius, intensity = light.intensity }
      local lamp = world:light(light.kind, light.at[1], light.at[2], light.at[3], options)
      lamp.flicker, lamp.by_day, lamp.beam, lamp.number = light.flicker, light.by_day, light.beam, i
    end
  end
  world:look_at(data.look_at[1], data.look_at[2], data.look_at[3])
  world.pieces, world.walkers, world.data = self.pieces, self.walkers, data
  self:update()
  return self
end

--- Puts the walkers and the ground's animations where the world's clock has them.
function Stage:update()
  local seconds = self.world.seconds
  for _, look in ipairs(self.looks) do
    look:seek(seconds)
  end
  for i, walker in ipairs(self.data.walkers) do
    local left, index = (seconds + walker.phase) % walker.period, 1
    while walker.legs[index + 1] and left >= walker.legs[index].seconds do
      left, index = left - walker.legs[index].seconds, index + 1
    end
    local leg = walker.legs[index]
    local a, b, part = leg.from, leg.to, left / leg.seconds
    self.walkers[i]:move(a[1] + (b[1] - a[1]) * part, a[2] + (b[2] - a[2]) * part, a[3] + (b[3] - a[3]) * part)
    self.walkers[i]:play(leg.look):seek(seconds)
  end
end

--- Calls draw for the tiles of an area, and then for their cliffs.
---@param area number[]
---@param draw fun(frame: string, x: number, y: number, z: number, bias: number, surface: integer)
function Stage:each_tile(area, draw)
  local ground, size = self.data.ground, self.data.size
  local heights, cliffs = ground.heights or NONE, ground.cliffs or NONE
  for pass = 1, cliffs[1] and 2 or 1 do
    for y = math.max(math.floor(area[2]), 0), math.min(area[4], size[2] - 1) do
      for x = math.max(math.floor(area[1]), 0), math.min(area[3], size[1] - 1) do
        local tile = x + y * size[1]
        if pass == 1 and ground.tiles[tile + 1] > 0 then
          draw(self.looks[ground.tiles[tile + 1]].frame, x + 0.5, y + 0.5, heights[tile + 1] or 0, 0, Renderer.GROUND)
        end
        for _, i in ipairs(pass == 2 and self.cliffs[tile] or NONE) do
          draw(self.looks[cliffs[i + 1]].frame, x + 0.5, y + 0.5, cliffs[i + 2], 0, Renderer.OBJECT)
        end
      end
    end
  end
end

--- The number of the tile under a point, or nil beyond the scene.
---@param x number
---@param y number
---@return integer?
function Stage:tile(x, y)
  local size = self.data.size
  return x >= 0 and y >= 0 and x < size[1] and y < size[2] and math.floor(x) + math.floor(y) * size[1] or nil
end

---@param x number
---@param y number
---@return number
function Stage:height(x, y)
  local tile, heights = self:tile(x, y), self.data.ground.heights
  if not (tile and heights) then
    return 0
  end
  local slope = self.slopes[tile] or LEVEL
  return heights[tile + 1] + slope[2] * (x % 1 - 0.5) + slope[3] * (y % 1 - 0.5)
end

---@param box number[]
---@param x number
---@param y number
---@param margin number
---@return boolean
local function holds(box, x, y, margin)
  return x > box[1] - margin and y > box[2] - margin and x < box[3] + margin and y < box[4] + margin
end

--- Whether something would stop one who stands at z, within a margin of x, y.
---@param x number
---@param y number
---@param z number
---@param margin number up to HALF_WIDTH
---@return boolean
function Stage:stops(x, y, z, margin)
  for _, box in ipairs(self.obstacles[key_of(x, y)] or NONE) do
    if holds(box, x, y, margin) and box[5] - z < HEADROOM and box[6] - z > STEP and self.pieces[box[7]].world then
      return true
    end
  end
  return false
end

---@param x number
---@param y number
---@param z number
---@return number?
function Stage:footing(x, y, z)
  local tile, ground = self:tile(x, y), self:height(x, y)
  local best = tile and self.data.ground.solid[tile + 1] == 0 and math.abs(ground - z) <= STEP and ground or nil
  for _, floor in ipairs(self.floors[key_of(x, y)] or NONE) do
    if holds(floor, x, y, 1e-3) and math.abs(floor[5] - z) <= STEP and self.pieces[floor[7]].world then
      best = math.max(best or floor[5], floor[5])
    end
  end
  return best and not self:stops(x, y, best, HALF_WIDTH) and best or nil
end

return Stage
