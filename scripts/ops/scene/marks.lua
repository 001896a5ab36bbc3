--- What a scene's solid and glass marks become: a room's volume, or the panes outdoors.

local boxes = require("ops.scene.boxes")
local check = require("engine.check")
local constants = require("ops.light.constants")
local json = require("native.json")

--- Internal.
--- Boxes are { x0, y0, z0, x1, y1, z1, value, piece } in voxels from the origin, ends excluded, filled in order. A
--- value is 255 for solid, or else an index into glass, from 1. The ceiling has no piece.
---@class gmm.VolumeData
---@field origin integer[] in voxels from the scene's corner
---@field size integer[]
---@field glass number[][] the red, green and blue that each kind of pane lets through
---@field boxes integer[][]

--- Internal.
---@class gmm.PaneData: gmm.Box
---@field passes number[] the red, green and blue that it lets through
---@field piece? integer

---@class gmm.scene.marks
local marks = {}

local SOLID, BELOW_FLOOR = 255, -8
local HAIR = 0.0015 -- just over what marks are rounded to

--- Rounds to voxels. A box keeps at least one, and two boxes that abut leave no gap.
---@param box gmm.Box
---@param value integer
---@return integer[]
local function voxel_box(box, value)
  local voxels = { 0, 0, 0, 0, 0, 0, value }
  for axis = 1, 3 do
    local low, high = box.min[axis] * constants.voxels, box.max[axis] * constants.voxels
    voxels[axis], voxels[axis + 3] = math.floor(low + 0.499), math.floor(high + 0.501)
    if voxels[axis] == voxels[axis + 3] then
      voxels[axis] = math.floor((low + high) / 2)
      voxels[axis + 3] = voxels[axis] + 1
    end
  end
  return voxels
end

--- The lamps' maps are read too loosely to shade the foot of a wall that is under two voxels thick. So a thin one grows
--- away from the camera, over floor that it hides.
---@param box gmm.Box
---@return integer[]
local function solid_box(box)
  local voxels = voxel_box(box, SOLID)
  for axis, other in ipairs({ 2, 1 }) do
    if voxels[3] <= 0 and box.max[other] - box.min[other] >= 0.25 then
      voxels[axis] = math.min(voxels[axis], math.floor(box.max[axis] * constants.voxels + 0.001) - 2)
    end
  end
  return voxels
end

---@param mark gmm.Mark
---@return number[] passes linear, as colours are
local function passes_of(mark)
  local tint, part = assert(mark.tint), mark.transmittance
  return { tint[1] ^ 2 * part, tint[2] ^ 2 * part, tint[3] ^ 2 * part }
end

--- Where two panes face each other across a gap that voxels lose, as in double glazing: one pane that tints as both.
---@param a gmm.PaneData
---@param b gmm.PaneData
---@return gmm.PaneData?
local function doubled(a, b)
  local gap = -boxes.overlap(a, b)
  if gap < HAIR or gap > 2 / constants.voxels then
    return nil
  end
  local both, across = { min = {}, max = {}, passes = {} }, 1
  for axis = 1, 3 do
    both.min[axis], both.max[axis] = math.max(a.min[axis], b.min[axis]), math.min(a.max[axis], b.max[axis])
    both.passes[axis] = a.passes[axis] * b.passes[axis]
    across = both.min[axis] - both.max[axis] == gap and axis or across
  end
  local one, other, whole = voxel_box(a, 0), voxel_box(b, 0), boxes.union(a, b)
  both.min[across], both.max[across] = whole.min[across], whole.max[across]
  for axis = 1, 3 do -- panes that lie edge to edge are thinner some other way
    if both.max[axis] - both.min[axis] < both.max[across] - both.min[across] then
      return nil
    end
  end
  return one[across] <= other[across + 3] and other[across] <= one[across + 3] and both or nil
end

