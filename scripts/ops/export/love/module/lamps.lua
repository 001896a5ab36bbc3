--- The lights that reach a view, as the shader takes them.

local check = require("ops.export.love.module.check")
local day = require("ops.export.love.module.day")

local MOST = 64 -- as in the shader
local BODY = 0.35 -- the radius of one who carries a light, and casts no shadow from it
local CLEARANCE = 0.1
local ALL_ROUND, NONE = { 0, 0, 0, 1 }, {}

--- Draws a carried light in toward its carrier: one that reached into a wall would go out.
---@param stage GmmLove.Stage
---@param at number[]
---@param carrier GmmLove.Sprite
local function keep_clear(stage, at, carrier)
  local dx, dy = (at[1] - carrier.x) / 16, (at[2] - carrier.y) / 16
  for _ = 1, 16 do
    if not stage:stops(at[1], at[2], carrier.z, CLEARANCE) then
      return
    end
    at[1], at[2] = at[1] - dx, at[2] - dy
  end
end

--- Past the most that the shader takes, those furthest from the middle are left out.
---@param world GmmLove.World
---@param view GmmLove.View
---@param moment table<string, any>
---@return number[][] notes three for each
return function(world, view, moment)
  local wide = math.sqrt(view.right[1] ^ 2 + view.right[2] ^ 2)
  local tall = math.sqrt(view.down[1] ^ 2 + view.down[2] ^ 2 + view.rise ^ 2)
  local lamps, notes = {}, {}
  local function offer(light, number, x, y, z, carrier)
    local gain, left, top = day.gain(moment, light, number), view:project(x, y, z)
    local across, along = math.abs(left - view.width / 2), math.abs(top - view.height / 2)
    if
      gain > 1e-4
      and across < view.width / 2 + light.radius * wide
      and along < view.height / 2 + light.radius * tall
    then
      local own = carrier and -math.sqrt(light.at[1] ^ 2 + light.at[2] ^ 2) - BODY or world.lighting.fixture
      local color, at =
        { light.color[1] * gain, light.color[2] * gain, light.color[3] * gain, own }, { x, y, z, light.radius }
      lamps[#lamps + 1] = { at, color, light.beam or ALL_ROUND, far = across + along, carrier = carrier }
    end
  end
  for _, light in ipairs(world.lights) do
    local x, y, z =
      check.number(light.x, "a light's x"), check.number(light.y, "a light's y"), check.number(light.z, "a light's z")
    offer(light, light.number, x, y, z)
  end
  for _, sprite in ipairs(world.sprites) do
    for i, light in ipairs(sprite.lit and world.lighting.frames[sprite.frame] or NONE) do
      local at, number = light.at, sprite.number + (sprite.walker and 0 or i - 1)
      offer(light, number, sprite.x + at[1], sprite.y + at[2], sprite.z + at[3], sprite.walker and sprite)
    end
  end
  if #lamps > MOST then
    table.sort(lamps, function(a, b)
      return a.far < b.far
    end)
  end
  for i = 1, math.min(#lamps, MOST) do
    if lamps[i].carrier and world.stage then
      keep_clear(world.stage, lamps[i][1], lamps[i].carrier)
    end
    notes[3 * i - 2], notes[3 * i - 1], notes[3 * i] = lamps[i][1], lamps[i][2], lamps[i][3]
  end
  return notes
end
