--- The `m` that a model's build function gets: groups, cuts, and what a model says of itself. Its shapes are in
--- shapes/.

local OPTIONS = require("ops.iso.options")
local check = require("engine.check")
local materials = require("ops.iso.materials")
local moved = require("ops.iso.moved")
local native_mesh = require("native.mesh")
local native_worker = require("native.worker")
local overlay = require("engine.overlay")
local parcel = require("native.parcel")
local vector = require("ops.iso.vector")

---@class gmm.Mark
---@field kind "solid"|"glass"
---@field min gmm.Vec3
---@field max gmm.Vec3
---@field tint? number[] 0 to 1
---@field transmittance? number

--- Something at a place in the model that is not drawn: a mark, a floor, a light or a named point.
---@alias gmm.Note table<string, any>

---@class gmm.Builder
---@field random gmm.Random seeded by the model's name and variant
--- Internal:
---@field mesh gmm.native.Mesh
---@field notes { list: "marks"|"floors"|"lights"|"points", note: gmm.Note, gear: integer? }[]
---@field seed integer of patterns
---@field roundness integer the model's
---@field default integer? the number of the enclosing group's material
---@field numbers table<any, integer> of the materials in use
---@field named table<string, true> those of them that were given by name
---@field packed string[] those materials
---@field images gmm.Image[] and their textures and tiles
---@field image_numbers table<gmm.Image, integer>
---@field picture gmm.Picture
---@field within string[] the parts being drawn
---@field parts table<string, true> all that have been named
local Builder = { __name = "a model's m" }

--- Internal: which picture of a model is being made. Parts are named in sets.
---@class gmm.Picture
---@field action? string
---@field frame integer
---@field frames integer
---@field phase? number if the action lists them
---@field hd? true whether imports keep their glass and maps
---@field only? table<string, true> all else is a holdout
---@field without? table<string, true>
---@field gear? table<string, integer> for a dress: the option that each of these parts belongs to

local MAX_MATERIALS, MAX_AROUND = 4096, 1024

Builder.__index = function(_, name)
  return Builder[name] or name ~= "default" and check.unknown("shape", name, check.keys(Builder)) or nil
end

---@param random gmm.Random
---@param seed integer
---@param picture gmm.Picture
---@param roundness integer
---@return gmm.Builder
local function new(random, seed, picture, roundness)
  local self = { random = random, seed = seed, mesh = native_mesh.new(), notes = {}, numbers = {}, packed = {} }
  self.images, self.image_numbers, self.named = {}, {}, {}
  self.picture, self.within, self.parts, self.roundness = picture, {}, {}, roundness
  self.mesh:hold_out(picture.only ~= nil)
  return setmetatable(self, Builder)
end

---@param self gmm.Builder
---@param image gmm.Image?
---@return integer
local function image_number(self, image)
  if image and not self.image_numbers[image] then
    self.image_numbers[image] = #self.images
    table.insert(self.images, image)
  end
  return image and self.image_numbers[image] or -1
end

--- What to remember a material by. A table may be changed and used again, so it goes by its content; and only in a
--- worker, where the names in it cannot change their meaning.
---@param material gmm.MaterialLike
---@return any
local function key_of(material)
  if type(material) ~= "table" then
    return material
  elseif native_worker.is_worker then
    local bytes, handles = parcel.wrap(material, false)
    return bytes and #handles == 0 and bytes or nil
  end
end

--- Internal: the number that the mesh knows a material by. Without one, the enclosing group's.
---@param material gmm.MaterialLike?
---@return integer
function Builder:material(material)
  if material == nil then
    return self.default or self:material("clay")
  end
  local key = key_of(material)
  local number = self.numbers[key]
  if not number then
    local packed = materials.pack(materials.resolve(material), self.seed, function(image)
      return image_number(self, image)
    end)
    number = self.numbers[packed] or #self.packed
    if number == MAX_MATERIALS then
      check.fail("the model has over %d materials, which is the limit", MAX_MATERIALS)
    end
    self.packed[number + 1], self.numbers[packed] = packed, number
    if key then
      self.numbers[key] = number
    end
    if type(material) == "string" and not materials.is_color(material) then
      self.named[material] = true
    end
  end
  return number
end

--- Internal: runs draw, then moves what it made.
---@param transform gmm.Transform
---@param draw fun(m: gmm.Builder)
function Builder:transformed(transform, draw)
  local first, notes = self.mesh:count(), self.notes
  local first_note = #notes + 1
  check.type(draw, "what a group draws", "function")(self)
  self.mesh:transform(first, transform)
  for i = first_note, #notes do
    notes[i].note = moved(notes[i].note, transform)
  end
end

--- Draws shapes round their own origin, then places them together.
---@param options gmm.GroupOptions
---@param draw fun(m: gmm.Builder)
function Builder:group(options, draw)
  check.self(self, Builder)
  local outer = self.default
  options = OPTIONS.group:read(options)
  self.default = options.material and self:material(options.material) or outer
  self:transformed(vector.transform(options), draw)
  self.default = outer
end

