--- Solids cut out of one another.

local check = require("engine.check")
local native_mesh = require("native.mesh")

---@class gmm.Builder
local Builder = require("ops.iso.builder").Builder

--- Draws solids, then cuts others out of them. A cutter with no material leaves faces of the material that it cut.
---@param draw fun(m: gmm.Builder)
---@param cut fun(m: gmm.Builder)
function Builder:subtract(draw, cut)
  check.self(self, Builder)
  local first, outer = self.mesh:count(), self.default
  check.type(draw, "what is cut", "function")(self)
  local cutters = self.mesh:count()
  self.default = native_mesh.MATERIAL_OF_CUT
  check.type(cut, "what cuts", "function")(self)
  self.default = outer
  self.mesh:subtract(first, cutters)
end
