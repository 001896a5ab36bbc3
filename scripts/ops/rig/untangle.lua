--- Pixels cannot say which of two parts that look alike goes where, but their names can: "shin2" lies on "thigh2", and
--- a disc called "knee" is not at the shoulder. Such parts change places where that closes the gaps in their limbs.

local matrix = require("ops.rig.matrix")
local overlay = require("engine.overlay")
local parents = require("ops.rig.parents")
local qa = require("ops.rig.qa")
local roles = require("ops.rig.roles")
local round = require("ops.rig.export").round
local shapes = require("ops.rig.shapes")

local INWARD = 2 -- the inner joint counts for more, so that a limb is put right from the body outward
local ROUNDS = 4
local LIKELY = 0.7 -- a match this good stands, whatever its name says

---@class gmm.RigLink
---@field weight number
---@field names string[] the part should touch one of these

--- What a piece of a limb should touch: the piece before it, or else the trunk, and the piece after it.
---@param name string
---@param placed string[]
---@param meanings table<string, gmm.RigMeaning>
---@return gmm.RigLink[]
local function links_of(name, placed, meanings)
  local own, links = meanings[name], {}
  for _, direction in ipairs(roles.LIMB[own.role] and { -1, 1 } or {}) do
    local function nearness(other)
      local theirs = meanings[other]
      if theirs.role == "torso" or theirs.role == "hip" then
        local unfit = theirs.role == "hip" and own.role == "upper_arm"
        return direction < 0 and own.role:find("^upper") and theirs.family == own.family and (unfit and -20 or -10)
      end
      local kin = roles.LIMB[theirs.role] == roles.LIMB[own.role] and roles.same_limb(own, theirs)
      local steps = kin and direction * (roles.step(theirs) - roles.step(own))
      return steps and steps > 0 and -steps
    end
    local nearest, most = shapes.best(placed, nearness)
    local names = shapes.those(placed, function(other)
      return nearness(other) == most
    end)
    links[#links + 1] = nearest and { weight = direction < 0 and INWARD or 1, names = names } or nil
  end
  return links
end

---@param picture gmm.Image
---@return gmm.RigBox
local function box_of(picture)
  return shapes.enclose(nil, shapes.outline(picture))
end

--- The pairs of one look and size, of which the solver doubts which is which.
---@param parts gmm.Set
---@param findings gmm.RigFinding[]
---@param movable table<string, any>
---@return string[][]
local function twins_of(parts, findings, movable)
  local found, twins = {}, qa.set_with(findings, "twin")
  for _, finding in ipairs(findings) do
    local alike = finding.check == "duplicate" or finding.check == "symmetric"
    local free = shapes.those(alike and finding.parts or {}, function(name)
      return twins[name] and movable[name]
    end)
    local boxes = {}
    for i, name in ipairs(free) do
      boxes[i] = box_of((parts:get(name)))
    end
    for i, a in ipairs(free) do
      for j = i + 1, #free do
        local own, theirs = boxes[i], boxes[j]
        local unlike = math.abs((own.right - own.left) / (theirs.right - theirs.left) - 1)
          + math.abs((own.bottom - own.top) / (theirs.bottom - theirs.top) - 1)
        found[#found + 1] = unlike < 0.1 and { a, free[j] } or nil
      end
    end
  end
  return found
end

--- The placement that lays a picture on a shape, whatever clear margins each has.
---@param shape gmm.RigShape
---@param placement gmm.SolvedPart the shape's
---@param picture gmm.Image
---@return gmm.SolvedPart
local function in_place_of(shape, placement, picture)
  local own, theirs = box_of(picture), box_of(shape.image)
  local x = (theirs.left + theirs.right - own.left - own.right + picture.width) / 2
  local y = (theirs.top + theirs.bottom - own.top - own.bottom + picture.height) / 2
  x, y = matrix.apply(shape.matrix, x, y)
  return overlay(placement, { cx = round(x, 100), cy = round(y, 100) })
end

--- Returns the unsure pieces that are then still away from all that they should touch.
---@param parts gmm.Set
---@param layout gmm.SolvedLayout changed
---@param settings gmm.RigSettings
---@return table<string, boolean>
return function(parts, layout, settings)
  local free = shapes.those(parts.names, function(name)
    local placement = layout.parts[name]
    return placement and not placement.sure and not settings.hints[name] and not settings.placements[name]
  end)
  if not free[1] then
    return {}
  end
  local meanings, placed, at, links = parents.meanings(parts.names, settings), {}, {}, {}
  for i, shape in ipairs((shapes.of(parts, layout, settings.names))) do
    placed[i], at[shape.name] = shape.name, shape
  end
  for _, name in ipairs(free) do
    links[name] = links_of(name, placed, meanings)
  end
  local function strain(name) -- the weighted sum of its gaps, and the least of them
    local sum, least = 0, math.huge
    for _, link in ipairs(links[name]) do
      local _, most = shapes.best(link.names, function(other)
        return -shapes.gap(at[name], at[other])
      end)
      sum, least = sum - link.weight * most, math.min(least, -most)
    end
    return sum, least
  end
  local function exchange(a, b)
    at[a], at[b] = at[b], at[a]
  end
  local twins, strays = twins_of(parts, layout.findings, links), {}
  for _ = 1, ROUNDS do
    for _, pair in ipairs(twins) do
      local a, b = pair[1], pair[2]
      local before = strain(a) + strain(b)
      exchange(a, b)
      if strain(a) + strain(b) > before - at[a].width / 4 then
        exchange(a, b)
      end
    end
  end
  local solved = overlay(layout.parts)
  for _, name in ipairs(free) do
    if at[name].name ~= name then
      layout.parts[name] = in_place_of(at[name], solved[at[name].name], (parts:get(name)))
    end
    local likely = meanings[name].detail == "digit" or layout.parts[name].confidence > LIKELY
    strays[name] = not likely and links[name][1] and select(2, strain(name)) > at[name].length / 2 or nil
  end
  return strays
end
