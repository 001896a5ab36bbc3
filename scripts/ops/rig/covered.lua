--- Guesses where a piece of the body lies that the pose covers: between its neighbours, turned like its twin, and out
--- of sight. Without it, what hangs from that piece would float.

local chains = require("ops.rig.chains")
local check = require("engine.check")
local features = require("ops.rig.features")
local matrix = require("ops.rig.matrix")
local overlay = require("engine.overlay")
local parents = require("ops.rig.parents")
local pose = require("ops.rig.pose")
local roles = require("ops.rig.roles")
local round = require("ops.rig.export").round
local shapes = require("ops.rig.shapes")

local best, those, distance, largest = shapes.best, shapes.those, shapes.distance, shapes.largest

local PROBES, TURN, SHIFTS = 48, 10, 3
--- A guess that puts more of the part than this outside the figure is refused.
local MOST_EXPOSED = 0.25
local GUESSED = { visible = 0, confidence = 0, sure = false, guessed = true }
--- In the order they are guessed, which is from the trunk outward.
local BODY = { "hip", "torso", "neck", "upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot", "wing" }

--- Where an end of the part should be, give or take `slack`.
---@alias gmm.RigAim { at: gmm.Point, slack: number, weight: number }

---@class gmm.RigScene
---@field list gmm.RigShape[] placed, with their meanings
---@field grid gmm.RigGrid
---@field figure? gmm.RigShape the reference's outline, if it is known
---@field waiting gmm.RigShape[] not placed yet, as they are drawn

---@param shape gmm.RigShape
---@param point gmm.Point
---@param sign number 1 for the end that is nearer to the point, -1 for the other
---@return gmm.Point
local function end_by(shape, point, sign)
  if shape.length < 1.4 * shape.width then
    local length = math.max(distance(point, shape.centre), 1e-6) * sign
    local dx, dy = (point[1] - shape.centre[1]) / length, (point[2] - shape.centre[2]) / length
    return shapes.mean(shapes.cap(shape, dx, dy, shape.width / 2))
  end
  return shapes.end_near(shape, point, sign)
end

---@param part gmm.RigShape
---@param list gmm.RigShape[]
---@return gmm.RigShape[] the pieces of its limb, from the body outward
local function limb_of(part, list)
  local pieces = those(list, function(other)
    local kin = roles.LIMB[other.role] == roles.LIMB[part.role] and roles.same_limb(part, other)
    return kin and other.detail ~= "digit"
  end)
  table.sort(pieces, function(a, b)
    return roles.step(a) < roles.step(b)
  end)
  return pieces
end

--- The placed pieces of the limb that a part completes. There is none for a spare drawing of a piece that the pose
--- shows, such as an open hand beside a fist; but "thigh_2" is a second piece of thigh.
---@param part gmm.RigShape
---@param list gmm.RigShape[]
---@return gmm.RigShape[]?
local function own_pieces(part, list)
  local pieces = limb_of(part, list)
  local peers = those(pieces, function(other)
    return roles.step(other) == roles.step(part)
  end)
  if not peers[1] then
    return pieces
  elseif part.side or part.group ~= "" then
    local same_words = table.concat(check.keys(part.words)) == table.concat(check.keys(peers[1].words))
    return same_words and part.role ~= "hand" and part.role ~= "foot" and pieces or nil
  end
  -- The name says nothing of its side, so it is of the limb that its one peer is not.
  return not peers[2]
      and those(pieces, function(other)
        return other ~= peers[1] and shapes.gap(other, peers[1]) > 0
      end)
    or nil
end

---@param part gmm.RigShape
---@param list gmm.RigShape[]
---@return gmm.RigShape?
local function twin_of(part, list)
  return (
    best(list, function(other)
      local alike = other.role == part.role and other.detail == part.detail and other.family == part.family
      local unlike = math.abs(math.log(other.area / part.area))
      return alike and not roles.same_limb(part, other) and (other.group == part.group and 1 or 0) - unlike
    end)
  )
end

--- Where a limb leaves the trunk: across the trunk from where its twin does.
---@param part gmm.RigShape
---@param trunk gmm.RigShape
---@param twin gmm.RigShape?
---@return gmm.RigAim
local function socket(part, trunk, twin)
  local at = chains.anchor(part.role, trunk)
  if twin then
    local other = end_by(twin, at, 1)
    local upright = trunk.bottom - trunk.top > 0.7 * (trunk.right - trunk.left) and not (part.side and part.group ~= "")
    at = { upright and 2 * trunk.centre[1] - other[1] or other[1], other[2] }
  end
  return { at = shapes.nearest(trunk, at), slack = 0.15 * trunk.width, weight = twin and 0.5 or 0.2 }
