--- Turns layers into the nodes that the kernel draws. Clipping and effects become groups here, so that it knows only
--- layers, groups and masks.

local check = require("engine.check")
local native = require("native.layered")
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

---@class gmm.DrawNode
---@field kind string
---@field area gmm.Area
---@field mode? string
---@field operation? string
---@field opacity? number
---@field fill? number
---@field planes? gmm.Plane[]
---@field masks? gmm.Plane[]
---@field tables? number[][]
---@field members? gmm.DrawNode[]

--- The drawing of one file, which may be of many sprites.
---@class gmm.LayerDrawing
---@field file gmm.LayeredFile
---@field data boolean
---@field shown table<gmm.FileLayer, boolean>
---@field lacks string[] a clause for each thing that was left out
---@field noted table<string, boolean>
---@field pixels integer
---@field nodes integer
local Drawing = {}
Drawing.__index = Drawing

local NOWHERE = { x = 0, y = 0, width = 0, height = 0 }

---@param a gmm.Area
---@param b gmm.Area
---@return gmm.Area
local function common(a, b)
  local x, y = math.max(a.x, b.x), math.max(a.y, b.y)
  local width, height = math.min(a.x + a.width, b.x + b.width) - x, math.min(a.y + a.height, b.y + b.height) - y
  return width > 0 and height > 0 and { x = x, y = y, width = width, height = height } or NOWHERE
end

---@param a gmm.Area
---@param b gmm.Area
---@return gmm.Area
local function round_both(a, b)
  if a.width == 0 or b.width == 0 then
    return a.width == 0 and b or a
  end
  local x, y = math.min(a.x, b.x), math.min(a.y, b.y)
  local right, bottom = math.max(a.x + a.width, b.x + b.width), math.max(a.y + a.height, b.y + b.height)
  return { x = x, y = y, width = right - x, height = bottom - y }
end

--- Where it may be more than 0.
---@param plane gmm.Plane
---@return gmm.Area
local function reach(plane)
  return (plane.outside or 0) + (plane.floor or 0) > 0 and tree.EVERYWHERE or plane
end

--- Where the nodes may add alpha.
---@param nodes gmm.DrawNode[]
---@return gmm.Area
local function cover(nodes)
  local area = NOWHERE
  for _, node in ipairs(nodes) do
    if not node.operation or node.operation == "plus" then
      area = round_both(area, node.kind == "through" and common(node.area, cover(node.members)) or node.area)
    end
  end
  return area
end

---@param members gmm.DrawNode[]
---@return gmm.DrawNode
local function group(members)
  return { kind = "group", members = members, area = cover(members) }
end

---@param members gmm.DrawNode[]
---@return gmm.DrawNode
local function through(members)
  local area = NOWHERE
  for _, member in ipairs(members) do
    area = round_both(area, member.area)
  end
  return { kind = "through", members = members, area = area }
