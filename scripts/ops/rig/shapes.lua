--- Placed parts as coarse sets of points, for judging what touches what. All measures are in the reference's pixels.

local image = require("ops.image")
local matrix = require("ops.rig.matrix")
local native = require("native.draw")

local CELLS, STRIDE = 160, 1024

---@alias gmm.Point { [1]: number, [2]: number }

---@class gmm.RigBox
---@field left number
---@field top number
---@field right number
---@field bottom number

---@class gmm.RigShape: gmm.RigBox, gmm.RigMeaning
---@field name string the part's own name, by which options and edits know it
---@field label string its name in exports
---@field image gmm.Image
---@field matrix gmm.Matrix from the image to the reference
---@field z number
---@field hull number[] x and y of each corner
---@field cell number the distance between points
---@field points { [1]: number, [2]: number, key: integer }[]
---@field filled table<integer, boolean> by a point's key
---@field centre gmm.Point
---@field area number
---@field axis gmm.Point the unit direction in which it is longest
---@field length number
---@field width number
---@field contacts table<string, gmm.Point[]>
---@field gaps table<gmm.RigShape, number>
---@field role string
---@field nameless? boolean whether neither its name nor an edit gives its role
---@field parent? gmm.RigShape
---@field apart? boolean whether it is no part of the body, like a shadow, and so stays still
---@field doubtful? boolean whether another parent would do nearly as well
---@field contested? boolean whether another parent is possible, though less likely
---@field joint gmm.Point
---@field tip gmm.Point

---@class gmm.rig.shapes
local shapes = {}

---@param a gmm.Point
---@param b gmm.Point
---@return number
function shapes.distance(a, b)
  return math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2)
end

