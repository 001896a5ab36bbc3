---@meta native.import

--- A time in a clip, or with no clip the rest pose, and where the scene is put.
---@alias gmm.PieceUse { material?: integer, shown: boolean, holdout?: boolean|integer }

---@class gmm.ClipMoment
---@field clip? integer
---@field seconds? number
---@field place? gmm.Transform

--- An imported file's nodes, meshes and clips: right-handed, with y up.
---@class gmm.native.Scene3d
local Scene = {}

---@return gmm.Bytes
function Scene:bytes() end

--- Each is one node's triangles of one material.
---@return { node: integer, material: integer, targets: integer, inside_out: boolean }[]
function Scene:pieces() end

---@param node integer
---@return integer?
function Scene:parent(node) end

--- The file of an embedded texture.
---@param first integer
---@param size integer
---@param label string
---@return gmm.Bytes
function Scene:image(first, size, label) end

---@param moment gmm.ClipMoment
---@param node integer
---@return gmm.Transform
function Scene:transform(moment, node) end

---@param from gmm.ClipMoment
---@param to gmm.ClipMoment
---@return gmm.Vec3 shift of the vertices' mean
---@return number change the root mean square of what is left
function Scene:movement(from, to) end

--- For each of some even steps through a clip: how low the soles are, and how the lowest of them moves. z is up.
---@param from gmm.ClipMoment
---@param seconds number
---@param steps integer
---@return { height: number, shift: gmm.Vec3 }[]
function Scene:soles(from, seconds, steps) end

--- The nodes that vertices go with.
---@return table<integer, true>
function Scene:holders() end

---@param clip integer
---@return table<integer, true> nodes that it takes from their rest
---@return { node: integer, target: integer }[] morphs that it has tracks for
function Scene:moved(clip) end

---@param moment gmm.ClipMoment
---@param mesh gmm.native.Mesh
---@param uses gmm.PieceUse[] one for each piece
function Scene:draw(moment, mesh, uses) end

--- The box round all that has an area, if anything has.
---@param moment gmm.ClipMoment
---@param share number of its height
---@return gmm.Vec3? min
---@return gmm.Vec3 max
---@return gmm.Vec3 middle of what lies within that share from the bottom
function Scene:extent(moment, share) end

---@class gmm.native.import
local import = {}

---@param files gmm.Bytes[] the model's bytes, then those of the files that it refers to
---@param names string a variant or "", "model.ENDING" and the others', each ended by a NUL
---@return gmm.Bytes
function import.read(files, names) end

---@param scene gmm.Bytes
---@return gmm.native.Scene3d
---@return string about JSON
function import.open(scene) end

--- One clip of the source, fitted to the character. runtime/import/retarget.h describes the plan; here numbers count
--- from 1, and 0 is none.
---@param character gmm.Bytes
---@param source gmm.Bytes
---@param plan table
---@return gmm.Bytes
function import.retarget(character, source, plan) end

--- The character with those clips after its own, and without its images.
---@param scenes gmm.Bytes[] the character, then results of `retarget`
---@return gmm.Bytes
function import.with_clips(scenes) end

return import
