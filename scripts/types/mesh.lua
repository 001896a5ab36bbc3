---@meta native.mesh

--- A mesh under construction. Shapes read smooth, fit, at, normals, uvs and closed from their options.
---@class gmm.native.Mesh
local Mesh = {}

---@return integer triangles
function Mesh:count() end

---@param options table
---@param material integer
---@param from gmm.Vec3
---@param to gmm.Vec3
---@param ... integer the materials of -x, +x, -y, +y, bottom and top
function Mesh:box(options, material, from, to, ...) end

---@param options table
---@param material integer
---@param points gmm.Vec3[]
function Mesh:polygon(options, material, points) end

---@param options table
---@param material integer
---@param ends integer
---@param outline gmm.Vec3[]
---@param sweep gmm.Vec3
function Mesh:prism(options, material, ends, outline, sweep) end

---@param options table
---@param material integer
---@param ends integer
---@param profile number[][]
---@param sides integer
---@param jitter number
---@param seed integer
function Mesh:lathe(options, material, ends, profile, sides, jitter, seed) end

---@param options table
---@param material integer
---@param ends integer
---@param path gmm.Vec3[]
---@param radii number[]
---@param sides integer
function Mesh:tube(options, material, ends, path, radii, sides) end

---@param options table
---@param material integer
---@param vertices gmm.Vec3[]
---@param indices integer[] three for each triangle, from 1
function Mesh:indexed(options, material, vertices, indices) end

---@param options table with detail
---@param material integer unused, as each blob has its own
---@param blobs table[] the fields of gmm_blob
---@param joints gmm.Transform[] from each one's space to the model's
---@param pivots gmm.Vec3[] where each rests
function Mesh:skin(options, material, blobs, joints, pivots) end

--- These act on the triangles added since the count was first.
---@param first integer
---@param transform gmm.Transform
function Mesh:transform(first, transform) end

---@param first integer
function Mesh:duplicate(first) end

---@param kind "subtract"|"intersect"|"union"
---@param first integer
---@param tools integer where those that cut start
---@param nested? boolean the result will be combined again, so mended imports stay closed
function Mesh:combine(kind, first, tools, nested) end

--- Nothing if there are none.
---@param transform gmm.Transform
---@return gmm.Vec3? min
---@return gmm.Vec3 max
function Mesh:bounds(transform) end

--- Whether the shapes to come only hide and shade the others.
---@param holdout boolean|integer or, for a dress, the number of the gear
function Mesh:hold_out(holdout) end

--- Empties the mesh into a step.
---@param materials string those from native.bake.material, joined
---@param label string
---@return gmm.Image
function Mesh:finish(materials, label) end

---@class gmm.native.mesh
---@field MATERIAL_OF_CUT integer
local mesh = {}

---@return gmm.native.Mesh
function mesh.new() end

return mesh
