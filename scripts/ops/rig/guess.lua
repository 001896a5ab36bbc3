--- Roles from shapes and places, for parts whose names say nothing. Only parts that have no role are given one.

local roles = require("ops.rig.roles")
local shapes = require("ops.rig.shapes")

local best, those, distance = shapes.best, shapes.those, shapes.distance

local LEGS = { { "upper_leg" }, { "upper_leg", "lower_leg" }, { "upper_leg", "lower_leg", "foot" } }
local SPRINGS_FROM_TRUNK = { neck = true, head = true, upper_arm = true, upper_leg = true, wing = true, tail = true }
local ARMS = { "upper_arm", "lower_arm", "hand" }

---@param shape gmm.RigShape
---@param down number 1 for the lower end, -1 for the upper
---@return gmm.Point
local function end_of(shape, down)
  return shapes.mean(shapes.cap(shape, 0, down, 0.3 * (shape.bottom - shape.top)))
end

--- The large part near the middle from which most others stick out.
---@param free gmm.RigShape[]
---@param list gmm.RigShape[]
---@param box gmm.RigBox
---@return gmm.RigShape?
local function find_torso(free, list, box)
  local moment, area = 0, 0
  for _, shape in ipairs(list) do
    moment, area = moment + shape.centre[1] * shape.area, area + shape.area
  end
  local balance = moment / area
  return (
    best(free, function(shape)
      local held = shape.cell
      for _, other in ipairs(list) do
        local share = other ~= shape and shapes.share(other, shape) or 0
        held = held + (share > 0 and math.sqrt(other.area) * (1 - share / 2) or 0)
      end
      local off_middle = math.abs(2 * shape.centre[2] - box.top - box.bottom) / (box.bottom - box.top)
      local off_centre = math.abs(shape.centre[1] - balance) / (box.right - box.left)
      return held * shape.width * (1 - off_middle) * (1 - off_centre) ^ 4
    end)
  )
end

