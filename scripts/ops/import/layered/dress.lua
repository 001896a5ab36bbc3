--- Puts a layer's clipped layers and effects on it, as Photoshop does, in terms of groups and masks.

local native = require("native.layered")
local nodes = require("ops.import.layered.nodes")
local overlay = require("engine.overlay")
local tree = require("ops.import.layered.tree")

--- The nodes, each kept to where there is already something.
---@param list gmm.DrawNode[]
---@return gmm.DrawNode[]
local function atop(list)
  return nodes.operating(nodes.through(list), "atop").members --[[@as gmm.DrawNode[] ]]
end

--- The node by itself: in the normal mode, and with no masks, opacity or fill.
---@param node gmm.DrawNode
---@return gmm.DrawNode
local function plain(node)
  return node.members and nodes.group(node.members) or nodes.pixels(node.planes)
end

--- The alpha that a node draws, with a margin round it.
---@param drawing gmm.LayerDrawing
---@param node gmm.DrawNode
---@param margin integer
---@param reach integer how far beyond the canvas it matters
---@return gmm.Plane
local function shape_of(drawing, node, margin, reach)
  local area = nodes.common(nodes.widened(node.area, margin), nodes.widened(drawing:canvas(), reach))
  if node.area.width == 0 or area.width == 0 then
    return tree.flat({ 0 })[1]
  end
  local image = drawing:record({ node }, area)
  return tree.planes(overlay(area, { source = image, size = 4 * area.width * area.height }), { 0, 1, 2, 3 })[4]
end

--- Where an effect lies.
---@param drawing gmm.LayerDrawing
---@param shaped gmm.DrawNode
---@param how gmm.Spread
---@param x integer
---@param y integer
---@return gmm.Plane
local function spread_of(drawing, shaped, how, x, y)
  local margin = math.ceil(how.grow + 3 * (how.deviation or 0)) + 1
  local shape = shape_of(drawing, shaped, margin, margin + math.max(math.abs(x), math.abs(y)))
  if not shape.source then
    return shape
  end
  local area = { x = shape.x + x, y = shape.y + y, width = shape.width, height = shape.height }
  local plane = {
    source = native.spread(shape.source --[[@as gmm.Image]], how),
    size = area.width * area.height,
  }
  return tree.planes(overlay(area, plane, { outside = how.inward and 1 or 0 }), { 0 })[1]
end

--- The masks, each blurred if it is feathered.
---@param drawing gmm.LayerDrawing
---@param masks? gmm.Plane[]
---@return gmm.Plane[]
local function feathered(drawing, masks)
  local soft = {}
  for i, mask in ipairs(masks or {}) do
    soft[i] = mask
    if mask.feather then
      -- What is blurred is where it differs from its surroundings.
      local is_hole, sharp = mask.outside == 1, overlay(mask, { floor = 0 })
      local node = nodes.pixels(tree.flat({ table.unpack({ 0, 0, 0, 0 }, 1, tree.COLORS[drawing.file.space]) }))
      nodes.mask(node, { is_hole and tree.inverted(sharp) or sharp })
      local blurred = spread_of(drawing, node, { grow = 0, deviation = mask.feather, gain = 1 }, 0, 0)
      soft[i] = overlay(is_hole and tree.inverted(blurred) or blurred, { floor = mask.floor })
    end
  end
  return soft
end

--- An effect's colour or gradient, before it is cut to its place.
---@param drawing gmm.LayerDrawing
---@param shaped gmm.DrawNode
---@param effect gmm.LayerEffect
---@return gmm.Plane[]
local function paint_of(drawing, shaped, effect)
  if not effect.paint then
    return tree.flat(effect.color --[[@as number[] ]])
  end
  local canvas = drawing:canvas()
  return effect.paint(nodes.common(shaped.area, canvas), function()
    local shape = shape_of(drawing, shaped, 0, math.max(canvas.width, canvas.height))
    local box = shape.source and native.rect(native.bounds(shape.source --[[@as gmm.Image]])) or shape
    return overlay(box, { x = shape.x + box.x, y = shape.y + box.y })
  end)
end

--- The layer with those that are clipped to it, which take its mode and fill unless it says otherwise.
---@param node gmm.DrawNode
---@param clipped gmm.DrawNode[]
---@return gmm.DrawNode
local function with_clipped(node, clipped)
  if not clipped[1] then
    return node
  end
  local members = nodes.joined({ plain(node) }, atop(clipped))
  return overlay(nodes.group(members), { mode = node.mode, fill = node.fill })
