--- The passes from a world to its picture. Each is one draw call, however many sprites, pages and lights there are.

local Field = require("ops.export.love.module.field")
local check = require("ops.export.love.module.check")
local gpu = require("ops.export.love.module.gpu")
local lamps_of = require("ops.export.love.module.lamps")
local love = require("love")

local graphics = love.graphics
local unpack = rawget(_G, "unpack") -- LuaJIT has no table.unpack

local LAYERS = { "albedo", "normal", "height", "material" }
local TILE_REACH = 2 -- how far from its middle a ground sprite may show, up and to the sides
local KEPT_SIZES = 4 -- a game may draw a map or a second view in each frame, and new canvases are slow

--- What pictures of one size are drawn with.
---@class GmmLove.Easel
---@field field GmmLove.Field
---@field layers table<string, any> the G-buffer's canvases
---@field canvases table<string, any> the others
---@field used integer the number of its last picture

---@class GmmLove.Renderer
---@field atlas GmmLove.Atlas
---@field pages table<string, any> by uniform
---@field shaders table<string, any>
---@field switches string those of the world that is being drawn
---@field batch GmmLove.Batch
---@field easels table<string, GmmLove.Easel> by size
---@field pictures integer how many it has drawn
local Renderer = { WALKER = 252, WINDOW = 253, GROUND = 254, OBJECT = 255 }
Renderer.__index = Renderer

---@param atlas GmmLove.Atlas
---@return GmmLove.Renderer
function Renderer.new(atlas)
  local formats, camera = graphics.getCanvasFormats(), assert(atlas.camera)
  if not (graphics.getSupported().glsl3 and formats.rgba16f) then
    check.fail("a world needs OpenGL 3.3 or OpenGL ES 3, with canvases of the format rgba16f")
  elseif math.abs(camera.right[1] * camera.down[2] - camera.right[2] * camera.down[1]) < 1e-6 or camera.rise < 1e-6 then
    check.fail("a world needs a camera that sees both the ground and heights, so not a pitch of 0 or 90")
  end
  local function load(pages, layer)
    local files = {}
    for i, page in ipairs(pages) do
      local file = layer and page.layers[layer] or not layer and page.image
      files[i] = file and atlas.folder .. file or nil
    end
    return gpu.pages(files)
  end
  local pages = { atlas_orm = load(atlas.pages, "orm"), stamps = load(atlas.stamps or {}) }
  for _, layer in ipairs(LAYERS) do
    pages["atlas_" .. layer] = load(atlas.pages, layer)
  end
  local self = { atlas = atlas, pages = pages, shaders = {}, batch = gpu.batch(), easels = {}, pictures = 0 }
  return setmetatable(self, Renderer)
end

--- Readies a pass that draws to these canvases.
---@param name string
---@param targets table
---@param uniforms table<string, any>
---@return any shader
function Renderer:begin(name, targets, uniforms)
  local key, sources = name .. self.switches, self.atlas.part("shaders")
  if not self.shaders[key] then
    local head = "#pragma language glsl3\n" .. self.switches
    local vertex = (name == "compose" or name == "stamps") and head .. sources["quads.vert"] or nil
    self.shaders[key] = graphics.newShader(head .. sources[name .. ".frag"], vertex)
  end
  graphics.setCanvas(targets)
  graphics.setShader(self.shaders[key])
  uniforms.target_size = { targets[1]:getDimensions() }
  gpu.send(self.shaders[key], self.pages)
  gpu.send(self.shaders[key], uniforms)
  return self.shaders[key]
end

--- Runs a pass over every pixel of a canvas.
---@param name string
---@param target any
---@param uniforms table<string, any>
---@param lamps? number[][]
function Renderer:cover(name, target, uniforms, lamps)
  local shader = self:begin(name, { target }, uniforms)
  if lamps and lamps[1] then
    shader:send("lamps", unpack(lamps))
  end
  graphics.rectangle("fill", 0, 0, target:getDimensions())
end