--- What the bake makes of shapes in these parts, besides the enclosing ones.
---@param parts string[] the innermost first
---@return boolean shown
---@return boolean|integer holdout or, for a dress, the number of the innermost gear
function Builder:fate(parts)
  local picture, within, shown, chosen, gear = self.picture, self.within, true, false, nil
  local only, without = picture.only, picture.without
  for i = 1, #parts + #within do
    local name = parts[i] or within[#parts + #within + 1 - i]
    self.parts[name] = true
    shown, chosen = shown and not (without and without[name]), chosen or only ~= nil and only[name] ~= nil
    gear = gear or picture.gear and picture.gear[name]
  end
  return shown, gear or only ~= nil and not chosen
end

--- Names shapes, such as a sword, so that a bake can take them alone or leave them out.
---@param name string
---@param draw fun(m: gmm.Builder)
function Builder:part(name, draw)
  check.self(self, Builder)
  local shown, holdout = self:fate({ check.name(name, "a part's name") })
  if check.type(draw, "what a part draws", "function") and shown then
    table.insert(self.within, name)
    self.mesh:hold_out(holdout)
    local first_note = #self.notes + 1
    draw(self)
    for i = first_note, type(holdout) == "number" and #self.notes or 0 do
      self.notes[i].gear = self.notes[i].gear or holdout --[[@as integer]]
    end
    table.remove(self.within)
    self.mesh:hold_out((select(2, self:fate({}))))
  end
end

local MIRRORS = { x = { -1, 1, 1 }, y = { 1, -1, 1 }, z = { 1, 1, -1 } }

--- Draws shapes and their mirror image. "x" mirrors x to -x; "xy" makes four copies.
---@param axes string
---@param draw fun(m: gmm.Builder)
function Builder:mirror(axes, draw)
  check.self(self, Builder)
  if type(axes) ~= "string" or axes == "" or axes:find("(.).*%1") then
    check.fail('mirror takes its axes first, each once, as in m:mirror("xy", function() ... end)')
  end
  local first, first_note = self.mesh:count(), #self.notes + 1
  check.type(draw, "what a mirror draws", "function")(self)
  for axis in axes:gmatch(".") do
    self:group({ scale = check.member(MIRRORS, axis, "axis") }, function()
      self.mesh:duplicate(first)
      for i = first_note, #self.notes do
        local entry = self.notes[i]
        self.notes[#self.notes + 1] = entry.list ~= "points" and overlay(entry) or nil
      end
    end)
  end
end

--- Draws shapes several times, turned evenly round the z axis. The first are unturned.
---@param count integer
---@param draw fun(m: gmm.Builder, index: integer) the index counts from 1
function Builder:around(count, draw)
  check.self(self, Builder)
  check.integer(count, "how many go around", 1, MAX_AROUND)
  check.type(draw, "what goes around", "function")
  for index = 1, count do
    self:transformed(vector.transform({ rotate = 360 * (index - 1) / count }), function()
      draw(self, index)
    end)
  end
end

--- Draws shapes in the space of a posed figure's joint.
---@param pose gmm.Pose|gmm.ImportedPose
---@param name string
---@param draw fun(m: gmm.Builder)
function Builder:joint(pose, name, draw)
  check.self(self, Builder)
  if type(pose) ~= "table" or type(pose.transform) ~= "function" then
    check.fail("joint takes a pose first, from figure:pose() or m:import()")
  end
  self:transformed(pose:transform(name), draw)
end

--- How much light each glass lets through, and its tint.
local GLASSES = {
  clear = { transmittance = 0.9, tint = { 1, 0.955, 0.86 } },
  violet = { transmittance = 0.7, tint = { 0.64, 0.38, 1 } },
  azure = { transmittance = 0.74, tint = { 0.3, 0.49, 1 } },
  gold = { transmittance = 0.77, tint = { 1, 0.77, 0.3 } },
  rose = { transmittance = 0.67, tint = { 1, 0.3, 0.25 } },
  green = { transmittance = 0.72, tint = { 0.3, 0.9, 0.42 } },
}

---@alias gmm.Glass "clear"|"violet"|"azure"|"gold"|"rose"|"green"|{ tint: number[], transmittance: number }

--- Tells scene lighting that a box stops light or, as glass, tints it. Nothing is drawn.
---@param options gmm.MarkOptions
function Builder:mark(options)
  check.self(self, Builder)
  options = OPTIONS.mark:read(options)
  local glass = options.glass
  local mark = { kind = glass and "glass" or "solid" }
  mark.min, mark.max = vector.apply_to_box(vector.IDENTITY, options.from, options.to)
  if glass then
    local it = type(glass) == "table" and OPTIONS.glass:read(glass) or check.member(GLASSES, glass, "glass")
    mark.tint, mark.transmittance = it.tint, it.transmittance
  end
  table.insert(self.notes, { list = "marks", note = mark })
end

--- Tells scenes that the top of a box can be walked on, even over water. Nothing is drawn.
---@param options gmm.FloorOptions
function Builder:floor(options)
  check.self(self, Builder)
  options = OPTIONS.floor:read(options)
  local min, max = vector.apply_to_box(vector.IDENTITY, options.from, options.to)
  table.insert(self.notes, { list = "floors", note = { min = min, max = max } })
end

--- A light that scenes place along with the model. A spot's `facing` turns with it.
---@param light { kind: string, at: gmm.Vec3, facing?: gmm.Vec3, [string]: any }
function Builder:light(light)
  check.self(self, Builder)
  vector.check(check.type(light, "a light", "table").at, "at")
  check.name(light.kind, "a light's kind")
  vector.check(light.facing or vector.ZERO, "facing")
  table.insert(self.notes, { list = "lights", note = moved(light, vector.IDENTITY) })
end

--- Names a place, such as a hand or a chimney's mouth, for the manifest.
---@param name string
---@param at gmm.Vec3
function Builder:point(name, at)
  check.self(self, Builder)
  local note = { name = check.name(name, "a point's name"), at = vector.check(at, "the point") }
  table.insert(self.notes, { list = "points", note = note })
end

return { Builder = Builder, new = new }