--- Follows a limb from one of its parts, end to end, up (-1) or down (1). Its parts are near in the draw order.
---@param first gmm.RigShape
---@param list gmm.RigShape[]
---@param down number
---@param is_last fun(shape: gmm.RigShape): boolean
---@return gmm.RigShape[]
local function follow(first, list, down, is_last)
  local chain = { first }
  while #chain < 3 and not is_last(chain[#chain]) do
    local last = chain[#chain]
    local from = end_of(last, down)
    local found = best(list, function(shape)
      local beyond = down * (shape.centre[2] - last.centre[2]) > 0.25 * (last.bottom - last.top)
      local gap = not shape.role and beyond and shapes.contact(shape, last)[1] and distance(from, end_of(shape, -down))
      return gap
        and gap < 1.2 * math.max(last.width, shape.width)
        and -gap / last.width - 0.15 * math.abs(shape.z - last.z)
    end)
    if not found then
      break
    end
    chain[#chain + 1] = found
  end
  return chain
end

---@param list gmm.RigShape[]
---@param seat gmm.RigShape the hip, or else the torso
---@param box gmm.RigBox
local function find_legs(list, seat, box)
  local low = those(list, function(shape)
    return shape.bottom > box.bottom - 0.08 * (box.bottom - box.top) and shape.bottom > seat.bottom
  end)
  table.sort(low, function(a, b)
    return a.centre[2] > b.centre[2]
  end)
  for _, lowest in ipairs(low) do
    local chain = lowest.role and {}
      or follow(lowest, list, -1, function(shape)
        return select(2, shapes.nearest(seat, end_of(shape, -1))) < shape.width / 3
      end)
    if chain[1] and shapes.contact(chain[#chain], seat)[1] then
      for i, role in ipairs(LEGS[#chain]) do
        chain[#chain + 1 - i].role = role
      end
      if #chain == 2 and lowest.right - lowest.left > lowest.bottom - lowest.top then
        lowest.role = "foot"
      end
    end
  end
end

---@param list gmm.RigShape[]
---@param torso gmm.RigShape
local function find_arms(list, torso)
  local height = torso.bottom - torso.top
  for _ = 1, 2 do
    local upper = best(list, function(shape)
      if shape.role or not shapes.contact(shape, torso)[1] then
        return nil
      end
      local top = end_of(shape, -1)
      local limb = shape.length > 1.3 * shape.width
        and shape.length > 0.3 * height
        and shape.width < 0.65 * (torso.right - torso.left)
      local at_shoulder = top[2] < torso.centre[2] and shape.centre[2] > torso.top
      return limb
        and at_shoulder
        and math.abs(shape.axis[2]) > 0.3
        and 0.2 * shape.length - math.abs(top[2] - torso.top)
    end)
    local chain = upper and follow(upper, list, 1, function()
      return false
    end)
    for i, shape in ipairs(chain or {}) do
      shape.role = ARMS[i]
    end
  end
end

---@param list gmm.RigShape[]
---@param free gmm.RigShape[]
local function find_body(list, free)
  local box = shapes.bounds(list)
  ---@param role string
  ---@param score fun(shape: gmm.RigShape): number|false|nil
  ---@return gmm.RigShape?
  local function find(role, score)
    local found = shapes.largest(list, { role })
      or best(free, function(shape)
        return not shape.role and score(shape)
      end)
    if found then
      found.role = role
    end
    return found
  end

  local torso = shapes.largest(list, { "torso" }) or find_torso(free, list, box)
  if not torso then
    return
  end
  -- Legs and hands crowd round a hip, which is squat and has something larger on top.
  local squat = not torso.role and torso.right - torso.left > 1.2 * (torso.bottom - torso.top)
  torso = best(squat and free or {}, function(shape)
    local on_top = shape.centre[2] < torso.top and shapes.contact(shape, torso)[1]
    return on_top and shape.area > torso.area and shape.top > box.top + 0.1 * (box.bottom - box.top) and shape.area
  end) or torso
  torso.role = "torso"
  local height, width = torso.bottom - torso.top, torso.right - torso.left
  local head = find("head", function(shape)
    return shape.centre[2] < torso.top + 0.15 * height and shape.area > 0.15 * torso.area and shape.width
  end)
  find("neck", function(shape)
    local between = head and shapes.share(shape, head) > 0.1 and shapes.share(shape, torso) > 0.1
    return between
      and shape.area < 0.25 * torso.area
      and shape.z < torso.z
      and -math.abs(shape.centre[1] - torso.centre[1])
  end)
  local hip = find("hip", function(shape)
    local under = shape.centre[2] > torso.bottom - 0.2 * height
      and math.abs(shape.centre[1] - torso.centre[1]) < width / 4
    local broad = shape.right - shape.left > math.max(0.6 * width, 0.9 * (shape.bottom - shape.top))
    return under and broad and shape.bottom > torso.bottom and shapes.contact(shape, torso)[1] and shape.area
  end)
  if not shapes.largest(list, { "upper_leg" }) then
    find_legs(list, hip or torso, box)
  end
  if not shapes.largest(list, { "upper_arm" }) then
    find_arms(list, torso)
  end
end

--- Where limbs are named but no trunk is, it is the unnamed part that most of them touch.
---@param list gmm.RigShape[]
---@param free gmm.RigShape[]
local function find_trunk(list, free)
  local trunk = best(free, function(shape)
    local held = those(list, function(other)
      return SPRINGS_FROM_TRUNK[other.role] and shapes.contact(other, shape)[1]
    end)
    return held[2] and #held * math.sqrt(shape.area)
  end)
  if trunk and not shapes.largest(list, { "torso" }) then
    trunk.role = "torso"
  end
end

--- A large unnamed thing that a hand lies on, next to it in depth, and that sticks out of the body, is held.
---@param shape gmm.RigShape
---@param list gmm.RigShape[]
---@return boolean
local function is_held(shape, list)
  local on_body = best(list, function(other)
    return (other.role == "torso" or other.role == "hip" or other.role == "head") and shapes.share(shape, other)
  end)
  local handless = not shapes.largest(list, { "hand" })
  local hand = best(list, function(other)
    local gripped = other.role == "hand"
      and not other.detail
      and shapes.share(other, shape) > 0.3
      and shape.length > 2 * other.length
    if
      handless
      and on_body
      and roles.LIMB[other.role] == "arm"
      and shape.length > math.max(other.length, 4 * shape.width)
    then
      local fist = shapes.end_near(other, { on_body.centre[1], on_body.top }, -1) -- it is drawn with its arm
      gripped = select(2, shapes.nearest(shape, fist)) < other.width / 2
    end
    return gripped and shapes.between(shape, other, list) == 0 and 1
  end)
  return hand ~= nil and not (on_body and shapes.share(shape, on_body) > 0.7)
end

---@param list gmm.RigShape[]
return function(list)
  local free = those(list, function(shape)
    return not shape.role
  end)
  local find = 2 * #free > #list and find_body or find_trunk
  find(list, free)
  for _, shape in ipairs(free) do
    shape.role = shape.role or is_held(shape, list) and "weapon" or "accessory"
  end
end
