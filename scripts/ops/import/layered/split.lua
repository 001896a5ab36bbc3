--- A layered file as a set: a sprite for each layer, as it looks in the picture.

local image = require("native.image")
local native = require("native.layered")
local nodes = require("ops.import.layered.nodes")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local sprites = require("engine.set")
local step = require("native.step")
local tree = require("ops.import.layered.tree")

local MOST_MISMATCH = 0.001

--- A group that makes several sprites.
---@class gmm.OpenedGroup
---@field base gmm.FileLayer
---@field clipped gmm.FileLayer[]
---@field cutouts gmm.Cutout[] top first

---@class gmm.Cutout
---@field layer gmm.FileLayer
---@field alone gmm.FileLayer[] the tree without the other sprites

---@param layer gmm.FileLayer
---@param changes table
---@return gmm.FileLayer
local function changed(layer, changes)
  return overlay(layer, changes, { original = layer.original or layer })
end

--- What a layer, with those clipped to it, does to the layers under it, besides covering them.
---@param run { base: gmm.FileLayer, clipped: gmm.FileLayer[] }
---@param shown table<gmm.TreeLayer, boolean>
---@return gmm.FileLayer[]
local function modifiers_of(run, shown)
  local base, inner = run.base, {}
  if tree.modifies(base) then
    return shown[base] and { base, table.unpack(run.clipped) } or {}
  end
  for _, member in ipairs(base.through and not run.clipped[1] and tree.runs(base.children) or {}) do
    local found = modifiers_of(member, shown)
    table.move(found, 1, #found, #inner + 1, inner)
  end
  return { inner[1] and changed(base, { children = inner }) }
end

--- A layer in the normal mode, with those that are clipped to it.
---@param run { base: gmm.FileLayer, clipped: gmm.FileLayer[] }
---@param members? gmm.FileLayer[] in place of a group's own
---@return gmm.FileLayer[]
local function by_itself(run, members)
  return { changed(run.base, { mode = "normal", operation = false, children = members }), table.unpack(run.clipped) }
end

--- The sprites among some layers, top first. Each keeps what is clipped to it, the adjustments above it, and the masks
--- and opacity of its groups.
---@param layers gmm.FileLayer[]
---@param shown table<gmm.TreeLayer, boolean>
---@param is_whole fun(group: gmm.FileLayer, depth: integer): boolean
---@param depth integer
---@param groups gmm.OpenedGroup[] gains those that it meets
---@return gmm.Cutout[]
local function cut(layers, shown, is_whole, depth, groups)
  local found, above, runs = {}, {}, tree.runs(layers)
  for i = #runs, 1, -1 do
    local base = runs[i].base
    local opened = base.children and not is_whole(base, depth)
    local inner = tree.modifies(base) and {}
      or opened and cut(base.children, shown, is_whole, depth + 1, groups)
      or { { layer = base } }
    groups[#groups + 1] = inner[2] and overlay(runs[i], { cutouts = inner })
    for _, cutout in ipairs(inner) do
      local alone = by_itself(runs[i], cutout.alone)
      table.insert(found, { layer = cutout.layer, alone = table.move(above, 1, #above, #alone + 1, alone) })
    end
    local more = modifiers_of(runs[i], shown)
    above = more[1] and table.move(above, 1, #above, #more + 1, more) or above
  end
  return found
end

--- Whether a group's sprites, each with the group's opacity, masks and effects, fail to add up to the group.
---@param drawing gmm.LayerDrawing
---@param group gmm.OpenedGroup
---@return boolean
local function differs_apart(drawing, group)
  local base, content = group.base, group.base.content or {}
  local is_dressed = (content.effects or {})[1] or (content.masks or {})[1] or group.clipped[1]
  if not is_dressed and base.opacity * (base.fill or 1) == 1 then
    return false
  end
  local function as_sprite(layers)
    return overlay(tree.plain_layer(base.name, {}), { children = layers })
  end
  local plain, dressed = {}, {}
  for i = #group.cutouts, 1, -1 do
    table.insert(plain, as_sprite(group.cutouts[i].alone))
    table.insert(dressed, as_sprite(by_itself(group, group.cutouts[i].alone)))
  end
  local apart = drawing:stack(dressed)
  local area = nodes.common(nodes.cover(apart), drawing:canvas())
  if not apart[2] or area.width == 0 then
    return false
  end
  local together = drawing:record(drawing:stack(by_itself(group, plain)), area)
  return tree.mismatch(together, drawing:record(apart, area)) > MOST_MISMATCH
end

---@param drawing gmm.LayerDrawing
---@param groups gmm.OpenedGroup[]
local function warn_of_overlaps(drawing, groups)
  local names = {}
  for _, group in ipairs(groups) do
    names[#names + 1] = differs_apart(drawing, group) and ('"%s"'):format(group.base.path) or nil
  end
  if names[1] then
    local format = "%s: the sprites of the group %s differ from the picture where they meet, since each has the "
      .. "group's opacity, mask, effects or clipped layers by itself; `merge` (--merge) makes a group one sprite"
    outputs.warn(format:format(drawing.file.name, tree.some(names, ", ")))
  end
end

--- The blend mode that a layer's sprite must be drawn with, and whether the file shows it.
---@param layer gmm.FileLayer?
---@return string? blend
---@return boolean? hidden
local function inherited(layer)
  if not layer then
    return nil, nil
  end
  local blend, hidden = inherited(layer.parent)
  local own = layer.operation == "plus" and "add" or layer.mode:gsub("^root_", "")
  return own ~= "normal" and own or blend, not layer.visible or hidden
end

---@param drawing gmm.LayerDrawing
---@param roots gmm.FileLayer[]
---@param options gmm.LayeredOptionsRead
---@param is_whole fun(group: gmm.FileLayer, depth: integer): boolean whether it makes one sprite
---@return gmm.Set
return function(drawing, roots, options, is_whole)
  local groups, drawn = {}, {}
  local cutouts = cut(roots, drawing.shown, is_whole, 1, groups)
  for i = #cutouts, 1, -1 do
    local picture, area = drawing:part(cutouts[i].alone)
    if picture then
      table.insert(drawn, { layer = cutouts[i].layer, picture = picture, area = area, bounds = native.bounds(picture) })
      step.start(drawn[#drawn].bounds)
    end
  end
  local set, blended, file = sprites.new(), {}, drawing.file
  for _, item in ipairs(drawn) do
    local box, area = native.rect(item.bounds), item.area
    if box.width > 0 then
      box = options.trim and box or { x = -area.x, y = -area.y, width = file.width, height = file.height }
      local blend, hidden = inherited(item.layer)
      local meta = { x = area.x + box.x, y = area.y + box.y, order = #set.names + 1, blend = blend, hidden = hidden }
      local name = (options.name and options.name .. "/" or "") .. item.layer.path
      set:add(name, image.crop(item.picture, box.x, box.y, box.width, box.height), meta)
      blended[#blended + 1] = blend and ('"%s" (%s)'):format(item.layer.path, blend)
    end
  end
  warn_of_overlaps(drawing, groups)
  if blended[1] then
    local advice = "draw each with its `blend`, or merge its group, or clip it to the layer below"
    outputs.warn(
      ("%s: a sprite cannot hold the blend mode of %s; %s"):format(file.name, tree.some(blended, ", "), advice)
    )
  end
  return set
end
