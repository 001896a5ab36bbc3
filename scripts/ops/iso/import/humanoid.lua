--- Which bone is which in a humanoid. Names find its limbs and its head, and the tree gives the trunk between them.

local skeleton = require("ops.iso.import.skeleton")
local vector = require("ops.iso.vector")

--- Internal.
---@class gmm.HumanoidSide
---@field leg gmm.Bone3d[] the thigh, then as many as it has of shin, foot and toe
---@field shoulder gmm.Bone3d[]
---@field arm gmm.Bone3d[] the upper arm, and perhaps the forearm
---@field hand gmm.Bone3d[]
---@field fingers gmm.Bone3d[][]

--- Internal.
---@class gmm.Humanoid
---@field hips gmm.Bone3d
---@field over_hips gmm.Bone3d[] more bones of the pelvis, above it in the tree
---@field spine gmm.Bone3d[] up to the chest
---@field neck gmm.Bone3d[] up to and with the head
---@field top gmm.Bone3d
---@field left gmm.HumanoidSide
---@field right gmm.HumanoidSide

local PARTS = {} ---@type table<string, string>
for part, words in pairs({
  hips = "hips hip pelvis",
  spine = "spine",
  neck = "neck",
  head = "head",
  thigh = "thigh upleg upperleg legupper legup thighbend femur",
  leg = "leg",
  shin = "shin calf lowerleg leglower lowleg loleg knee",
  foot = "foot ankle",
  toe = "toe toes ball",
  shoulder = "shoulder clavicle collar",
  upper_arm = "upperarm uparm armupper shldr shldrbend bicep",
  arm = "arm",
  forearm = "forearm lowerarm armlower lowarm loarm elbow forearmbend",
  hand = "hand wrist",
}) do
  for word in words:gmatch("%S+") do
    PARTS[word] = part
  end
end

local FINGERS = { thumb = 1, index = 2, middle = 3, mid = 3, ring = 4, pinky = 5, little = 5 }

---@class gmm.iso.import.humanoid
local humanoid = {}

--- The part of a body that a name stands for. A finger is its number, from the thumb.
---@param bone gmm.Bone3d
---@return string|integer|nil
function humanoid.part_of(bone)
  local word = not (bone.helper or bone.unwanted) and bone.word or ""
  if word == "finger" then -- 3ds Max numbers them from 0
    return bone.number and tonumber(bone.number:sub(1, 1)) + 1
  end
  local finger = word:gsub("^hand", ""):gsub("finger", ""):gsub("^f", "")
  finger = finger:gsub("proximal$", ""):gsub("intermediate$", ""):gsub("distal$", ""):gsub("^thumbmetacarpal$", "thumb")
  return PARTS[word] or FINGERS[finger]
end