end

--- For a piece of a limb: the end of the piece before it, and the start of the next that has a place.
---@param part gmm.RigShape
---@param scene gmm.RigScene
---@param trunk gmm.RigShape
---@param twin gmm.RigShape?
---@return gmm.RigAim? inner nil if it has no place in the limb
---@return gmm.RigAim? outer
---@return gmm.RigShape? neighbour
local function limb_aims(part, scene, trunk, twin)
  local step, pieces, before, after, beyond = roles.step(part), own_pieces(part, scene.list), nil, nil, nil
  if not pieces then
    return nil
  end
  for _, piece in ipairs(pieces) do
    if roles.step(piece) <= step then
      before = piece
    else
      after, beyond = after or piece, after and piece or beyond
    end
  end
  local inner = socket(part, trunk, twin)
  if before then
    local root = pieces[1] ~= before and pieces[1].centre or chains.anchor(part.role, trunk)
    inner = { at = end_by(before, root, -1), slack = 0, weight = 1 }
  end
  local slack = 0
  for _, other in ipairs(after and limb_of(part, scene.waiting) or {}) do
    local inside = roles.step(other) > step and roles.step(other) < roles.step(after --[[@as gmm.RigShape]])
    slack = slack + (inside and 0.9 * distance(table.unpack(shapes.ends(other))) or 0)
  end
  local start = after and (beyond and end_by(after, beyond.centre, -1) or end_by(after, inner.at, 1))
  return inner, start and { at = start, slack = slack, weight = 3 }, after or before
end