---@param points gmm.Point[] not empty
---@return gmm.Point
function shapes.mean(points)
  local x, y = 0, 0
  for _, point in ipairs(points) do
    x, y = x + point[1], y + point[2]
  end
  return { x / #points, y / #points }
end

--- The item with the highest score, and that score. Items that score nil or false are passed over.
---@generic T
---@param items T[]
---@param score fun(item: T): number|false|nil
---@return T?
---@return number
function shapes.best(items, score)
  local best, highest = nil, -math.huge
  for _, item in ipairs(items) do
    local value = score(item)
    if value and value > highest then
      best, highest = item, value
    end
  end
  return best, highest
end

---@generic T
---@param items T[]
---@param test fun(item: T): any
---@return T[]
function shapes.those(items, test)
  local kept = {}
  for _, item in ipairs(items) do
    kept[#kept + 1] = test(item) and item or nil
  end
  return kept
end

--- The largest of those with the first of the roles that any has.
---@param list gmm.RigShape[]
---@param wanted string[] roles, best first
---@return gmm.RigShape?
function shapes.largest(list, wanted)
  for _, role in ipairs(wanted) do
    local found = shapes.best(list, function(shape)
      return shape.role == role and shape.area
    end)
    if found then
      return found
    end
  end
end

--- Whether the other is the shape itself or hangs from it, so that making the other its parent would close a loop.
---@param shape gmm.RigShape
---@param other gmm.RigShape?
---@return boolean
function shapes.is_above(shape, other)
  while other and other ~= shape do
    other = other.parent
  end
  return other == shape
end

--- Grows a box, or starts one, round a list of x and y.
---@param box gmm.RigBox?
---@param coordinates number[]
---@param m? gmm.Matrix applied to them first
---@return gmm.RigBox
function shapes.enclose(box, coordinates, m)
  box = box or { left = math.huge, top = math.huge, right = -math.huge, bottom = -math.huge }
  for i = 1, #coordinates, 2 do
    local x, y = coordinates[i], coordinates[i + 1]
    if m then
      x, y = matrix.apply(m, x, y)
    end
    box.left, box.right = math.min(box.left, x), math.max(box.right, x)
    box.top, box.bottom = math.min(box.top, y), math.max(box.bottom, y)
  end
  return box
end

---@param list gmm.RigShape[]
---@return gmm.RigBox
function shapes.bounds(list)
  local box = shapes.enclose(nil, {})
  for _, shape in ipairs(list) do
    shapes.enclose(box, shape.hull)
  end
  return box
end

--- The shape's point that is nearest to another, and how far it is.
---@param shape gmm.RigShape
---@param to gmm.Point
---@return gmm.Point
---@return number
function shapes.nearest(shape, to)
  local best, least = shape.centre, math.huge
  for _, point in ipairs(shape.points) do
    local squared = (point[1] - to[1]) ^ 2 + (point[2] - to[2]) ^ 2
    if squared < least then
      best, least = point, squared
    end
  end
  return best, math.sqrt(least)
end

--- The points of a that lie on b or beside it.
---@param a gmm.RigShape
---@param b gmm.RigShape
---@return gmm.Point[]
function shapes.contact(a, b)
  if not a.contacts[b.name] then
    local filled, reach = b.filled, 2 * a.cell
    local apart = a.left > b.right + reach or b.left > a.right + reach or a.top > b.bottom + reach
    a.contacts[b.name] = shapes.those(apart and {} or a.points, function(point)
      local key = point.key
      return filled[key] or filled[key - 1] or filled[key + 1] or filled[key - STRIDE] or filled[key + STRIDE]
    end)
  end
  return a.contacts[b.name]
end

--- How much of a lies on b, from 0 to 1.
---@param a gmm.RigShape
---@param b gmm.RigShape
---@return number
function shapes.share(a, b)
  return #shapes.contact(a, b) / #a.points
end

--- How many parts are drawn between two, where they touch.
---@param a gmm.RigShape
---@param b gmm.RigShape
---@param list gmm.RigShape[]
---@return number
function shapes.between(a, b, list)
  local contact, count = shapes.contact(a, b), 0
  ---@cast contact table[]
  for _, other in ipairs(contact[1] and list or {}) do
    if (other.z - a.z) * (other.z - b.z) < 0 and shapes.contact(a, other)[1] then
      local covered = 0
      for _, point in ipairs(contact) do
        covered = covered + (other.filled[point.key] and 1 or 0)
      end
      count = count + (2 * covered > #contact and 1 or 0)
    end
  end
  return count
end

--- How far apart two shapes are; 0 if they touch.
---@param a gmm.RigShape
---@param b gmm.RigShape
---@return number
function shapes.gap(a, b)
  if not a.gaps[b] then
    local near = not shapes.contact(a, b)[1] and shapes.nearest(a, (shapes.nearest(b, a.centre)))
    a.gaps[b] = near and select(2, shapes.nearest(b, near)) or 0
  end
  return a.gaps[b]
end

--- The points within some depth of the shape's far end in a direction.
---@param shape gmm.RigShape
---@param dx number with dy, a unit direction
---@param dy number
---@param depth number
---@return gmm.Point[]
function shapes.cap(shape, dx, dy, depth)
  local _, far = shapes.best(shape.points, function(point)
    return point[1] * dx + point[2] * dy
  end)
  return shapes.those(shape.points, function(point)
    return point[1] * dx + point[2] * dy >= far - depth
  end)
end

--- The middles of a shape's two ends, along its axis.
---@param shape gmm.RigShape
---@return gmm.Point[]
function shapes.ends(shape)
  local dx, dy, depth = shape.axis[1], shape.axis[2], math.min(shape.width, 0.45 * shape.length)
  return { shapes.mean(shapes.cap(shape, dx, dy, depth)), shapes.mean(shapes.cap(shape, -dx, -dy, depth)) }
end

---@param shape gmm.RigShape
---@param point gmm.Point
---@param sign number 1 for the end that is nearer to the point, -1 for the other
---@return gmm.Point
function shapes.end_near(shape, point, sign)
  local a, b = table.unpack(shapes.ends(shape))
  return sign * (shapes.distance(a, point) - shapes.distance(b, point)) <= 0 and a or b
end

---@param shape gmm.RigShape
---@param whole gmm.RigBox
local function sample(shape, whole)
  local cell = shape.cell
  local middle = (whole.left + whole.right) / 2 -- so that a mirrored character gets mirrored points
  local left, top = math.floor((shape.left - middle) / cell), math.floor((shape.top - whole.top) / cell)
  local x0, y0 = middle + left * cell, whole.top + top * cell
  local width, height = math.floor((shape.right - x0) / cell) + 1, math.floor((shape.bottom - y0) / cell) + 1
  local onto = matrix.multiply(matrix.new(-x0 / cell, -y0 / cell, 0, 1 / cell), shape.matrix)
  local pixels = native.draw(image.new(width, height), { { image = shape.image, matrix = onto } }):pixels()
  local alphas, strongest = pixels:gsub("...(.)", "%1"), 0
  for i = 1, #alphas do
    strongest = math.max(strongest, alphas:byte(i))
  end
  for i = 0, #alphas - 1 do
    if alphas:byte(i + 1) >= 0.47 * strongest then -- not a half, which straight edges often tie on
      local x, y = i % width, i // width
      local key = (top + y) * STRIDE + left + x
      shape.filled[key] = true
      table.insert(shape.points, { x0 + (x + 0.5) * cell, y0 + (y + 0.5) * cell, key = key })
    end
  end
end

--- Length and width are those of the rectangle with the same moments.
---@param shape gmm.RigShape
local function measure(shape)
  local centre, count, xx, xy, yy = shapes.mean(shape.points), #shape.points, 0, 0, 0
  for _, point in ipairs(shape.points) do
    local x, y = point[1] - centre[1], point[2] - centre[2]
    xx, xy, yy = xx + x * x / count, xy + x * y / count, yy + y * y / count
  end
  local angle, spread = math.atan(2 * xy, xx - yy) / 2, math.sqrt((xx - yy) ^ 2 + 4 * xy * xy)
  shape.centre, shape.area, shape.axis = centre, count * shape.cell ^ 2, { math.cos(angle), math.sin(angle) }
  shape.length = math.sqrt(6 * (xx + yy + spread) + shape.cell ^ 2)
  shape.width = math.sqrt(6 * math.abs(xx + yy - spread) + shape.cell ^ 2)
end

--- The hull of what can be seen of an image, in its own pixels. Empty if it is clear.
---@param picture gmm.Image
---@return number[]
function shapes.outline(picture)
  local hull = native.hull(picture, 128)
  return hull[1] and hull or native.hull(picture, 1)
end

---@param name string
---@param picture gmm.Image
---@param placement gmm.SolvedPart
---@return gmm.RigShape with no points yet
local function outlined(name, picture, placement)
  local m, hull = matrix.placing(placement, picture.width, picture.height), shapes.outline(picture)
  for i = 1, #hull, 2 do
    hull[i], hull[i + 1] = matrix.apply(m, hull[i], hull[i + 1])
  end
  local shape = shapes.enclose(nil, hull) --[[@as gmm.RigShape]]
  shape.name, shape.label, shape.image, shape.matrix = name, name, picture, m
  shape.z, shape.hull, shape.points, shape.filled, shape.contacts, shape.gaps = placement.z, hull, {}, {}, {}, {}
  return shape
end

--- The points on which a character's shapes lie. All of them share it, so that equal keys are one place.
---@class gmm.RigGrid
---@field shape fun(name: string, picture: gmm.Image, placement: gmm.SolvedPart): gmm.RigShape one more on it
---@field key fun(x: number, y: number): integer

--- The placed parts, from the back.
---@param parts gmm.Set
---@param layout gmm.SolvedLayout
---@param labels table<string, string>
---@return gmm.RigShape[]
---@return gmm.RigGrid
function shapes.of(parts, layout, labels)
  local list = {}
  for _, name in ipairs(parts.names) do
    list[#list + 1] = layout.parts[name] and outlined(name, parts:get(name), layout.parts[name])
  end
  table.sort(list, function(a, b)
    return a.z < b.z
  end)
  local whole = shapes.bounds(list)
  local cell = math.max(whole.right - whole.left, whole.bottom - whole.top) / CELLS
  local function fill(shape)
    shape.cell, shape.label = cell, labels[shape.name] or shape.name
    sample(shape, whole)
    measure(shape)
    return shape
  end
  for _, shape in ipairs(list) do
    fill(shape)
  end
  local grid = {}
  function grid.shape(name, picture, placement)
    return fill(outlined(name, picture, placement))
  end
  function grid.key(x, y)
    return math.floor((y - whole.top) / cell) * STRIDE + math.floor((x - (whole.left + whole.right) / 2) / cell)
  end
  return list, grid
end

return shapes
