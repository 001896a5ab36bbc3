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

--- Each is one node's triangles of one material.
---@return { node: integer, material: integer, inside_out: boolean }[]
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

return import
