--- Turns layers into the nodes that the kernel draws. It notes what it must leave out.

local check = require("engine.check")
local dress = require("ops.import.layered.dress")
local native = require("native.layered")
local nodes = require("ops.import.layered.nodes")
local overlay = require("engine.overlay")
local step = require("native.step")
local tree = require("ops.import.layered.tree")

local MOST_PIXELS, MOST_NODES = 1 << 34, 1 << 18

local MODES = {}
for _, mode in ipairs(require("ops.image.options").MODES) do
  MODES[mode] = true
end
for mode in ("linear_burn vivid_light linear_light pin_light hard_mix root_soft_light"):gmatch("%S+") do
  MODES[mode] = true
end
MODES.darker_color, MODES.lighter_color = true, true

--- The drawing of one file, which may be of many sprites.
---@class gmm.LayerDrawing
---@field file gmm.LayeredFile
---@field data boolean
---@field shown table<gmm.TreeLayer, boolean>
---@field lacks string[] a clause for each thing that was left out
---@field noted table<string, boolean>
---@field pixels integer
---@field nodes integer
local Drawing = {}
Drawing.__index = Drawing

---@param layer gmm.FileLayer
---@param what string
function Drawing:note(layer, what)
  local clause = ('the layer "%s" has %s'):format(layer.path, what)
  if not self.noted[clause] then
    self.noted[clause], self.lacks[#self.lacks + 1] = true, clause
  end
end

---@param layer gmm.FileLayer
---@param mode string
---@return string
function Drawing:mode(layer, mode)
  if not MODES[mode] or self.file.space == "lab" and mode ~= "normal" then
    self:note(layer, ('the blend mode "%s"%s'):format(mode, MODES[mode] and " in Lab colour" or ""))
    return "normal"
  end
  return mode
end

--- A layer's own pixels, adjustment or members, before anything is done to them.
---@param layer gmm.FileLayer
---@param content gmm.LayerContent
---@param members? gmm.DrawNode[]
---@return gmm.DrawNode?
local function bare(layer, content, members)
  if content.adjustment then
    return overlay(content.adjustment, { area = tree.EVERYWHERE })
  end
  if members then
    return layer.through and nodes.through(members) or nodes.group(members)
  end
  return content.planes and overlay(nodes.pixels(content.planes), { kind = content.matted and "matted" or nil })
end

---@param layer gmm.FileLayer
---@param clipped_layers gmm.FileLayer[] those on it
---@return gmm.DrawNode?
function Drawing:layer(layer, clipped_layers)
  local members, original = layer.children and self:stack(layer.children), layer.original or layer
  if not (members and members[1] or self.shown[original]) or layer.opacity == 0 then
    return nil
  end
  original.content = original.content or layer.read()
  for _, what in ipairs(original.content.lacks or {}) do
    self:note(layer, what)
  end
  local node, clipped = bare(layer, original.content, members), {}
  if not node then
    return nil
  end
  node.mode, node.fill = self:mode(layer, layer.mode), layer.fill or 1
  for _, other in ipairs(clipped_layers) do
    clipped[#clipped + 1] = self:layer(other, {})
  end
  node = dress(self, layer, node, original.content, clipped)
  node.opacity, node.glows = layer.opacity, layer.glows
  if layer.operation then
    node = nodes.operating(node, layer.operation)
  end
  return node
end

---@param layers gmm.FileLayer[] bottom first
---@return gmm.DrawNode[]
function Drawing:stack(layers)
  local list = {}
  for _, run in ipairs(tree.runs(layers)) do
    list[#list + 1] = self:layer(run.base, run.clipped)
  end
  return list
end

--- Records the step that draws the nodes.
---@param roots gmm.DrawNode[]
---@param area gmm.LayerArea
---@return gmm.Image
function Drawing:record(roots, area)
  local file = self.file
  tree.check_size(file.name .. ", with the margin of an effect", area.width, area.height)
  local inputs, places, planes, flat, tables = { file.icc or step.constant("") }, {}, {}, {}, {}
  local held = 0 -- all at once, while it draws; the kernel counts the channels that it unpacks itself
  local function add_planes(list)
    for _, plane in ipairs(list or {}) do
      local source = plane.source
      if source and not places[source] then
        places[source], inputs[#inputs + 1] = #inputs, source
        held = held + (plane.packing == "pixels" and plane.size or 0)
      end
      tables[#tables + 1] = plane.lookup
      table.insert(planes, overlay(plane, { input = source and places[source], table = plane.lookup and #tables }))
    end
  end
  local function add(list, within)
    for _, node in ipairs(list) do
      local part, first = nodes.common(node.area, within), #flat + 1
      if part.width > 0 then
        flat[first] = overlay(part, { kind = node.kind, mode = node.mode, operation = node.operation })
        local out = flat[first]
        out.opacity, out.fill, out.masks = node.opacity or 1, node.fill or 1, #(node.masks or {})
        out.plane, out.table, out.glows = #planes, #tables, node.glows
        table.move(node.tables or {}, 1, #(node.tables or {}), #tables + 1, tables)
        local before = held
        add_planes(node.planes)
        add_planes(node.masks)
        -- A small layer may have a large mask, which is made whole.
        self.pixels = self.pixels + math.max(part.width * part.height, (held - before) // 4)
        add(node.members or {}, part)
        out.members = #flat - first
        self.nodes = self.nodes + 1
      end
    end
  end
  add(roots, area)
  tree.check_unpacked(file.name, held)
  if self.pixels > MOST_PIXELS or self.nodes > MOST_NODES then
    local limit = "%s: drawing it takes over %d layers or %d billion pixels in all, which is the limit"
    check.fail(limit, file.name, MOST_NODES, MOST_PIXELS // 10 ^ 9)
  end
  local canvas = overlay(area, { space = file.space, deep = file.deep, gamma = file.gamma, stored = self.data })
  return native.draw(canvas, inputs, planes, flat, tables, file.name)
end

---@return gmm.LayerArea
function Drawing:canvas()
  return { x = 0, y = 0, width = self.file.width, height = self.file.height }
end

--- The whole canvas.
---@param layers gmm.FileLayer[]
---@return gmm.Image
function Drawing:whole(layers)
  return self:record(self:stack(layers), self:canvas())
end

--- Only the part of the canvas that the layers may cover, if there is one.
---@param layers gmm.FileLayer[]
---@return gmm.Image?
---@return gmm.LayerArea
function Drawing:part(layers)
  local list = self:stack(layers)
  local area = nodes.common(nodes.cover(list), self:canvas())
  return area.width > 0 and self:record(list, area) or nil, area
end

---@param file gmm.LayeredFile
---@param data boolean
---@param shown table<gmm.TreeLayer, boolean>
---@return gmm.LayerDrawing
return function(file, data, shown)
  return setmetatable(
    { file = file, data = data, shown = shown, lacks = {}, noted = {}, pixels = 0, nodes = 0 },
    Drawing
  )
end
