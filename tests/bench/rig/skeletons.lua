-- Scores gmm's skeletons against artists'. Each character is a folder with reference.png, parts/*.png and truth.json.
-- In that, parts.NAME has the artist's placement (cx, cy, scale, rotation, mirrored, z), and:
--   beside  the other parts on its bone
--   above   the parts on the nearest bone above that has any
--   top     true if no bone above has parts, the topmost apart
-- A parent is right if it is beside or above; for a top part, also if it is the root or a top part on the root. A part
-- with no place is wrong. Parts that are one picture, or its mirror, may change places. A joint is open if two parts
-- that touch, and are parent and child to the artist or to gmm, get over 1% of the picture apart in a preset, or if
-- the parent has no place.
local gaps = require("pipelines.gaps")
local gmm = require("gmm")
local files = library("engine.files")
local matrix = library("ops.rig.matrix")
local overlay = library("engine.overlay")

local TOUCHING, OPEN, PLACED = 0.003, 0.01, 0.02 -- shares of the picture's longer side
local NOT_ABOUT_PLACES = { duplicate = true, symmetric = true, pair = true }
local folder, show = gmm.param("folder", ""), gmm.param("show", 0) == 1
local given, nameless = gmm.param("placed", 0) == 1, gmm.param("nameless", 0) == 1

local function has(list, name)
  for _, item in ipairs(list) do
    if item == name then
      return true
    end
  end
  return false
end

local function rig_of(name, parts, truth)
  local reference = gmm.image.load(("%s/%s/reference.png"):format(folder, name))
  local layout, labels = { width = reference.width, height = reference.height, parts = {} }, {}
  for i, part in ipairs(parts.names) do
    local at = truth[part]
    labels[part] = nameless and "Layer " .. 2 * i or nil -- in a row, they would give away the names' order
    layout.parts[part] =
      { cx = at.cx, cy = at.cy, scale = at.scale, rotation = at.rotation, mirrored = at.mirrored, z = at.z }
  end
  local options = { name = name, parts = parts, names = labels }
  return gmm.rig(overlay(options, given and { layout = layout } or { reference = reference }))
end

-- For each of the artist's parts, the one that gmm put in its place: itself, or a copy.
local function stand_ins(parts, off)
  local found, pixels, mirrored = {}, {}, {}
  for _, name in ipairs(parts.names) do
    local picture = parts:get(name)
    found[name], pixels[name] = name, picture.width .. " " .. picture:pixels()
    mirrored[name] = picture.width .. " " .. picture:flip("x"):pixels()
  end
  for _ = 1, 2 do
    for _, a in ipairs(parts.names) do
      for _, b in ipairs(parts.names) do
        local same = a < b and (pixels[a] == pixels[b] or mirrored[a] == pixels[b])
        if same and off(found[a], b) + off(found[b], a) < off(found[a], a) + off(found[b], b) - 1e-9 then
          found[a], found[b] = found[b], found[a]
        end
      end
    end
  end
  return found
end

-- Each is a part, and those of which it must stay near one.
local function joints_of(case)
  local joints, masks, truth = {}, case.masks, case.truth
  local function touch(placements, a, b)
    local function at(name)
      local picture = case.parts:get(name)
      return matrix.placing(placements[name], picture.width, picture.height)
    end
    return gaps.within(masks[a], at(a), masks[b], at(b), TOUCHING * case.side)
  end
  for _, name in ipairs(case.parts.names) do
    local own, holders = case.stand_in[name], {}
    for _, list in ipairs({ truth[name].above, truth[name].beside }) do
      for _, other in ipairs(list) do
        holders[#holders + 1] = touch(truth, name, other) and case.stand_in[other] or nil
      end
    end
    local parent = case.bones[own] and case.bones[own].parent
    joints[#joints + 1] = parent and holders[1] and { own, holders } or nil
    joints[#joints + 1] = case.bones[parent] and touch(case.placed, own, parent) and { own, { parent } } or nil
  end
  return joints
end

-- By part, what it leaves and in which animation.
local function open_joints(case, rig, state)
  local joints, open = joints_of(case), {}
  for _, animation in ipairs(state.animations) do
    for _, frame in ipairs(rig:playback(animation.name).frames) do
      local at = {}
      for i, bone in ipairs(state.bones) do
        at[bone.name] = bone.image and matrix.multiply(frame.bones[i], bone.image)
      end
      for _, joint in ipairs(joints) do
        local name, held = joint[1], open[joint[1]]
        for _, other in ipairs(joint[2]) do
          held = held
            or at[other] and gaps.within(case.masks[name], at[name], case.masks[other], at[other], OPEN * case.side)
        end
        open[name] = open[name] or not held and ("%s in %s"):format(table.concat(joint[2], ", "), animation.name) or nil
      end
    end
  end
  return open
end

local function is_right(case, name)
  local function parent_of(part)
    local bone = case.bones[case.stand_in[part]]
    return bone and (case.stood_for[bone.parent] or "the root")
  end
  local truth, parent = case.truth, parent_of(name)
  local rooted = parent == "the root" or truth[parent] and truth[parent].top and parent_of(parent) == "the root"
  return has(truth[name].above, parent) or has(truth[name].beside, parent) or truth[name].top and rooted, parent
end

local function score(name)
  local at = folder .. "/" .. name
  local parts, truth = gmm.image.load_all(at .. "/parts"), gmm.json.decode(gmm.read(at .. "/truth.json")).parts
  local rig = rig_of(name, parts, truth)
  local state, placed, warned, misses = rig:state(), rig:layout().parts, {}, {}
  local case = { parts = parts, truth = truth, placed = placed, bones = {}, masks = {}, stood_for = {} }
  case.side = math.max(state.width, state.height)
  local function off(part, place)
    local a, b = placed[part], truth[place]
    return a and math.sqrt((a.cx - b.cx) ^ 2 + (a.cy - b.cy) ^ 2) / case.side or 9
  end
  case.stand_in = stand_ins(parts, off)
  for part, own in pairs(case.stand_in) do
    case.stood_for[own], case.masks[part] = part, gaps.mask((parts:get(part)))
  end
  for _, bone in ipairs(state.bones) do
    case.bones[bone.name] = bone.kind == "part" and bone or nil
  end
  for _, finding in ipairs(state.findings) do
    for _, part in ipairs(NOT_ABOUT_PLACES[finding.check] and {} or finding.parts) do
      warned[part] = true
    end
  end
  local counts, open = { parts = #parts.names }, open_joints(case, rig, state)
  for _, part in ipairs(parts.names) do
    local own, right, parent = case.stand_in[part], is_right(case, part)
    local facts = { right = right, silent = not right and not warned[own], warned = warned[own], open = open[own] }
    for fact in pairs(overlay(facts, { placed = off(own, part) <= PLACED or nil })) do
      counts[fact] = (counts[fact] or 0) + (facts[fact] == false and 0 or 1)
    end
    local wanted = truth[part].above[1] and table.concat(truth[part].above, ", ") or "the root"
    misses[#misses + 1] = not right
        and ("  %s %s is on %s, not %s"):format(
          warned[own] and "warned:" or "SILENT:",
          part,
          parent or "nothing",
          wanted
        )
      or nil
    misses[#misses + 1] = open[own] and ("  OPEN: %s leaves %s"):format(own, open[own])
  end
  return counts, misses
end

local function report(name, counts)
  local count = overlay({ right = 0, silent = 0, open = 0, placed = 0, warned = 0 }, counts)
  print(
    ("%-16s right %d of %d (%.1f%%), wrong in silence %d, open joints %d, placed %d, warned of %d"):format(
      name,
      count.right,
      count.parts,
      100 * count.right / count.parts,
      count.silent,
      count.open,
      count.placed,
      count.warned
    )
  )
end

local totals = {}
for _, file in ipairs(select(2, files.find(folder .. "/*/truth.json"))) do
  local name = file:match("^[^/]+")
  local counts, misses = score(name)
  report(name, counts)
  if show and misses[1] then
    print(table.concat(misses, "\n"))
  end
  for fact, count in pairs(counts) do
    totals[fact] = (totals[fact] or 0) + count
  end
end
assert(totals.parts, "no folder there has a truth.json")
report("all", totals)
