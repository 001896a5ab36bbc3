--- What the kernel draws: layers, groups and masks, each with the area that it can change.

local overlay = require("engine.overlay")
local tree = require("ops.import.layered.tree")

---@class gmm.DrawNode
---@field kind string
---@field area gmm.LayerArea
---@field mode? string
---@field operation? string
---@field opacity? number
---@field fill? number
---@field glows? boolean
---@field planes? gmm.Plane[]
---@field masks? gmm.Plane[]
---@field tables? number[][]
---@field members? gmm.DrawNode[]

---@class gmm.layered.nodes
local nodes = {}

local NOWHERE = { x = 0, y = 0, width = 0, height = 0 }

---@param a gmm.LayerArea
---@param b gmm.LayerArea
---@return gmm.LayerArea
function nodes.common(a, b)
  local x, y = math.max(a.x, b.x), math.max(a.y, b.y)
  local width, height = math.min(a.x + a.width, b.x + b.width) - x, math.min(a.y + a.height, b.y + b.height) - y
  return width > 0 and height > 0 and { x = x, y = y, width = width, height = height } or NOWHERE
end

---@param area gmm.LayerArea
---@param margin integer
---@return gmm.LayerArea
function nodes.widened(area, margin)
  local width, height = area.width + 2 * margin, area.height + 2 * margin
  return { x = area.x - margin, y = area.y - margin, width = width, height = height }
end

---@param a gmm.LayerArea
---@param b gmm.LayerArea
---@return gmm.LayerArea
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
---@return gmm.LayerArea
function nodes.reach(plane)
  return (plane.outside or 0) + (plane.floor or 0) > 0 and tree.EVERYWHERE or plane
end

--- Where the nodes may add alpha.
---@param list gmm.DrawNode[]
---@return gmm.LayerArea
function nodes.cover(list)
  local area = NOWHERE
  for _, node in ipairs(list) do
    if not node.operation or node.operation == "plus" then
      local own = node.kind == "through" and nodes.common(node.area, nodes.cover(node.members)) or node.area
      area = round_both(area, own)
    end
  end
  return area
end

---@param planes gmm.Plane[]
---@return gmm.DrawNode
function nodes.pixels(planes)
  return { kind = "pixels", planes = planes, area = nodes.reach(planes[#planes]) }
end

--- Its members are drawn apart, and then as one layer.
---@param members gmm.DrawNode[]
---@return gmm.DrawNode
function nodes.group(members)
  return { kind = "group", members = members, area = nodes.cover(members) }
end

--- Its members are drawn straight on what is below.
---@param members gmm.DrawNode[]
---@return gmm.DrawNode
function nodes.through(members)
  local area = NOWHERE
  for _, member in ipairs(members) do
    area = round_both(area, member.area)
  end
  return { kind = "through", members = members, area = area }
end

---@param node gmm.DrawNode changed
---@param masks? gmm.Plane[]
---@return gmm.DrawNode node
function nodes.mask(node, masks)
  local own = table.move(node.masks or {}, 1, #(node.masks or {}), 1, {})
  for _, mask in ipairs(masks or {}) do
    own[#own + 1], node.area = mask, nodes.common(node.area, nodes.reach(mask))
  end
  node.masks = own
  return node
end

--- A copy that acts on the alpha below it in another way than by covering it.
---@param node gmm.DrawNode
---@param operation string
---@return gmm.DrawNode
function nodes.operating(node, operation)
  if node.kind ~= "through" then
    return overlay(node, { operation = operation, area = operation == "keep" and tree.EVERYWHERE or nil })
  end
  local members = {}
  for i, member in ipairs(node.members) do
    members[i] = nodes.operating(member, operation)
  end
  return overlay(node, { members = members })
end

--- Whether any of the nodes that is drawn on what is below the list passes a test.
---@param list gmm.DrawNode[]
---@param test fun(node: gmm.DrawNode): any
---@return boolean
function nodes.any(list, test)
  for _, node in ipairs(list) do
    if test(node) or node.kind == "through" and nodes.any(node.members, test) then
      return true
    end
  end
  return false
end

--- Whether it does more than lie on what is below.
---@param node gmm.DrawNode
---@return boolean
function nodes.blends(node)
  return (node.mode or "normal") ~= "normal" or node.operation ~= nil
end

---@param ... gmm.DrawNode[]
---@return gmm.DrawNode[]
function nodes.joined(...)
  local all = {}
  for _, list in ipairs({ ... }) do
    table.move(list, 1, #list, #all + 1, all)
  end
  return all
end

return nodes
