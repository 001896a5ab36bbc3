--- What a game requires: the table of the lua format, with these methods.

local Sprite = require("ops.export.love.module.sprite")
local Stage = require("ops.export.love.module.stage")
local World = require("ops.export.love.module.world")
local check = require("ops.export.love.module.check")
local looks_of = require("ops.export.love.module.looks")
local love = require("love")

---@class GmmLove.Atlas
---@field frames table<string, table>
---@field animations table<string, table>
---@field pages table[]
---@field stamps? table[]
---@field camera? { right: number[], down: number[], rise: number }
---@field premultiplied? boolean
---@field mipmaps? integer
---@field folder string
---@field part fun(name: string): any loads a file of the module
---@field looks table<string, table>
---@field images table<integer, any> by page, as they are needed
---@field quads table<string, any> by frame
---@field renderer? GmmLove.Renderer that of all its worlds
local Atlas = { noun = "an atlas" }
Atlas.__index = Atlas

---@param folder string
---@param part fun(name: string): any
---@param self any
---@return GmmLove.Atlas
function Atlas.new(folder, part, self)
  self.folder, self.part, self.images, self.quads, self.looks = folder, part, {}, {}, looks_of(self)
  return setmetatable(self, Atlas)
end

--- A frame's page and its quad there, as for a SpriteBatch. A rotated frame's quad is as it is stored.
---@param name string
---@return any image
---@return any quad
function Atlas:quad(name)
  check.self(self, Atlas)
  local f = check.member(self.frames, name, "frame")
  local image = self.images[f.page]
    or love.graphics.newImage(self.folder .. self.pages[f.page].image, { dpiscale = 1, mipmaps = self.mipmaps ~= nil })
  local width, height = f.rotated and f.height or f.width, f.rotated and f.width or f.height
  self.images[f.page] = image
  self.quads[name] = self.quads[name] or love.graphics.newQuad(f.x, f.y, width, height, image:getDimensions())
  return image, self.quads[name]
end

--- Draws a frame's first layer with its pivot, or else its corner, at x, y.
---@param name string
---@param x number
---@param y number
---@param angle? number
---@param sx? number
---@param sy? number
function Atlas:draw(name, x, y, angle, sx, sy)
  check.self(self, Atlas)
  local image, quad = self:quad(name)
  local f, graphics = self.frames[name], love.graphics
  local left, top = f.offset_x - (f.pivot_x or 0), f.offset_y - (f.pivot_y or 0)
  local mode, alpha = graphics.getBlendMode()
  x, y, angle, sx = check.number(x, "x"), check.number(y, "y"), check.number(angle or 0, "the angle"), sx or 1
  sx, sy = check.number(sx, "sx"), check.number(sy or sx, "sy")
  if self.premultiplied then
    graphics.setBlendMode(mode, "premultiplied")
  end
  if f.rotated then
    graphics.draw(image, quad, x, y, angle - math.pi / 2, sy, sx, f.height + top, -left)
  else
    graphics.draw(image, quad, x, y, angle, sx, sy, -left, -top)
  end
  if self.premultiplied then
    graphics.setBlendMode(mode, alpha)
  end
end

--- A sprite that is in no world.
---@param name string
---@return GmmLove.Sprite
function Atlas:sprite(name)
  check.self(self, Atlas)
  return Sprite.new(self, name)
end

---@param self GmmLove.Atlas
---@return table
local function worlds_of(self)
  check.self(self, Atlas)
  for _, layer in ipairs({ "albedo", "normal", "height", "material" }) do
    if not (self.camera and (self.pages[1].layers or {})[layer]) then
      check.fail('a world needs sprites from gmm.iso.bake, of one camera and packed with the layer "%s"', layer)
    end
  end
  if self.pages[1].layers.albedo:find("%.ktx$") or self.pages[1].layers.albedo:find("%.dds$") then
    check.fail("a lit world copies its pages into one array, which LÖVE cannot do with GPU textures; pack it as png")
  end
  return self.part("worlds")
end

--- An empty world.
---@return GmmLove.World
function Atlas:world()
  local worlds = worlds_of(self)
  return World.new(self, worlds.lighting, worlds.days)
end

--- A world with one of the scenes in it that gmm.love was given.
---@param name? string not needed if there is only one
---@return GmmLove.World
function Atlas:scene(name)
  local worlds = worlds_of(self)
  local names = {}
  for known in pairs(worlds.scenes) do
    names[#names + 1] = known
  end
  table.sort(names)
  if not names[1] then
    check.fail("this atlas has no scenes; write it with gmm.love(scene)")
  elseif names[2] and not name then
    check.fail("say which scene: %s", table.concat(names, ", "))
  end
  local scene = check.member(worlds.scenes, name or names[1], "scene")
  local world = World.new(self, scene.lighting, worlds.days)
  world.stage = Stage.new(world, scene.data)
  return world
end

return Atlas
