--- Guesses a place for a small part that others cover, such as an eye behind goggles or a buckle behind the body.
--- It goes where it cannot show, and turns with what hides it, so a wrong guess spoils no frame.

local roles = require("ops.rig.roles")
local shapes = require("ops.rig.shapes")

local best, those = shapes.best, shapes.those

local SHIFTS, PROBES, HOSTS = 8, 64, 6

---@class gmm.rig.features
local features = {}

---@param part gmm.RigShape
---@param other gmm.RigShape
---@return integer
local function shared_words(part, other)
  local shared = 0
  for word in pairs(part.words) do
    shared = shared + (other.words[word] and word ~= part.family and 1 or 0)
  end
  return shared
end

--- Whether it is another drawing of a feature that shows, as "eyes_shut" is of "eyes_open", or a hat that is not worn.
---@param part gmm.RigShape
---@param worn gmm.RigShape[]
---@return boolean
local function is_spare(part, worn)
  if part.detail == "headwear" then
    return part.group ~= "back"
  end
  return nil
    ~= best(part.role == "face" and worn or {}, function(other)
      local same = other.word == part.word and other.side == part.side and other.group == part.group
      return same and other.detail == part.detail and math.abs(math.log(other.area / part.area)) < 1 and 1
    end)
end

--- The head of its creature, and the features that lie on that.
---@param part gmm.RigShape
---@param list gmm.RigShape[]
---@return gmm.RigShape?
---@return gmm.RigShape[]
function features.head_of(part, list)
  local head = best(list, function(other)
    return other.role == "head" and other.family == part.family and other.area
  end)
  if not head then
    return nil, {}
  end
  return head,
    those(list, function(other)
      return roles.OF_THE_HEAD[other.role] and other.name ~= part.name and shapes.contact(other, head)[1]
    end)
end

--- The parts that it may lie behind, likeliest first: by shared words and role, then the trunk, then by size.
--- There are none for what is often a spare drawing: a weapon, a hand, a foot or a feature.
---@param part gmm.RigShape
---@param list gmm.RigShape[]
---@return gmm.RigShape[]
function features.hosts(part, list)
  local extremity = (part.role == "hand" or part.role == "foot") and part.detail ~= "digit"
  local hosts, kinship = {}, {}
  for i, other in ipairs((extremity or part.role == "weapon" or roles.OF_THE_HEAD[part.role]) and {} or list) do
    local limb = roles.LIMB[part.role]
    local kin = part.role
      and roles.same_limb(part, other)
      and (other.role == part.role or limb and limb == roles.LIMB[other.role])
    local trunk = other.role == "torso" or other.role == "hip"
    hosts[i], kinship[other] =
      other, shared_words(part, other) + (kin and 1 or trunk and 0.5 or 0) - 0.4 / (1 + other.area)
  end
  table.sort(hosts, function(a, b)
    return kinship[a] > kinship[b]
  end)
  return { table.unpack(hosts, 1, math.min(#hosts, HOSTS)) }
end

--- The feature that it most likely goes with, as an eye does with the pupil of its side.
---@param part gmm.RigShape
---@param worn gmm.RigShape[]
---@return gmm.RigShape?
local function fellow_of(part, worn)
  return (
    best(part.role == "face" and worn or {}, function(other)
      local shared = shared_words(part, other)
      return shared > 0 and other.side == part.side and other.group == part.group and shared - 1 / (1 + other.area)
    end)
  )
end

--- The middle of the part's image: by its fellow, or under what lies on the head, or else behind the head.
---@param part gmm.RigShape turned as the head is, round (0, 0)
---@param head gmm.RigShape
---@param worn gmm.RigShape[]
---@param grid gmm.RigGrid
---@return gmm.Point?
function features.place(part, head, worn, grid)
  if is_spare(part, worn) then
    return nil
  end
  local costs, spots, fellow = {}, {}, fellow_of(part, worn)
  local aim = (fellow or head).centre
  for _, shape in ipairs({ head, table.unpack(worn) }) do
    local cost, filled, cell = part.role == "face" and shape.z > head.z and 0 or 1, shape.filled, shape.cell
    for _, point in ipairs(shape.points) do
      local x, y, key = point[1], point[2], point.key
      -- A point at the rim is only partly covered.
      if filled[key - 1] and filled[key + 1] and filled[grid.key(x, y - cell)] and filled[grid.key(x, y + cell)] then
        costs[key] = math.min(costs[key] or 1, cost)
      end
    end
  end
  for i = 0, (2 * SHIFTS + 1) ^ 2 - 1 do
    local across, down = i % (2 * SHIFTS + 1) / SHIFTS - 1, i // (2 * SHIFTS + 1) / SHIFTS - 1
    spots[#spots + 1] = {
      aim[1] - part.centre[1] + across * (head.right - head.left) / 2,
      aim[2] - part.centre[2] + down * (head.bottom - head.top) / 2,
      off = (across ^ 2 + down ^ 2) * (fellow and 100 or 0.2),
    }
  end
  return (
    best(spots, function(spot)
      local cost, stride = 0, #part.points // PROBES + 1
      for i = 1, #part.hull, 2 do
        if not costs[grid.key(spot[1] + part.hull[i], spot[2] + part.hull[i + 1])] then
          return nil
        end
      end
      for i = 1, #part.points, stride do
        local point = part.points[i]
        cost = cost + (costs[grid.key(spot[1] + point[1], spot[2] + point[2])] or PROBES) * stride / #part.points
      end
      return cost < 1.5 and -cost - spot.off
    end)
  )
end

return features
