--- Sprites and lights at places, under a sky. Positions are in tiles.

local Renderer = require("ops.export.love.module.renderer")
local Sprite = require("ops.export.love.module.sprite")
local View = require("ops.export.love.module.view")
local check = require("ops.export.love.module.check")
local day = require("ops.export.love.module.day")
local love = require("love")

local BIAS = 0.002 -- what lies flat on the ground wins over it

local SPRITE_OPTIONS = { ground = "boolean", casts = "boolean", lit = "boolean", walker = "boolean" }
local LIGHT_OPTIONS =
  { color = "table", radius = "number", intensity = "number", flicker = "number", by_day = "number" }

---@class GmmLove.World
---@field time number of day: 0.25 is sunrise and 0.75 sunset
---@field weather string
---@field seconds number
---@field sprites GmmLove.Sprite[]
---@field lights table[] those with no sprite
---@field atlas GmmLove.Atlas
---@field lighting table
---@field weathers table<string, table>
---@field middle number[]
---@field size integer[] of the last picture
---@field count integer of all that was ever added
---@field stage? GmmLove.Stage
---@field data? gmm.SceneData its scene's, as are the next two
---@field pieces? GmmLove.Sprite[]
---@field walkers? GmmLove.Sprite[]
local World = { noun = "a world" }
World.__index = World

---@param atlas GmmLove.Atlas
---@param lighting table
---@param days table[]
---@return GmmLove.World
function World.new(atlas, lighting, days)
  local self = { atlas = atlas, lighting = lighting, weathers = days[lighting.day], weather = lighting.weather }
  self.time, self.seconds, self.count, self.sprites, self.lights, self.middle = 0.4, 0, 0, {}, {}, { 0, 0, 0 }
  self.size = { love.graphics.getDimensions() }
  atlas.renderer = atlas.renderer or Renderer.new(atlas)
  return setmetatable(self, World)
end

