-- Run `gmm build pipelines/game.lua`, and then `love .` in this folder.
local love = require("love")

local DAY = 60 -- seconds
local SPEED = 2.2 -- tiles a second
local ROWS = 360 -- of the picture, about; it is enlarged by a whole number to fill the window

--- Where the hero strolls until a key is pressed: through the gate and the barley, and behind the stones and trees.
-- stylua: ignore
local STROLL = {
  { 22.5, 17.6 }, { 18.6, 17.6 }, { 17.6, 21 }, { 16.6, 27 }, { 18, 29.6 },
  { 23, 29.6 }, { 27.4, 26 }, { 27.4, 22 }, { 22.5, 22 },
}

local game = { stop = 1 }

function love.load()
  love.graphics.setDefaultFilter("nearest")
  game.world = require("assets.game.atlas"):scene()
  game.world.time = 0.62
  game.hero = game.world:add("hero", 22.5, 25)
end

---@param ... string
---@return integer
local function held(...)
  return love.keyboard.isDown(...) and 1 or 0
end

--- The way that the hero wants to go, on the ground.
---@return number dx
---@return number dy
local function wanted_way()
  local across, down = held("right", "d") - held("left", "a"), held("down", "s") - held("up", "w")
  if across ~= 0 or down ~= 0 then
    game.stop = nil
  end
  if not game.stop then
    return across + down, down - across
  end
  local dx, dy = STROLL[game.stop][1] - game.hero.x, STROLL[game.stop][2] - game.hero.y
  if dx * dx + dy * dy < 0.05 then
    game.stop = game.stop % #STROLL + 1
  end
  return dx, dy
end

---@param dx number
---@param dy number
local function step(dx, dy)
  local hero = game.hero
  local z = game.world:footing(hero.x + dx, hero.y + dy, hero.z)
  if z then
    hero:move(hero.x + dx, hero.y + dy, z)
  end
end

---@param dt number
function love.update(dt)
  dt = math.min(dt, 0.1)
  local world, hero, dx, dy = game.world, game.hero, wanted_way()
  local length = math.sqrt(dx * dx + dy * dy)
  hero:play(length > 0 and "walk" or "idle"):face(dx, dy)
  if length > 0 then
    step(dx / length * SPEED * dt, 0) -- one axis at a time, to slide along what is in the way
    step(0, dy / length * SPEED * dt)
  end
  world.time = (world.time + dt / DAY * (1 + 9 * held("space"))) % 1
  world:look_at(hero.x, hero.y, hero.z + 0.5)
  world:update(dt)
end

---@param key string
function love.keypressed(key)
  if key == "r" then
    game.world.weather = game.world.weather == "rain" and "clear" or "rain"
  elseif key == "escape" then
    love.event.quit()
  end
end

function love.draw()
  local width, height = love.graphics.getDimensions()
  local zoom, minutes = math.max(math.floor(height / ROWS + 0.5), 1), math.floor(game.world.time * 24 * 60)
  love.graphics.push()
  love.graphics.scale(zoom)
  game.world:draw(width / zoom, height / zoom)
  love.graphics.pop()
  local help = "%02d:%02d     Arrows: walk     Space: hurry the day     R: rain"
  love.graphics.print(help:format(math.floor(minutes / 60), minutes % 60), 12, height - 24)
end

return game