end

--- The node as if its alpha were 1 wherever it has any, for a mask of its shape to cut later.
---@param node gmm.DrawNode
---@return gmm.DrawNode
local function opaque(node)
  if node.members then
    return overlay(node, { kind = "filled" })
  end
  local planes = table.move(node.planes, 1, #node.planes - 1, 1, {})
  table.insert(planes, tree.flat({})[1])
  return overlay(node, { planes = planes })
end

--- A group whose layers blend with what is below goes on doing so under its clipped layers.
---@param drawing gmm.LayerDrawing
---@param layer gmm.FileLayer
---@param node gmm.DrawNode
---@param on_it gmm.DrawNode[]
---@return gmm.DrawNode
local function dress_open_group(drawing, layer, node, on_it)
  if nodes.any(node.members, function(member)
    return member.tables
  end) then
    drawing:note(layer, "an adjustment inside, and also an effect or a clipped layer")
  end
  local inside = nodes.mask(nodes.through(atop(on_it)), {
    on_it[1] and shape_of(drawing, plain(node), 0, 0),
  })
  return nodes.through(nodes.joined(node.members, { inside }))
end

---@param drawing gmm.LayerDrawing
---@param layer gmm.FileLayer
---@param node gmm.DrawNode its own pixels or members, with its mode and fill
---@param content gmm.LayerContent
---@param clipped gmm.DrawNode[]
---@return gmm.DrawNode with its masks
return function(drawing, layer, node, content, clipped)
  local effects, masks = content.effects or {}, feathered(drawing, content.masks)
  if node.tables then
    if effects[1] then
      drawing:note(layer, "an effect on an adjustment")
    end
    local members = atop(nodes.joined({ node }, clipped))
    return nodes.mask(clipped[1] and nodes.through(members) or node, masks)
  elseif not (effects[1] or clipped[1]) then
    return nodes.mask(node, masks)
  end
  local shaped = nodes.mask(plain(node), masks)
  local placed, shape = { under = {}, within = {}, round = {} }, nil
  local covered = clipped[1] ~= nil
  local is_open = node.kind == "through" and nodes.any(node.members, nodes.blends)
  local is_solid = node.mode == "normal" and node.fill == 1 and not is_open
  node = node.kind == "through" and not is_open and overlay(plain(node), { mode = "normal", fill = node.fill }) or node
  for _, effect in ipairs(effects) do
    local coat = nodes.pixels(paint_of(drawing, shaped, effect))
    coat.mode, coat.opacity = drawing:mode(layer, effect.mode), effect.opacity
    local see_through = coat.mode ~= "normal" or coat.opacity < 1
    if effect.knocks_out and see_through then
      drawing:note(layer, "an inside stroke that is see-through")
    end
    covered = covered or effect.place == "within" and effect.knocks_out == nil
    if effect.place ~= "within" and not effect.shows_through and not is_solid then
      shape = shape or shape_of(drawing, shaped, 0, 0)
      nodes.mask(coat, { tree.inverted(shape) })
    end
    local place = effect.spread and spread_of(drawing, shaped, effect.spread, effect.x or 0, effect.y or 0)
    for _, lower in ipairs(place and effect.place == "round" and see_through and placed.round or {}) do
      nodes.mask(lower, {
        tree.inverted(place --[[@as gmm.Plane]]),
      })
    end
    table.insert(placed[effect.place], nodes.mask(coat, { place }))
  end
  if covered and content.outlined then
    drawing:note(layer, "a shape's outline over an overlay or a clipped layer")
  end
  local body
  if is_open then
    body = nodes.mask(dress_open_group(drawing, layer, node, nodes.joined(clipped, placed.within)), masks)
  elseif is_solid or not (placed.within[1] or layer.clips_apart) then
    body = nodes.mask(with_clipped(node, nodes.joined(clipped, placed.within)), masks)
  else -- They do not take its mode and fill: each is drawn on what is below, and all are then cut to its shape.
    local base = layer.clips_apart and nodes.joined({ opaque(node) }, clipped)
      or { opaque(with_clipped(node, clipped)) }
    body = nodes.mask(nodes.through(nodes.joined(base, placed.within)), { shape or shape_of(drawing, shaped, 0, 0) })
  end
  local behind = nodes.joined(placed.under, placed.round)
  return behind[1] and nodes.through(nodes.joined(behind, { body })) or body
end
