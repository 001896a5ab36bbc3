--- A PSD layer's masks: the painted one, and the vector one.

local native = require("native.layered")
local overlay = require("engine.overlay")
local tree = require("ops.import.layered.tree")

local MASK, PAINTED_MASK = -2, -3
local DISABLED, RENDERED, HAS_PARAMETERS = 2, 8, 16
local INVERTED, VECTOR_DISABLED = 1, 4
local SUBTRACT, INTERSECT, SAME_SHAPE, NONZERO = 2, 3, -1, 2
local MOST_EDGES, FLATNESS, MOST_FEATHER = 1 << 16, 0.05, 1000
local MOST_WORK, CROSSING_WORK = 1 << 34, 512

--- Adds a cubic curve as straight edges.
---@param edges table[]
---@param shape table
---@param from number[] a knot: its control point before, itself and its control point after, each as y and x
---@param to number[]
local function add_curve(edges, shape, from, to)
  local xs, ys = { from[4], from[6], to[2], to[4] }, { from[3], from[5], to[1], to[3] }
  local function at(p, t)
    local s = 1 - t
    return s * s * s * p[1] + 3 * s * t * (s * p[2] + t * p[3]) + t * t * t * p[4]
  end
  local function bend(p)
    return math.max(math.abs(p[1] - 2 * p[2] + p[3]), math.abs(p[2] - 2 * p[3] + p[4]))
  end
  local straight = xs[1] == xs[2] and ys[1] == ys[2] and xs[3] == xs[4] and ys[3] == ys[4]
  local count = straight and 1 or math.min(math.ceil(math.sqrt((bend(xs) + bend(ys)) * 0.75 / FLATNESS)) + 1, 256)
  for i = 1, count do
    local a, b = (i - 1) / count, i / count
    table.insert(edges, overlay(shape, { x0 = at(xs, a), y0 = at(ys, a), x1 = at(xs, b), y1 = at(ys, b) }))
  end
end

--- About how many pixels filling touches: a whole row for each shape that is in it, and some for each edge.
---@param edges table[]
---@param area gmm.LayerArea
---@return number
local function work_of(edges, area)
  local work, rows = 0, {}
  for _, edge in ipairs(edges) do
    local own, before = math.min(math.abs(edge.y1 - edge.y0) + 2, area.height), rows[edge.shape] or 0
    rows[edge.shape] = edge.operation == INTERSECT and area.height or math.min(before + own, area.height)
    work = work + own * CROSSING_WORK + (rows[edge.shape] - before) * area.width
  end
  return work
end

---@param file gmm.PsdFile
---@param cursor gmm.Cursor at the path's records, which are 26 bytes each
---@param inverted boolean
---@return gmm.Plane
local function fill_path(file, cursor, inverted)
  local edges, knots, shape, full = {}, {}, { shape = 0, operation = 1 }, nil
  local open, starts_full = false, false
  local function close()
    if open and knots[1] then -- by a straight line
      knots[1][1], knots[1][2] = knots[1][3], knots[1][4]
      knots[#knots][5], knots[#knots][6] = knots[#knots][3], knots[#knots][4]
    end
    for i, knot in ipairs(knots) do
      add_curve(edges, shape, knot, knots[i % #knots + 1])
      if #edges + 2 > MOST_EDGES then
        cursor:fail("a vector mask has over %d edges, which is the limit", MOST_EDGES - 2)
      end
    end
    knots = {}
  end
  while cursor:left() >= 26 do
    local record = cursor:section(26)
    local kind = record:read(">I2")
    if kind == 0 or kind == 3 then
      close()
      open = kind == 3
      local operation, rule = record:read(">xxi2I2")
      if operation ~= SAME_SHAPE then
        shape = { shape = shape.shape + 1, operation = operation, nonzero = rule == NONZERO }
      end
      full = full == nil and (operation == SUBTRACT or operation == INTERSECT) or full or false
    elseif kind <= 5 then
      local knot = { record:read(">i4i4i4i4i4i4") }
      for i = 1, 6 do
        knot[i] = knot[i] / (1 << 24) * (i % 2 == 1 and file.height or file.width)
      end
      table.insert(knots, knot)
    elseif kind == 8 then
      starts_full = record:read(">I2") == 1
    end
  end
  close()
  full = full or not edges[1] and starts_full
  local left, top, right, bottom = file.width, file.height, 0, 0
  for _, edge in ipairs(edges) do
    left, right = math.min(left, math.floor(edge.x0)), math.max(right, math.ceil(edge.x0))
    top, bottom = math.min(top, math.floor(edge.y0)), math.max(bottom, math.ceil(edge.y0))
  end
  left, top = math.max(left, 0), math.max(top, 0)
  local area = tree.area(file.name, left, top, math.min(right, file.width) - left, math.min(bottom, file.height) - top)
  if work_of(edges, area) > MOST_WORK then
    cursor:fail("filling a vector mask takes over %d billion pixels, which is the limit", MOST_WORK // 10 ^ 9)
  end
  local plane = tree.planes(area, { 0 })[1] --[[@as table]]
  plane.source, plane.size = native.paths(area, edges, full), area.width * area.height
  for _, edge in ipairs(edges) do
    full = full and edge.operation ~= INTERSECT
  end
  plane.outside = full and 1 or 0
  return inverted and tree.inverted(plane) or plane
end

--- Adds a layer's masks to its content.
---@param file gmm.PsdFile
---@param record gmm.PsdRecord
---@param content gmm.LayerContent
---@param plane_of fun(channel: integer, area: gmm.LayerArea): gmm.Plane
---@param shaped boolean whether its pixels have the vector mask's shape
---@return boolean shaped and that is all that the vector mask does
return function(file, record, content, plane_of, shaped)
  local cursor, painted, rendered = record.mask:from(0), nil, nil
  local function read_mask(channel, flags, outside, top, left, bottom, right)
    local plane = plane_of(channel, tree.area(file.name, left, top, right - left, bottom - top))
    return flags & DISABLED == 0 and record.channels[channel] and overlay(plane, { outside = outside / 255 }) or nil
  end
  local density, feather = { 255, 255 }, { 0, 0 }
  if cursor:left() >= 18 then
    local top, left, bottom, right, outside, flags = cursor:read(">i4i4i4i4BB")
    local first = read_mask(MASK, flags, outside, top, left, bottom, right)
    if record.channels[PAINTED_MASK] then
      painted = read_mask(PAINTED_MASK, cursor:read(">BBi4i4i4i4"))
    elseif flags & RENDERED ~= 0 then
      rendered = first
    else
      painted = first
    end
    local given = flags & HAS_PARAMETERS ~= 0 and cursor:read("B") or 0
    for i = 1, 2 do
      density[i] = given >> 2 * i - 2 & 1 ~= 0 and cursor:read("B") or 255
      feather[i] = given >> 2 * i - 1 & 1 ~= 0 and cursor:read(">d") or 0
    end
  end
  local path, vector = record.blocks.vmsk or record.blocks.vsms, nil
  shaped = shaped and density[2] == 255 and feather[2] == 0
  local flags = path and path:from(4):read(">I4")
  if path and flags & VECTOR_DISABLED == 0 and not shaped then
    vector = rendered or fill_path(file, path:from(8), flags & INVERTED ~= 0)
  elseif not path then
    vector = rendered
  end
  content.masks = content.masks or {}
  for i, mask in pairs({ painted, vector }) do
    local blur = feather[i] > 0 and math.min(feather[i], MOST_FEATHER) or nil
    table.insert(content.masks, overlay(mask, { floor = 1 - density[i] / 255, feather = blur }))
  end
  return shaped
end
