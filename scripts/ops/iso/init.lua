--- Models, written in Lua or imported, baked to sprites. docs/models.md is the manual.

local bake = require("ops.iso.bake")
local materials = require("ops.iso.materials")
local model = require("ops.iso.model")
local step = require("native.step")

---@class gmm.iso
local iso = {
  bake = step.keep_line(bake.bake),
  dress = step.keep_line(require("ops.iso.dress")),
  figure = step.keep_line(require("ops.iso.figure").new),
  import = step.keep_line(require("ops.iso.import").load),
  load = step.keep_line(require("ops.iso.load")),
  model = step.keep_line(model.declare),
  obj = bake.obj,
  ramp = step.keep_line(require("ops.iso.look").ramp),
  vector = require("ops.iso.vector"),
  wear = step.keep_line(require("ops.iso.dress.wear")),
}

iso["vector"] = require("ops.iso.checked_vector") -- the reference reads the one above

--- Names materials for every model of the project.
---@param definitions table<string, gmm.Material>
function iso.materials(definitions)
  materials.define("material", definitions)
end

--- Names patterns for every material of the project.
---@param definitions table<string, gmm.Pattern>
function iso.patterns(definitions)
  materials.define("pattern", definitions)
end

return iso