--- A piece's glass in a room. Later panes replace earlier ones.
---@param piece gmm.Piece
---@return gmm.PaneData[]
local function glazing_of(piece)
  local panes = {}
  for _, mark in ipairs(piece.look.meta.marks or {}) do
    if mark.kind == "glass" then
      local box, earlier = boxes.moved(mark, piece.at), #panes
      local pane = { min = box.min, max = box.max, passes = passes_of(mark) }
      panes[earlier + 1] = pane
      for i = 1, earlier do
        panes[#panes + 1] = doubled(panes[i], pane)
      end
    end
  end
  return panes
end

---@param scene gmm.Scene
---@return gmm.VolumeData
function marks.volume(scene)
  local glass, numbers, panes, solids = json.array({}), {}, {}, {}
  local extent = { min = { 0, 0, 0 }, max = { scene.size[1], scene.size[2], scene.ceiling } }
  for i, piece in ipairs(scene.pieces) do
    for _, mark in ipairs(piece.look.meta.marks or {}) do
      local box = boxes.moved(mark, piece.at)
      extent = boxes.union(extent, box)
      if mark.kind == "solid" then
        solids[#solids + 1] = solid_box(box)
        solids[#solids][8] = i
      end
    end
    for _, pane in ipairs(glazing_of(piece)) do
      local key = table.concat(pane.passes, " ")
      if not numbers[key] then
        glass[#glass + 1], numbers[key] = pane.passes, #glass + 1
      end
      panes[#panes + 1] = voxel_box(pane, numbers[key])
      panes[#panes][8] = i
    end
  end
  if #glass >= SOLID then
    check.fail("the scene has %d kinds of glass; the limit is %d", #glass, SOLID - 1)
  end

  -- The ceiling starts a little low, and walls go down through the floor, so that no ray slips past either.
  local slab = voxel_box(extent, SOLID)
  slab[3] = math.floor((scene.ceiling - 0.02) * constants.voxels)
  slab[6] = slab[3] + 2
  local all = table.move(solids, 1, #solids, #panes + 1, panes)
  all[#all + 1] = slab
  local origin = { slab[1], slab[2], BELOW_FLOOR }
  local size = { slab[4] - origin[1], slab[5] - origin[2], slab[6] - origin[3] }
  if size[1] * size[2] * size[3] > constants.max_voxels then
    local format = "the room needs a light volume of %dx%dx%d voxels; the limit is %d in all"
    check.fail(format, size[1], size[2], size[3], constants.max_voxels)
  end
  for _, box in ipairs(all) do
    box[3] = box[3] <= 0 and box[7] == SOLID and BELOW_FLOOR or box[3]
    for i = 1, 6 do
      local axis = (i - 1) % 3 + 1
      box[i] = math.min(math.max(box[i] - origin[axis], 0), size[axis])
    end
  end
  return { origin = origin, size = size, glass = glass, boxes = all }
end

--- Each grows by a hair, so that a flat one is hit and two that abut count as one.
---@param scene gmm.Scene
---@param pieces gmm.PieceData[]
---@return gmm.PaneData[]?
function marks.outdoor_panes(scene, pieces)
  local panes = {}
  for i, piece in ipairs(scene.pieces) do
    for _, mark in ipairs(pieces[i].casts and piece.look.meta.marks or {}) do
      if mark.kind == "glass" then
        local box = boxes.moved(mark, piece.at)
        local min, max = boxes.sum(box.min, { -HAIR, -HAIR, -HAIR }), boxes.sum(box.max, { HAIR, HAIR, HAIR })
        panes[#panes + 1] = { min = min, max = max, passes = passes_of(mark), piece = i }
      end
    end
  end
  return panes[1] and panes
end

--- A room's surfaces take their light from a little inside it, so the windows in its outer walls do not count.
---@param data gmm.SceneData
---@return boolean?
function marks.is_glazed(data)
  local volume, inset = data.volume or { boxes = {}, origin = {} }, 0.16 * constants.voxels
  for _, box in ipairs(volume.boxes) do
    local within = box[7] ~= SOLID
    for axis = 1, 2 do
      local low, high = box[axis] + volume.origin[axis], box[axis + 3] + volume.origin[axis]
      within = within and high > inset and low < data.size[axis] * constants.voxels - inset
    end
    if within then
      return true
    end
  end
  return data.panes and true
end

return marks
