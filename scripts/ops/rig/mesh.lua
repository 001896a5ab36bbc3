--- Weighted grid meshes, and the wave that runs along them.

local CHOICES = require("ops.rig.choices.options")
local matrix = require("ops.rig.matrix")

local MOST_INFLUENCES, KEYS_A_WAVE = 3, 12

---@class gmm.RigMesh
---@field vertices number[] x and y in the layout, the rim first
---@field uvs number[]
---@field triangles integer[] counted from 0
---@field rim integer how many vertices are on it
---@field weights { bone: gmm.Bone, weight: number }[][] for each vertex
---@field bone gmm.Bone
---@field wave? gmm.RigWave

---@class gmm.rig.mesh
local mesh = {}

---@param bones gmm.Bone[]
---@param x number
---@param y number
---@param softness number keeps a vertex on a bone from belonging to it alone
---@return { bone: gmm.Bone, weight: number }[]
local function weigh(bones, x, y, softness)
  local all, total = {}, 0
  for i, bone in ipairs(bones) do
    local along, across = matrix.apply(bone.unbind, x, y)
    local beyond = math.max(-along, along - bone.length, 0)
    all[i] = { bone = bone, weight = 1 / (beyond ^ 2 + across ^ 2 + softness ^ 2) }
  end
  table.sort(all, function(a, b)
    return a.weight > b.weight
  end)
  local kept = table.move(all, 1, MOST_INFLUENCES, 1, {})
  for _, influence in ipairs(kept) do
    total = total + influence.weight
  end
  for _, influence in ipairs(kept) do
    influence.weight = influence.weight / total
  end
  return kept
end

--- Only relatives pull on a mesh, or a skirt would bind to the arm that hangs beside it.
---@param skeleton gmm.Skeleton
---@param bone gmm.Bone
---@param names? string[]
---@return gmm.Bone[]
local function related(skeleton, bone, names)
  local bones, seen = {}, {}
  for _, name in ipairs(names or {}) do
    bones[#bones + 1], seen[name] = not seen[name] and skeleton.by_name[name] or nil, true
  end
  if bones[1] then
    return bones
  end
  return table.move(
    bone.children,
    1,
    #bone.children,
    bone.parent.shape and 3 or 2,
    { bone, bone.parent.shape and bone.parent }
  )
end

---@param skeleton gmm.Skeleton
---@param bone gmm.Bone
---@param texture gmm.RigTexture
---@param given gmm.RigMeshOptions
---@return gmm.RigMesh
function mesh.new(skeleton, bone, texture, given)
  local columns, rows = table.unpack(given.grid)
  local made = { vertices = {}, uvs = {}, triangles = {}, weights = {}, rim = 2 * (columns + rows), bone = bone }
  local bones, indices = related(skeleton, bone, given.bones), {}
  made.wave = given.wave == true and {} or given.wave or nil
  local function index(column, row)
    local key, count = row * (columns + 1) + column, #made.weights
    if not indices[key] then
      local u, v = column / columns, row / rows
      local x, y = matrix.apply(texture.matrix, u * texture.image.width, v * texture.image.height)
      table.move({ x, y }, 1, 2, 2 * count + 1, made.vertices)
      table.move({ u, v }, 1, 2, 2 * count + 1, made.uvs)
      indices[key], made.weights[count + 1] = count, weigh(bones, x, y, bone.shape.width / 8)
    end
    return indices[key]
  end
  for step = 0, made.rim - 1 do
    local back = step - columns - rows
    if back < 0 then
      index(math.min(step, columns), math.max(step - columns, 0))
    else
      index(math.max(columns - back, 0), rows - math.max(back - columns, 0))
    end
  end
  for row = 0, rows - 1 do
    for column = 0, columns - 1 do
      local a, b, c, d = index(column, row), index(column + 1, row), index(column + 1, row + 1), index(column, row + 1)
      table.move({ a, b, c, a, c, d }, 1, 6, #made.triangles + 1, made.triangles)
    end
  end
  return made
end

--- Shifts of the vertices through an animation: a whole number of waves, from the joint, which is pinned, to the tip.
---@param made gmm.RigMesh
---@param frames integer
---@param fps number
---@return gmm.RigTrack
function mesh.wave(made, frames, fps)
  local wave, bone, track = CHOICES.WAVE:read(made.wave), made.bone, {}
  local amplitude = wave.amplitude or (0.06 * bone.shape.length)
  local waves = math.max(1, math.floor(frames / fps / wave.period + 0.5))
  local steps = math.min(frames, waves * KEYS_A_WAVE)
  for step = 0, steps do
    local frame, values = (step * frames + steps // 2) // steps, {}
    for i = 1, #made.vertices, 2 do
      local along = matrix.apply(bone.unbind, made.vertices[i], made.vertices[i + 1])
      local u = math.max(0, math.min(1, along / math.max(bone.length, 1)))
      local sideways = amplitude * u * math.sin(2 * math.pi * (u * wave.cycles - waves * frame / frames))
      values[i], values[i + 1] = matrix.turn(bone.bind, 0, sideways)
    end
    track[step + 1] = { frame = frame, values = values }
  end
  return track
end

return mesh