--- The middle of where the legs start.
---@param list gmm.RigShape[]
---@param above gmm.RigShape
---@return gmm.Point?
local function hips_of(list, above)
  local starts = {}
  for _, shape in ipairs(list) do
    starts[#starts + 1] = shape.role == "upper_leg" and end_by(shape, above.centre, 1) or nil
  end
  return starts[1] and shapes.mean(starts)
end

---@param part gmm.RigShape
---@param scene gmm.RigScene
---@param twin gmm.RigShape?
---@return gmm.RigAim? inner nil if nothing says where it goes
---@return gmm.RigAim? outer
---@return gmm.RigShape? neighbour
local function aims_of(part, scene, twin)
  local list = those(scene.list, function(shape)
    return shape.family == part.family
  end)
  local low = roles.LIMB[part.role] == "leg" and part.group ~= "front"
  local trunk, head = largest(list, { low and "hip" or "torso", "torso", "hip" }), largest(list, { "head" })
  local hip = largest(list, { "hip" })
  trunk = best(twin and list or {}, function(shape)
    return (shape.role == "torso" or shape.role == "hip")
      and trunk
      and shape.role == trunk.role
      and shapes.share(twin --[[@as gmm.RigShape]], shape)
  end) or trunk
  local function aim(shape, towards)
    return shape and { at = shapes.nearest(shape, towards), slack = 0.1 * part.width, weight = 1 }
  end
  if not trunk then -- a torso under a dress reaches from the legs to the head
    local legs = part.role == "torso" and head and hips_of(list, head)
    return legs and { at = legs, slack = 0.2 * part.length, weight = 1 } or nil, legs and aim(head, legs) or nil, head
  elseif roles.LIMB[part.role] then
    return limb_aims(part, scene, trunk, twin)
  elseif part.role == "wing" then
    return twin and socket(part, trunk, twin), nil, twin
  elseif part.role == "torso" and hip and hip ~= trunk and shapes.gap(hip, trunk) > 0 then -- a waist under an arm
    return aim(hip, trunk.centre), aim(trunk, hip.centre), trunk
  elseif largest(list, { part.role }) then
    return nil
  elseif part.role == "neck" or part.role == "torso" then
    return head and aim(trunk, head.centre), aim(head, trunk.centre), trunk
  end
  local legs = part.role == "hip" and hips_of(list, trunk)
  local seat = legs and { at = legs, slack = part.length / 3, weight = 1 } or nil
  return seat, seat, trunk
end

--- Tries every turn, either way round, near its aims.
---@param part gmm.RigShape as it is drawn, at its scale, round (0, 0)
---@param scene gmm.RigScene
---@param inner gmm.RigAim
---@param outer gmm.RigAim?
---@param usual number the turn that it most likely has
---@return { cx: number, cy: number, rotation: number, exposed: number }
local function search(part, scene, inner, outer, usual)
  local costs, probes, ends = {}, {}, shapes.ends(part)
  for key in pairs(scene.figure and scene.figure.filled or {}) do
    costs[key] = -0.5 -- a bit of the figure that no part accounts for may be this one's
  end
  for _, shape in ipairs(scene.list) do
    for key in pairs(shape.filled) do
      costs[key] = 0
    end
  end
  for i = 1, math.min(PROBES, #part.points) do
    probes[i] = part.points[math.floor((i * 0.618034) % 1 * #part.points) + 1]
  end
  local function miss(aim, x, y)
    return aim and aim.weight * (math.max(distance(aim.at, { x, y }) - aim.slack, 0) / part.length) ^ 2 * 4 or 0
  end
  local found, least, pitch = nil, math.huge, (0.25 * part.length + inner.slack) / SHIFTS
  for rotation = usual - 180, usual + 180 - TURN, TURN do
    local m = matrix.new(0, 0, rotation)
    for first = 1, 2 do
      local ax, ay = matrix.turn(m, table.unpack(ends[first]))
      local bx, by = matrix.turn(m, table.unpack(ends[3 - first]))
      -- Limbs are mostly drawn hanging or pointing right, and a free one hangs.
      local backwards = ends[first][1] + 2 * ends[first][2] > ends[3 - first][1] + 2 * ends[3 - first][2]
      local odd = 0.15 * math.abs(pose.shortest(rotation - usual)) / 180
        + (backwards and 0.1 or 0)
        + (outer and 0 or 0.1 * (ay - by) / part.length)
      for shift = 0, (2 * SHIFTS + 1) ^ 2 - 1 do
        local x = inner.at[1] - ax + (shift % (2 * SHIFTS + 1) - SHIFTS) * pitch
        local y = inner.at[2] - ay + (shift // (2 * SHIFTS + 1) - SHIFTS) * pitch
        local cost, exposed = odd + miss(inner, x + ax, y + ay) + miss(outer, x + bx, y + by), 0
        for _, probe in ipairs(cost - 1.5 < least and probes or {}) do
          local px, py = matrix.turn(m, probe[1], probe[2])
          local here = costs[scene.grid.key(x + px, y + py)]
          cost, exposed = cost + 3 * (here or 1) / #probes, exposed + (here and 0 or 1 / #probes)
        end
        if cost < least then
          least, found = cost, { cx = x, cy = y, rotation = pose.shortest(rotation), exposed = exposed }
        end
      end
    end
  end
  return found --[[@as table]]
end

--- As near to its neighbour in depth as it can be, while it stays covered.
---@param shape gmm.RigShape
---@param list gmm.RigShape[]
---@param neighbour gmm.RigShape?
---@return number z
local function depth_of(shape, list, neighbour)
  local tops = {}
  for _, point in ipairs(shape.points) do
    local _, top = best(list, function(other)
      return other.filled[point.key] and other.z
    end)
    tops[#tops + 1] = top > -math.huge and top or nil
  end
  table.sort(tops)
  return math.min(tops[#tops // 50 + 1] or math.huge, neighbour and neighbour.z or #list) - 0.01
end

---@param layout gmm.SolvedLayout changed
---@param scene gmm.RigScene
---@param part gmm.RigShape
---@param at table its cx, cy, scale, rotation and mirrored
---@param meaning gmm.RigMeaning
---@param depth fun(shape: gmm.RigShape): number
---@return gmm.RigShape
local function record(layout, scene, part, at, meaning, depth)
  local placement = overlay(at, GUESSED)
  placement.cx, placement.cy, placement.rotation = round(at.cx, 100), round(at.cy, 100), round(at.rotation, 100)
  local shape = overlay(scene.grid.shape(part.name, part.image, placement), meaning)
  shape.z = depth(shape)
  placement.z, layout.parts[part.name], layout.unplaced[part.name] = shape.z, placement, nil
  return shape
end

--- Puts a part out of sight under a host and what lies on that, if it fits there.
---@param layout gmm.SolvedLayout changed
---@param scene gmm.RigScene
---@param part gmm.RigShape with only its name, image and meaning
---@param host gmm.RigShape
---@param worn gmm.RigShape[]
---@return gmm.RigShape?
local function hide(layout, scene, part, host, worn)
  local like = layout.parts[host.name]
  local at = { cx = 0, cy = 0, scale = like.scale, rotation = like.rotation, mirrored = like.mirrored }
  local spot = features.place(overlay(part, scene.grid.shape(part.name, part.image, at)), host, worn, scene.grid)
  return spot
    and record(layout, scene, part, overlay(at, { cx = spot[1], cy = spot[2] }), part, function(shape)
      return depth_of(shape, { host, table.unpack(worn) }, best(worn, function(other)
        return part.role == "face" and other.z > host.z and other.z
      end) or host)
    end)
end

--- A feature that was weakly matched keeps its place if that is on the head, or on what the head wears.
---@param layout gmm.SolvedLayout changed
---@param scene gmm.RigScene
---@param part gmm.RigShape with only its name, image and meaning
local function guess_feature(layout, scene, part)
  local head, worn = features.head_of(part, scene.list)
  local matched = layout.parts[part.name] and scene.grid.shape(part.name, part.image, layout.parts[part.name])
  local stays = matched
    and head
    and best({ head, table.unpack(worn) }, function(other)
      return shapes.gap(matched, other) < 0.15 * head.length and 1
    end)
  if head and not stays then
    hide(layout, scene, part, head, worn)
  end
end

--- A piece may be drawn twice on one canvas, as an outline and as a fill. The reference cannot tell those apart, so the
--- one that was not found goes just behind the other. Returns the parts that are still open.
---@param layout gmm.SolvedLayout changed
---@param parts gmm.Set
---@param open string[]
---@param meanings table<string, gmm.RigMeaning>
---@return string[]
local function stack_layers(layout, parts, open, meanings)
  return those(open, function(name)
    if layout.parts[name] then
      return true
    end
    local own = parts:get(name)
    local fellow = best(parts.names, function(other)
      local theirs, at = parts:get(other), layout.parts[other]
      local alike = other ~= name and own.width == theirs.width and own.height == theirs.height
      return at and alike and roles.same_piece(meanings[name], meanings[other]) and at.confidence
    end)
    if fellow then
      local at = layout.parts[fellow]
      layout.parts[name], layout.unplaced[name] = overlay(at, GUESSED, { z = at.z - 0.01 }), nil
      return false
    end
    return true
  end)
end

--- Gives a guess to each of the open parts that is a piece of the body or the head and can be hidden in it. One that
--- was weakly matched keeps its place unless that is away from the piece before it. Any other that fits behind one
--- part goes there.
---@param parts gmm.Set
---@param layout gmm.SolvedLayout changed
---@param open string[] not found, or weakly matched
---@param strays table<string, boolean> those whose match is away from the rest of their limb
---@param settings gmm.RigSettings
---@param figure? gmm.Image the reference, with its background clear
return function(parts, layout, open, strays, settings, figure)
  local meanings, scales = parents.meanings(parts.names, settings), {}
  open = stack_layers(layout, parts, open, meanings)
  local list, grid = shapes.of(parts, layout, settings.names)
  for i, shape in ipairs(list) do
    list[i], scales[i] = overlay(shape, meanings[shape.name]), layout.parts[shape.name].scale
  end
  table.sort(scales)
  local drawn = { cx = 0, cy = 0, scale = scales[(#scales + 1) // 2], rotation = 0, mirrored = false }
  local scene, weak = { list = list, grid = grid, waiting = {} }, {}
  for _, role in ipairs(BODY) do
    for _, name in ipairs(open) do
      local movable = meanings[name].role == role
        and meanings[name].detail ~= "digit"
        and (not layout.parts[name] or strays[name] or roles.LIMB[role] and not role:find("^upper"))
      scene.waiting[#scene.waiting + 1] = movable and overlay(grid.shape(name, parts:get(name), drawn), meanings[name])
        or nil
      for i, shape in ipairs(movable and list or {}) do
        weak[name] = shape.name == name and table.remove(list, i) or weak[name]
      end
    end
  end
  scene.figure = figure
    and scene.waiting[1]
    and grid.shape("", figure, overlay(drawn, { cx = figure.width / 2, cy = figure.height / 2, scale = 1 }))
  while scene.waiting[1] do
    local part = table.remove(scene.waiting, 1)
    local twin = twin_of(part, list)
    local inner, outer, neighbour = aims_of(part, scene, twin)
    local matched = weak[part.name]
    local stays = matched
      and not strays[part.name]
      and (not inner or inner.slack > 0 or select(2, shapes.nearest(matched, inner.at)) < part.length / 2)
    local found = inner
      and not stays
      and search(part, scene, inner, outer, twin and layout.parts[twin.name].rotation or 0)
    if found and found.exposed <= MOST_EXPOSED then
      local at = overlay(drawn, { cx = found.cx, cy = found.cy, rotation = found.rotation })
      matched = record(layout, scene, part, at, meanings[part.name], function(shape)
        return depth_of(shape, list, neighbour)
      end)
    end
    list[#list + 1] = matched
  end
  for _, name in ipairs(open) do
    local part = overlay(meanings[name], { name = name, image = (parts:get(name)) })
    if roles.OF_THE_HEAD[part.role] then
      guess_feature(layout, scene, part)
    end
    for _, host in ipairs(not layout.parts[name] and features.hosts(part, list) or {}) do
      if hide(layout, scene, part, host, {}) then
        break
      end
    end
  end
end
