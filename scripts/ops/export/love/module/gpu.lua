--- What the passes are made of: layered images, canvases, shaders and batches of rectangles.

local ffi = require("ffi")
local love = require("love")

local graphics = love.graphics

local FLOATS = 12 -- of a rectangle
local ATTRIBUTES = { { "Target", "float", 4 }, { "Source", "float", 4 }, { "Manner", "float", 4 } }

---@class GmmLove.gpu
local gpu = {}

--- One array image of all the pages, so that a single call draws from any of them. With no files it is one clear texel.
---@param files string[]
---@return any
function gpu.pages(files)
  local slices, width, height = {}, 1, 1
  for i, file in ipairs(files) do
    slices[i] = love.image.newImageData(file)
    width, height = math.max(width, slices[i]:getWidth()), math.max(height, slices[i]:getHeight())
  end
  for i = 1, math.max(#slices, 1) do
    local padded = love.image.newImageData(width, height)
    if slices[i] then
      padded:paste(slices[i], 0, 0, 0, 0, slices[i]:getDimensions())
      slices[i]:release()
    end
    slices[i] = padded
  end
  return graphics.newArrayImage(slices, { linear = true })
end

--- The old canvas if it has that size, or else a new one.
---@param old any
---@param width integer
---@param height integer
---@param format string
---@return any
function gpu.canvas(old, width, height, format)
  if old and old:getWidth() == width and old:getHeight() == height then
    return old
  elseif old then
    old:release()
  end
  return graphics.newCanvas(width, height, { format = format, dpiscale = 1 })
end

--- Frees them now. The collector sees only their handles, so it is in no hurry.
---@param objects table<any, any>
function gpu.release(objects)
  for _, object in pairs(objects) do
    object:release()
  end
end

--- Sets those of the uniforms that the shader uses. A record is a struct.
---@param shader any
---@param values table<string, any>
---@param prefix? string
function gpu.send(shader, values, prefix)
  for name, value in pairs(values) do
    name = prefix and prefix .. name or name
    if type(value) == "table" and not value[1] then
      gpu.send(shader, value, name .. ".")
    elseif shader:hasUniform(name) then
      shader:send(name, value)
    end
  end
end

---@class GmmLove.Batch
---@field count integer
---@field room integer
---@field corners any
---@field mesh any
---@field bytes any
---@field floats any
local Batch = {}
Batch.__index = Batch

---@return GmmLove.Batch
function gpu.batch()
  local corners = graphics.newMesh({ { 0, 0 }, { 1, 0 }, { 0, 1 }, { 1, 1 } }, "strip", "static")
  return setmetatable({ count = 0, room = 0, corners = corners }, Batch)
end

--- Makes room for one more rectangle, and returns its twelve numbers, from 0.
---@return any
function Batch:add()
  if self.count == self.room then
    local old = self.bytes
    self.room = math.max(2 * self.room, 256)
    self.bytes = love.data.newByteData(4 * FLOATS * self.room)
    self.floats = ffi.cast("float *", self.bytes:getFFIPointer())
    if old then
      ffi.copy(self.floats, old:getFFIPointer(), old:getSize())
    end
    self.mesh = graphics.newMesh(ATTRIBUTES, self.room, "points", "stream")
    for _, attribute in ipairs(ATTRIBUTES) do
      self.corners:attachAttribute(attribute[1], self.mesh, "perinstance")
    end
  end
  self.count = self.count + 1
  return self.floats + FLOATS * (self.count - 1)
end

--- Draws them in one call, and empties the batch.
function Batch:flush()
  if self.count > 0 then
    self.mesh:setVertices(self.bytes, 1, self.count)
    graphics.drawInstanced(self.corners, self.count)
  end
  self.count = 0
end

return gpu