---@generic T
---@param self GmmLove.World
---@param list T[]
---@param thing any
---@return T
local function enter(self, list, thing)
  self.count = self.count + 1
  list[#list + 1], thing.world, thing.slot, thing.number = thing, self, #list + 1, self.count
  return thing
end

---@param name string a sprite, an animation or a model
---@param x number
---@param y number
---@param z? number by default on the ground
---@param options? { ground?: boolean, casts?: boolean, lit?: boolean, walker?: boolean }
---@return GmmLove.Sprite
function World:add(name, x, y, z, options)
  check.self(self, World)
  options = check.options(options, SPRITE_OPTIONS)
  local sprite, ground = Sprite.new(self.atlas, name):move(x, y, z or self:height(x, y)), options.ground
  if not self.atlas.frames[sprite.frame].height_range then
    check.fail('"%s" has no heights, so it cannot be in a world; draw it with atlas:draw', name)
  end
  sprite.walker = options.walker
  if options.walker == nil then
    local model = sprite.look.stem:match("^.*/")
    sprite.walker = model ~= nil and self.atlas.looks[model .. "walk"] ~= nil
  end
  sprite.lit, sprite.casts = options.lit ~= false, options.casts or options.casts == nil and not ground
  sprite.bias, sprite.surface = ground and 0 or BIAS, ground and Renderer.GROUND or Renderer.OBJECT
  return enter(self, self.sprites, sprite)
end

--- A light with no sprite. Its x, y, z and options are fields that may be changed.
---@param kind string
---@param x number
---@param y number
---@param z number
---@param options? table<string, any> color is linear red, green and blue
---@return table
function World:light(kind, x, y, z, options)
  check.self(self, World)
  local light = { x = check.number(x, "x"), y = check.number(y, "y"), z = check.number(z, "z") }
  for _, fields in ipairs({
    check.member(self.lighting.kinds, kind, "kind of light"),
    check.options(options, LIGHT_OPTIONS),
  }) do
    for name, value in pairs(fields) do
      light[name] = name ~= "at" and value or nil
    end
  end
  local color = light.color
  light.color =
    { check.number(color[1], "red", 0), check.number(color[2], "green", 0), check.number(color[3], "blue", 0) }
  check.number(light.radius, "radius", 0.1, 32)
  return enter(self, self.lights, light)
end

---@param thing table a sprite or a light
function World:remove(thing)
  check.self(self, World)
  if type(thing) ~= "table" or thing.world ~= self then
    check.fail("only a sprite or a light that is in this world can be removed")
  end
  local list = thing.frame and self.sprites or self.lights
  list[#list].slot, list[thing.slot] = thing.slot, list[#list]
  list[#list], thing.world = nil, nil
end

--- Plays every sprite on, and moves a scene's walkers. The time of day is the game's to change.
---@param dt number seconds
function World:update(dt)
  check.self(self, World)
  self.seconds = self.seconds + check.number(dt, "dt", 0)
  local playing = {} -- an event may add or remove sprites
  for _, sprite in ipairs(self.sprites) do
    playing[#playing + 1] = sprite.look.seconds < math.huge and sprite or nil
  end
  for _, sprite in ipairs(playing) do
    if sprite.world then
      sprite:update(dt)
    end
  end
  if self.stage then
    self.stage:update()
  end
end

--- Puts a point in the middle of the picture.
---@param x number
---@param y number
---@param z? number
function World:look_at(x, y, z)
  check.self(self, World)
  self.middle = { check.number(x, "x"), check.number(y, "y"), check.number(z or 0, "z") }
end

---@param self GmmLove.World
---@return GmmLove.View
local function view_of(self)
  check.self(self, World)
  return View.new(self.atlas.camera, self.middle, self.size[1], self.size[2])
end

--- The pixel at which the picture shows a point.
---@param x number
---@param y number
---@param z? number
---@return integer x
---@return integer y
function World:project(x, y, z)
  return view_of(self):project(check.number(x, "x"), check.number(y, "y"), check.number(z or 0, "z"))
end

--- The point at a height under a pixel of the picture.
---@param x number
---@param y number
---@param z? number
---@return number x
---@return number y
function World:unproject(x, y, z)
  return view_of(self):unproject(check.number(x, "x"), check.number(y, "y"), check.number(z or 0, "z"))
end

--- The height of the ground.
---@param x number
---@param y number
---@return number
function World:height(x, y)
  check.self(self, World)
  x, y = check.number(x, "x"), check.number(y, "y")
  return self.stage and self.stage:height(x, y) or 0
end

--- The height at which someone who comes from height z stands at x, y; or nil if the scene does not let them.
---@param x number
---@param y number
---@param z? number
---@return number?
function World:footing(x, y, z)
  z = check.number(z or self:height(x, y), "z")
  x, y = check.number(x, "x"), check.number(y, "y")
  if self.stage then
    return self.stage:footing(x, y, z)
  end
  return 0
end

--- Draws the lit picture with its corner at 0, 0, under the current transform and colour.
---@param width? integer by default the window's
---@param height? integer
---@param layer? "albedo"|"normal"|"height"|"material" shown as it is, in place of the picture
function World:draw(width, height, layer)
  check.self(self, World)
  local most = love.graphics.getSystemLimits().texturesize
  self.size[1] = math.ceil(check.number(width or love.graphics.getWidth(), "the width", 1, most))
  self.size[2] = math.ceil(check.number(height or love.graphics.getHeight(), "the height", 1, most))
  local curves = check.member(self.weathers, self.weather, "weather")
  local moment = day.moment(curves, check.number(self.time, "world.time") % 1, self.seconds)
  local renderer = self.atlas.renderer --[[@as GmmLove.Renderer]]
  local picture, layers = renderer:render(self, view_of(self), moment)
  picture = layer and check.member(layers, layer, "layer") or picture
  picture:setFilter(love.graphics.getDefaultFilter())
  love.graphics.draw(picture)
end

return World
