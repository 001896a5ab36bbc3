--- A copy of a note, moved.

local overlay = require("engine.overlay")
local vector = require("ops.iso.vector")

---@param note gmm.Note
---@param transform gmm.Transform
---@return gmm.Note
return function(note, transform)
  local copy = overlay(note)
  copy.at = note.at and vector.apply(transform, note.at)
  copy.facing = note.facing and vector.unit(vector.apply(transform, note.facing, 0))
  if note.min then
    copy.min, copy.max = vector.apply_to_box(transform, note.min, note.max)
  end
  return copy
end