--- Lists what shows, and returns the greatest height of anything.
---@param self GmmLove.Renderer
---@param world GmmLove.World
---@param view GmmLove.View
---@return number
local function list_sprites(self, world, view)
  local frames, batch, highest = self.atlas.frames, self.batch, world.stage and world.stage.top or 0
  local function draw(name, x, y, z, bias, surface)
    local f, left, top = frames[name], view:project(x, y, z)
    local range = f.height_range or check.fail('"%s" has no heights, so it cannot be in a world', name)
    left, top = left + f.offset_x - math.floor(f.pivot_x or 0), top + f.offset_y - math.floor(f.pivot_y or 0)
    highest = math.max(highest, z + range[2])
    if left < view.width and top < view.height and left + f.width > 0 and top + f.height > 0 then
      local row = batch:add()
      row[0], row[1], row[2], row[3] = left, top, f.width, f.height
      row[4], row[5], row[6], row[7] = f.x, f.y, f.page - 1, f.rotated and 1 or 0
      row[8], row[9], row[10] = z + bias + range[1], range[2] - range[1], surface
    end
  end
  if world.stage then
    world.stage:each_tile(view:area(-1, highest + TILE_REACH, TILE_REACH), draw)
  end
  for _, s in ipairs(world.sprites) do
    if type(s.x) ~= "number" or type(s.y) ~= "number" or type(s.z) ~= "number" then
      check.fail('the x, y and z of a sprite "%s" must be numbers', s.look.stem)
    end
    draw(s.frame, s.x, s.y, s.z, s.bias, s.walker and Renderer.WALKER or s.surface)
  end
  return highest
end

--- Frees those that none of the last few pictures needed.
---@param self GmmLove.Renderer
---@param view GmmLove.View
---@return GmmLove.Easel
local function easel_for(self, view)
  local size = view.width .. "x" .. view.height
  local easel = self.easels[size] or { field = Field.new(), layers = {}, canvases = {} }
  self.pictures = self.pictures + 1
  self.easels[size], easel.used = easel, self.pictures
  for key, other in pairs(self.easels) do
    if other.used <= self.pictures - KEPT_SIZES then
      self.easels[key] = nil
      gpu.release(other.layers)
      gpu.release(other.canvases)
      gpu.release({ other.field.columns, other.field.quarter, other.field.summary })
    end
  end
  return easel
end

---@param self GmmLove.Renderer
---@param layers table<string, any>
---@param view GmmLove.View
---@param uniforms table<string, any>
local function compose(self, layers, view, uniforms)
  local targets = { depth = true }
  for i, layer in ipairs(LAYERS) do
    layers[layer] = gpu.canvas(layers[layer], view.width, view.height, "rgba8")
    targets[i], uniforms["g_" .. layer] = layers[layer], layers[layer]
  end
  uniforms.premultiplied = self.atlas.premultiplied == true
  self:begin("compose", targets, uniforms)
  graphics.clear(0, 0, 0, 0)
  graphics.setDepthMode("lequal", true)
  self.batch:flush()
  graphics.setDepthMode()
end

--- The unit vector along the sum of two.
---@param a number[]
---@param b number[]
---@return number[]
local function unit(a, b)
  local x, y, z = a[1] + b[1], a[2] + b[2], a[3] + b[3]
  local length = math.sqrt(x * x + y * y + z * z)
  return { x / length, y / length, z / length }
end

---@param world GmmLove.World
---@param view GmmLove.View
---@param moment table<string, any>
---@return any picture a canvas
---@return table<string, any> layers
function Renderer:render(world, view, moment)
  self.batch.count = 0 -- a mistake may have left some
  local relief, highest = world.stage and world.stage.relief, list_sprites(self, world, view)
  local lamps, easel = lamps_of(world, view, moment), easel_for(self, view)
  local canvases, width, height = easel.canvases, view.width, view.height
  local uniforms = { moment = moment, rays = view:rays(), frame_size = { width, height }, relief = relief }
  uniforms.highest, uniforms.lamp_count = highest, #lamps / 3
  uniforms.halfway = unit(moment.to_sun, unit(uniforms.rays.eye, { 0, 0, 0 }))
  self.switches = ("#define HILLS %d\n#define POLISH %d\n"):format(
    relief and 1 or 0,
    self.atlas.pages[1].layers.orm and 1 or 0
  )
  local function pass(shader, name, format, scale)
    canvases[name] = gpu.canvas(canvases[name], math.ceil(width * scale), math.ceil(height * scale), format)
    self:cover(shader, canvases[name], uniforms, shader == "shade" and lamps or nil)
    uniforms[name] = canvases[name]
  end

  graphics.push("all")
  graphics.reset()
  graphics.setBlendMode("replace", "premultiplied")
  compose(self, easel.layers, view, uniforms)
  easel.field:draw(self, world, view, uniforms)
  pass("sun", "sunlit", "rgba8", 1)
  pass("shade", "lit", "rgba16f", 1)
  uniforms.unblurred, uniforms.across = canvases.lit, true
  pass("glow", "smeared", "rgba16f", 0.5)
  uniforms.unblurred, uniforms.across = canvases.smeared, false
  pass("glow", "glow", "rgba16f", 0.5)
  pass("finish", "picture", "normal", 1)
  graphics.pop()
  return canvases.picture, easel.layers
end

return Renderer
