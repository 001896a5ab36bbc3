--- Solids cut by, trimmed to and fused with one another.

local check = require("engine.check")
local native_mesh = require("native.mesh")

---@class gmm.Builder
local Builder = require("ops.iso.builder").Builder

--- Runs one of an operation's functions, during which other operations are nested.
---@param m gmm.Builder
---@param draw fun(m: gmm.Builder)
---@param what string
---@param material integer? of the shapes that name none
local function operand(m, draw, what, material)
  local nested, outer = rawget(m, "combining"), m.default
  rawset(m, "combining", true)
  m.default = material or outer
  check.type(draw, what, "function")(m)
  m.default = outer
  rawset(m, "combining", nested)
end

---@param m gmm.Builder
---@param kind "subtract"|"intersect"
---@param draw fun(m: gmm.Builder)
---@param cut fun(m: gmm.Builder)
---@param extra any
local function cut_with(m, kind, draw, cut, extra)
  check.self(m, Builder)
  if extra ~= nil then
    check.fail("%s takes two functions; draw several shapes in one, or nest the calls", kind)
  end
  local first = m.mesh:count()
  operand(m, draw, "what is cut")
  local tools = m.mesh:count()
  operand(m, cut, "what cuts", native_mesh.MATERIAL_OF_CUT)
  m.mesh:combine(kind, first, tools, rawget(m, "combining"))
end

--- Draws solids, then cuts others out of them. A cutter with no material leaves faces of the material that it cut.
---@param draw fun(m: gmm.Builder)
---@param cut fun(m: gmm.Builder)
function Builder:subtract(draw, cut, ...)
  cut_with(self, "subtract", draw, cut, ...)
end

--- Draws solids, then keeps only what lies within others. Those give materials as cutters do.
---@param draw fun(m: gmm.Builder)
---@param within fun(m: gmm.Builder)
function Builder:intersect(draw, within, ...)
  cut_with(self, "intersect", draw, within, ...)
end

--- Fuses all that the functions draw into one solid, with no faces inside it and no outlines between its shapes.
---@param draw fun(m: gmm.Builder)
---@param ... fun(m: gmm.Builder)
function Builder:union(draw, ...)
  check.self(self, Builder)
  local first, draws = self.mesh:count(), table.pack(draw, ...)
  for i = 1, draws.n do
    operand(self, draws[i], "what is fused")
  end
  self.mesh:combine("union", first, first, rawget(self, "combining"))
end
