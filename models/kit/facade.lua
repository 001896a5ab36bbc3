--- What goes on a wall: windows, doors, timbers, lamps and ivy. Each is drawn on the plane y = 0, facing +y, with x
--- running to the right; building.side puts that plane on a wall.

local facade = {}

--- One pixel along a wall and up it. Sizes in whole pixels keep every frame and bar the same width.
local PX, UP = 1 / 16, 1 / 22

--- Coats of paint lie so close that they land on the same pixels.
local COAT = 0.002

facade.TRIM = { color = "#f6efdc" }
facade.TIMBER = { from = "beam", color = "#6e4830" }

local GLASS = { color = "#3f6485", specular = 0.8 }
local GLINT = { color = "#86b6cf", specular = 0.8 }
local LEAVES = { { from = "leaf", color = "#4a8540" }, { from = "leaf", color = "#68a248" } }

--- A flat rectangle whose bottom edge is centred on x, z.
---@param m gmm.Builder
---@param x number
---@param z number
---@param size number[] in pixels
---@param material gmm.MaterialLike
---@param coat? integer later coats cover earlier ones
function facade.panel(m, x, z, size, material, coat)
  m:pane({ at = { x, COAT * (coat or 1), z }, size = { size[1] * PX, size[2] * UP }, material = material })
end

--- The same with a top that is round or, with a rise over half its width, pointed.
---@param m gmm.Builder
---@param x number
---@param z number
---@param size number[] in pixels: width, height, and the rise of the arch
---@param material gmm.MaterialLike
---@param coat? integer
function facade.arch(m, x, z, size, material, coat)
  local half, top, rise = size[1] * PX / 2, size[2] * UP, size[3] * UP
  local curve = size[3] > size[1] * 0.7 and { 0.85, 0.42, 0.5, 0.76 } or { 0.87, 0.5, 0.5, 0.87 }
  local side = { { 1, 0 }, { 1, top - rise }, { curve[1], top - rise * (1 - curve[2]) } }
  side[4] = { curve[3], top - rise * (1 - curve[4]) }
  local points = { [5] = { 0, 0, top } }
  for i, it in ipairs(side) do
    points[i], points[10 - i] = { -half * it[1], 0, it[2] }, { half * it[1], 0, it[2] }
  end
  m:polygon({ at = { x, COAT * (coat or 1), z }, points = points, material = material })
end

--- A flat disc centred on x, z.
---@param m gmm.Builder
---@param x number
---@param z number
---@param radius number
---@param material gmm.MaterialLike
---@param coat? integer
function facade.roundel(m, x, z, radius, material, coat)
  local points = {}
  for i = 1, 12 do
    points[i] = { -radius * math.cos(i * math.pi / 6), 0, radius * math.sin(i * math.pi / 6) }
  end
  m:polygon({ at = { x, COAT * (coat or 1), z }, points = points, material = material })
end

--- Flat boards, each { x, z, x, z } from end to end.
---@param m gmm.Builder
---@param lines number[][]
---@param material gmm.MaterialLike
---@param coat? integer
function facade.boards(m, lines, material, coat)
  local y = COAT * (coat or 1)
  for _, it in ipairs(lines) do
    local path, across = { { it[1], y, it[2] }, { it[3], y, it[4] } }, { it[2] - it[4], 0, it[3] - it[1] }
    m:ribbon({ path = path, across = across, width = it[2] == it[4] and 2 * UP or 2 * PX, material = material })
  end
end

--- Leaves and blooms in a trough.
---@param m gmm.Builder
---@param x number
---@param z number the trough's rim
---@param width number
---@param color gmm.Color
function facade.flowers(m, x, z, width, color)
  m:box({ at = { x, 0.09, z - 3 * UP }, size = { width, 0.18, 3 * UP }, material = "wood_light" })
  m:box({ at = { x, 0.1, z }, size = { width, 0.18, 2 * UP }, material = LEAVES[2] })
  for i = 0, width // (3 * PX) do
    local at = { x - width / 2 + (3 * i + 1) * PX, 0.2, z + (1 + i % 2) * UP }
    m:pane({ at = at, size = { 2 * PX, 3 * UP }, material = { color = color, tone = 1.1 + i % 2 * 0.2 } })
  end
end

---@class kit.Window
---@field x number
---@field z? number of the sill
---@field pane? integer[] each of its four panes, in pixels
---@field shutters? gmm.Color
---@field flowers? gmm.Color