end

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
  local planes = content.planes
  local own = planes and { kind = content.matted and "matted" or "pixels", planes = planes }
  if own then
    own.area = reach(planes[#planes])
  end
  if not members then
    return own
  elseif own and not layer.bare then -- an artboard's background
    table.insert(members, 1, own)
  end
  return layer.through and (layer.fill or 1) == 1 and through(members) or group(members)
end

--- Puts the clipped layers and the overlays on a node, within its shape.
---@param node gmm.DrawNode
---@param layer gmm.FileLayer
---@param clipped gmm.DrawNode[]
---@param overlays gmm.DrawNode[]
---@return gmm.DrawNode
local function covered(node, layer, clipped, overlays)
  local members = { node }
  table.move(clipped, 1, #clipped, 2, members)
  table.move(overlays, 1, #overlays, #members + 1, members)
  local plain = node.mode == "normal" and node.fill == 1
  if node.planes and not plain and not layer.operation and (overlays[1] or layer.clips_apart) then
    -- They do not take its mode and fill: each is drawn on what is below, and all are then cut to its shape.
    local planes = table.move(node.planes, 1, #node.planes, 1, {})
    local shape = table.remove(planes)
    table.insert(planes, tree.flat({})[1])
    members[1] = overlay(node, { planes = planes })
    if not layer.clips_apart then
      local base = overlay(members[1], { mode = "normal", fill = 1 })
      members = { overlay(covered(base, layer, clipped, {}), { mode = node.mode, fill = node.fill }) }
      table.move(overlays, 1, #overlays, 2, members)
    end
    return overlay(through(members), { area = node.area, masks = { shape } })
  end
  for i = 2, #members do
    members[i].operation = members[i].operation or "atop"
  end
  if node.tables then
    node.operation = "atop"
    return through(members)
  end
  members[1] = node.members and group(node.members) or { kind = node.kind, planes = node.planes, area = node.area }
  return overlay(group(members), { mode = node.mode, fill = node.fill })
end

---@param layer gmm.FileLayer
---@param clipped_layers gmm.FileLayer[] those on it
---@return gmm.DrawNode?
function Drawing:layer(layer, clipped_layers)
  local members = layer.children and self:stack(layer.children)
  if not (members and members[1] or self.shown[layer.original or layer]) or layer.opacity == 0 then
    return nil
  end
  local original = layer.original or layer
  original.content = original.content or layer.read()
  local content = original.content
  for _, what in ipairs(content.lacks or {}) do
    self:note(layer, what)
  end
  local node = bare(layer, content, members)
  if not node then
    return nil
  end
  node.mode, node.fill = self:mode(layer, layer.mode), layer.fill or 1
  local clipped, overlays = {}, {}
  for _, other in ipairs(clipped_layers) do
    local above = self:layer(other, {})
    clipped[#clipped + 1] = above
  end
  for i, effect in ipairs(content.overlays or {}) do
    overlays[i] = { kind = "pixels", planes = tree.flat(effect.color), area = node.area, opacity = effect.opacity }
    overlays[i].mode = self:mode(layer, effect.mode)
  end
  if
    node.members
    and (node.mode ~= "normal" or node.fill < 1)
    and (overlays[1] or clipped[1] and layer.clips_apart)
  then
    self:note(layer, "a blend mode or fill that its overlay or clipped layers do not share")
  end
  node = (clipped[1] or overlays[1]) and covered(node, layer, clipped, overlays) or node
  if node.kind == "through" and layer.clipped then
    node = group(node.members)
  end
  node.opacity, node.operation = layer.opacity, node.kind ~= "through" and layer.operation or nil
  node.masks = node.masks or {}
  for _, mask in ipairs(content.masks or {}) do
    table.insert(node.masks, mask)
    node.area = common(node.area, reach(mask))
  end
  node.area = node.operation == "keep" and tree.EVERYWHERE or node.area
  return node
end

---@param layers gmm.FileLayer[] bottom first
---@return gmm.DrawNode[]
function Drawing:stack(layers)
  local nodes = {}
  for _, run in ipairs(tree.runs(layers)) do
    nodes[#nodes + 1] = self:layer(run.base, run.clipped)
  end
  return nodes
end

--- Records the step that draws the nodes.
---@param roots gmm.DrawNode[]
---@param area gmm.Area
---@return gmm.Image
function Drawing:record(roots, area)
  local file = self.file
  local inputs, places, planes, nodes, tables = { file.icc or step.constant("") }, {}, {}, {}, {}
  local function add_planes(list)
    for _, plane in ipairs(list or {}) do
      local source = plane.source
      if source and not places[source] then
        places[source], inputs[#inputs + 1] = #inputs, source
      end
      tables[#tables + 1] = plane.lookup
      table.insert(planes, overlay(plane, { input = source and places[source], table = plane.lookup and #tables }))
    end
  end
  local function add(list, within)
    for _, node in ipairs(list) do
      local part, first = common(node.area, within), #nodes + 1
      if part.width > 0 then
        nodes[first] = overlay(part, { kind = node.kind, mode = node.mode, operation = node.operation })
        local out = nodes[first]
        out.opacity, out.fill, out.masks = node.opacity or 1, node.fill or 1, #(node.masks or {})
        out.plane, out.table = #planes, #tables
        table.move(node.tables or {}, 1, #(node.tables or {}), #tables + 1, tables)
        add_planes(node.planes)
        add_planes(node.masks)
        add(node.members or {}, part)
        out.members = #nodes - first
        self.pixels, self.nodes = self.pixels + part.width * part.height, self.nodes + 1
      end
    end
  end
  add(roots, area)
  if self.pixels > MOST_PIXELS or self.nodes > MOST_NODES then
    local limit = "%s: drawing it takes over %d layers or %d billion pixels in all, which is the limit"
    check.fail(limit, file.name, MOST_NODES, MOST_PIXELS // 10 ^ 9)
  end
  local canvas = overlay(area, { space = file.space, deep = file.deep, gamma = file.gamma, stored = self.data })
  return native.draw(canvas, inputs, planes, nodes, tables, file.name)
end

---@return gmm.Area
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
---@return gmm.Area
function Drawing:part(layers)
  local nodes = self:stack(layers)
  local area = common(cover(nodes), self:canvas())
  return area.width > 0 and self:record(nodes, area) or nil, area
end

---@param file gmm.LayeredFile
---@param data boolean
---@param shown table<gmm.FileLayer, boolean>
---@return gmm.LayerDrawing
return function(file, data, shown)
  return setmetatable(
    { file = file, data = data, shown = shown, lacks = {}, noted = {}, pixels = 0, nodes = 0 },
    Drawing
  )
end