--- For each side and part, its bones from the top down. Of separate runs, one that holds the mesh wins, and then the
--- deepest: the others are meshes and controls of the same name.
---@param bones gmm.Bone3d[]
---@return fun(side: string, part: string|integer): gmm.Bone3d[]
local function list_parts(bones)
  local runs, run_of, marked = {}, {}, 0
  for _, bone in ipairs(bones) do
    marked = marked + (bone.deform and 1 or 0)
  end
  for _, bone in ipairs(bones) do
    local part = (bone.deform or marked < 8) and humanoid.part_of(bone)
    local label, above = part and (bone.side or "") .. part, run_of[bone.parent]
    if label and above and above.label == label then
      above[#above + 1] = above[#above] == bone.parent and bone or nil
      run_of[bone] = above
    elseif label then
      local best = runs[label] and runs[label][1]
      run_of[bone] = { bone, label = label }
      if not best or bone.live and not best.live or bone.live == best.live and bone.depth > best.depth then
        runs[label] = run_of[bone]
      end
    end
  end
  return function(side, part)
    return runs[side .. part] or {}
  end
end

---@param ... gmm.Bone3d?
---@return gmm.Bone3d[] up to the first that is missing
local function unbroken(...)
  local list = {}
  for i, bone in ipairs({ ... }) do
    list[i] = bone
  end
  return list
end

--- "Leg" is the shin under an "UpLeg", the thigh over a "Knee", and each bone in turn where they are only numbered.
---@param upper gmm.Bone3d?
---@param vague gmm.Bone3d[]
---@param lower gmm.Bone3d?
---@return gmm.Bone3d? upper
---@return gmm.Bone3d? lower
---@return gmm.Bone3d[] rest
local function limb_of(upper, vague, lower)
  if upper then
    return upper, lower or vague[1], {}
  elseif lower then
    return vague[1] or lower.parent, lower, {}
  end
  return vague[1], vague[2], { table.unpack(vague, 3) }
end

---@param run fun(side: string, part: string|integer): gmm.Bone3d[]
---@param side string
---@return gmm.HumanoidSide
local function side_of(run, side)
  local thigh, shin, below = limb_of(run(side, "thigh")[1], run(side, "leg"), run(side, "shin")[1])
  local upper_arm, forearm, beyond = limb_of(run(side, "upper_arm")[1], run(side, "arm"), run(side, "forearm")[1])
  local found = { arm = unbroken(upper_arm, forearm), shoulder = {}, fingers = {} }
  found.leg = unbroken(thigh, shin, run(side, "foot")[1] or below[1], run(side, "toe")[1] or below[2])
  found.hand = run(side, "hand")[1] and run(side, "hand") or { beyond[1] }
  for _, bone in ipairs(run(side, "shoulder")) do
    found.shoulder[#found.shoulder + 1] = bone ~= upper_arm and bone or nil
  end
  for finger = 1, 5 do
    found.fingers[finger] = run(side, finger)
  end
  return found
end

--- The last bone of a trunk that the arms hang from. Rigify hangs them elsewhere, so there it goes by height.
---@param trunk gmm.Bone3d[]
---@param body gmm.Humanoid
---@param at fun(bone: gmm.Bone3d): gmm.Vec3
---@return integer
local function find_chest(trunk, body, at)
  local left, right = body.left.arm[1], body.right.arm[1]
  local fork, chest = skeleton.fork(left, right), 0
  local function height(point)
    return vector.length(vector.sub(point, at(body.hips)))
  end
  local shoulders = left and right and height(vector.mix(at(left), at(right), 0.5)) or math.huge
  for i, bone in ipairs(trunk) do
    local part = humanoid.part_of(bone)
    if part == "neck" or part == "head" then
      break
    elseif bone == fork then
      return i
    end
    chest = height(at(bone)) <= shoulders and i or chest
  end
  return chest
end

--- Whether both feet point backward, as they seem to where a file has been mirrored and its names have not.
---@param body gmm.Humanoid
---@param at fun(bone: gmm.Bone3d): gmm.Vec3
---@return boolean
local function has_sides_swapped(body, at)
  local left = vector.sub(at(body.left.leg[1]), at(body.right.leg[1]))
  local ahead = vector.unit(vector.cross(left, vector.sub(at(body.top), at(body.hips))))
  local function backward(leg)
    return leg[4] and vector.dot(vector.unit(vector.sub(at(leg[4]), at(leg[3]))), ahead) < -0.5
  end
  return backward(body.left.leg) and backward(body.right.leg)
end

--- Nothing unless it has two legs and a trunk.
---@param bones gmm.Bone3d[]
---@param scene gmm.native.Scene3d
---@return gmm.Humanoid?
function humanoid.find(bones, scene)
  local run = list_parts(bones)
  local body = { left = side_of(run, "left"), right = side_of(run, "right"), over_hips = {}, spine = {}, neck = {} }
  local neck, spine = run("", "neck"), run("", "spine")
  body.hips = skeleton.fork(body.left.leg[1], body.right.leg[1])
  body.top = run("", "head")[1]
    or neck[#neck]
    or spine[1] and spine[1].deform and spine[#spine]
    or skeleton.fork(body.left.arm[1], body.right.arm[1])
  local base, trunk = skeleton.fork(body.hips, body.top), {}
  if not base then
    return nil
  end
  local bone = body.top
  while bone ~= base do
    trunk[#trunk + 1], bone = not bone.unwanted and bone or nil, bone.parent
  end
  table.sort(trunk, function(a, b)
    return a.depth < b.depth
  end)
  local first = trunk[1] and humanoid.part_of(trunk[1])
  if (first == "hips" or first == "spine") and not (humanoid.part_of(body.hips) or body.hips.word == "body") then
    body.hips = table.remove(trunk, 1) -- the legs hang from the root or from a control
  end
  bone = body.hips.parent
  while bone do
    body.over_hips[#body.over_hips + 1], bone = humanoid.part_of(bone) == "hips" and bone or nil, bone.parent
  end
  local function at(which)
    return scene:transform({}, which.node)[4]
  end
  local chest = find_chest(trunk, body, at)
  body.spine, body.neck = table.move(trunk, 1, chest, 1, {}), table.move(trunk, chest + 1, #trunk, 1, {})
  if has_sides_swapped(body, at) then
    body.left, body.right = body.right, body.left
  end
  return body
end

--- Whether its trunk is nearer upright than level. A fox may have arms and legs by name.
---@param body gmm.Humanoid
---@param scene gmm.native.Scene3d
---@param place gmm.Transform
---@return boolean
function humanoid.is_upright(body, scene, place)
  local function middle(left, right)
    return vector.mix(
      scene:transform({ place = place }, left.node)[4],
      scene:transform({ place = place }, right.node)[4],
      0.5
    )
  end
  local left, right = body.left.arm[1], body.right.arm[1]
  local high = left and right and middle(left, right) or middle(body.top, body.top)
  return vector.unit(vector.sub(high, middle(body.left.leg[1], body.right.leg[1])))[3] > 0.6
end

return humanoid