---@param m gmm.Builder
---@param o kit.Window
function facade.window(m, o)
  local x, z, pane = o.x, o.z or (15 * UP), o.pane or { 4, 6 }
  local width, height = 2 * pane[1] + 3, 2 * pane[2] + 3
  x = x + PX / 2 -- its width is odd
  facade.panel(m, x, z - UP, { width + 2, height + 2 }, facade.TIMBER, 2)
  facade.panel(m, x, z, { width, height }, facade.TRIM, 3)
  for side = -1, 1, 2 do
    local middle = x + side * (pane[1] + 1) * PX / 2
    facade.panel(m, middle, z + UP, pane, GLASS, 4)
    facade.panel(m, middle, z + (pane[2] + 2) * UP, pane, side < 0 and GLINT or GLASS, 4)
    if o.shutters then
      local slats = { color = o.shutters, pattern = { kind = "cells", size = { 0, 3 * UP }, joint = 0.18 } }
      m:box({ at = { x + side * (width + 5) * PX / 2, 0, z }, size = { 3 * PX, PX, height * UP }, material = slats })
    end
  end
  if o.flowers then
    facade.flowers(m, x, z - UP, width * PX, o.flowers)
  else
    m:box({ at = { x, 0, z - UP }, size = { (width + 2) * PX, 3 * PX, UP }, material = facade.TRIM })
  end
end

--- A round window with a cross of bars.
---@param m gmm.Builder
---@param x number
---@param z number
function facade.oculus(m, x, z)
  facade.roundel(m, x, z, 0.29, facade.TRIM, 2)
  facade.roundel(m, x, z, 0.21, GLASS, 3)
  facade.panel(m, x + PX / 2, z - 5 * UP, { 1, 10 }, facade.TRIM, 4)
  facade.panel(m, x, z, { 8, 1 }, facade.TRIM, 4)
end

---@class kit.Door
---@field x number
---@field color gmm.Color
---@field size? integer[] in pixels: width, height, and the rise of its arch
---@field frame? gmm.MaterialLike
---@field plain? boolean without a pane

--- A plank door on a stone step. It stands proud of the plinth, and is the model's point "door".
---@param m gmm.Builder
---@param o kit.Door
function facade.door(m, o)
  local width, height, rise = table.unpack(o.size or { 12, 28, 5 })
  m:box({ at = { o.x, PX, 0 }, size = { (width + 6) * PX, 2 * PX, 2 * UP }, material = "rock_light" })
  m:group({ at = { o.x, PX, 2 * UP } }, function()
    facade.arch(m, 0, 0, { width + 4, height + 2, rise + 1 }, o.frame or facade.TIMBER, 1)
    facade.arch(m, 0, 0, { width, height, rise }, { from = "plank", color = o.color }, 2)
    facade.panel(m, (width / 2 - 2) * PX, 11 * UP, { 2, 2 }, "#f2c94c", 3)
    if not o.plain then
      facade.panel(m, 0, (height - 11) * UP, { 6, 7 }, facade.TRIM, 3)
      facade.panel(m, 0, (height - 10) * UP, { 4, 5 }, GLASS, 4)
    end
  end)
  m:point("door", { o.x, 0, 0 })
end

--- A lantern on a bracket.
---@param m gmm.Builder
---@param x number
---@param z number
function facade.lantern(m, x, z)
  m:box({ at = { x, 0.1, z + 6 * UP }, size = { PX, 0.2, UP }, material = "iron" })
  m:box({ at = { x, 0.19, z }, size = { 2 * PX, 2 * PX, 4 * UP }, material = "glow" })
  m:cone({ at = { x, 0.19, z + 4 * UP }, radius = 0.14, height = 0.12, sides = 4, rotate = 45, material = "iron" })
  m:light({ kind = "lantern", at = { x, 0.45, z + 2 * UP } })
end

--- A creeper that climbs from the ground and thins as it goes.
---@param m gmm.Builder
---@param o { x: number, height: number, width: number, blooms?: gmm.MaterialLike }
function facade.ivy(m, o)
  local count = math.floor(o.height * o.width * 36)
  for i = 1, count do
    local up = (i - 1) / count
    local x = o.x + m.random:spread(o.width / 2 * (1 - 0.5 * up)) + 0.1 * math.sin(up * 7)
    local at = { x, 0.07 + m.random:float(0, 0.05), up * o.height }
    m:pane({ at = at, size = { 3 * PX, 4 * UP }, material = LEAVES[i % 2 + 1] })
    if o.blooms and i % 4 == 0 then
      m:pane({ at = { x, 0.125, at[3] }, size = { 2 * PX, 2 * UP }, material = o.blooms })
    end
  end
end

return facade
