--- The villager's skeleton and poses. It faces +x, so +y is its right.
local iso = require("gmm.iso")

local vector = iso.vector
local PIXEL = 1 / 22
local ANKLE, HEAD_HEIGHT = 0.08, 0.73

local person = { SIDES = { left = -1, right = 1 } }

local joints = {
  { name = "hips", at = { 0, 0, 0.39 } },
  { name = "chest", parent = "hips", at = { 0, 0, 0.02 } },
  { name = "head", parent = "chest", at = { 0, 0, 0.32 } },
}
for side, y in pairs(person.SIDES) do
  table.insert(joints, { name = side .. "_shoulder", parent = "chest", at = { 0, y * 0.2, 0.26 } })
  table.insert(joints, { name = side .. "_elbow", parent = side .. "_shoulder", at = { 0, 0, -0.15 } })
  table.insert(joints, { name = side .. "_hand", parent = side .. "_elbow", at = { 0, 0, -0.16 } })
  table.insert(joints, { name = side .. "_hip", parent = "hips", at = { 0, y * 0.09, 0 } })
  table.insert(joints, { name = side .. "_knee", parent = side .. "_hip", at = { 0, 0, -0.16 } })
  table.insert(joints, { name = side .. "_foot", parent = side .. "_knee", at = { 0, 0, -0.16 } })
end
local figure = iso.figure(joints)

--- Hands and feet are { left, right }, in the model's space. A hand with no target hangs.
---@class Stance
---@field sink? integer pixels that the hips drop
---@field lean? number degrees forward
---@field feet? number[][] each one's { x, lift }
---@field hands? table<integer, gmm.Vec3>

---@param stance Stance
---@return gmm.Pose
function person.pose(stance)
  local lean, sink = stance.lean or 0, (stance.sink or 0) * PIXEL
  local pose = figure:pose({
    hips = { at = { -lean / 400, 0, -sink } },
    chest = { 0, lean, 0 },
  })
  for i, side in ipairs({ "left", "right" }) do
    local y, foot = person.SIDES[side], stance.feet and stance.feet[i] or { 0, 0 }
    local hanging = vector.add(pose:position(side .. "_shoulder"), { 0.03, y * 0.05, -0.29 })
    pose:reach(side .. "_foot", { foot[1], y * 0.1, ANKLE + foot[2] }, { 1, 0, 0 })
    pose:reach(side .. "_hand", stance.hands and stance.hands[i] or hanging, { -1, y * 0.6, -0.3 })
  end
  return pose
end

--- Where to draw the head, upright. It moves by whole pixels, at tile 32, so that the eyes never fall between them.
---@param pose gmm.Pose
---@return gmm.Vec3
function person.head(pose)
  local at = pose:position("head")
  local forward, up = math.floor(at[1] * 8 + 0.5), math.floor((at[3] - HEAD_HEIGHT) / PIXEL + 0.5)
  return { forward / 8, 0, HEAD_HEIGHT + up * PIXEL }
end

return person
