--- Budgets: limits on what a build's outputs cost.

local OPTIONS = require("ops.costs.options")
local check = require("engine.check")
local outputs = require("engine.outputs")
local step = require("native.step")

--- Makes the build fail, and write nothing, if its outputs cost more than this.
---@param options gmm.BudgetOptions
return function(options)
  local given = OPTIONS:read(options)
  if not (given.bytes or given.gpu) then
    check.fail('a budget needs bytes or gpu, as in gmm.budget({ bytes = "8 MB" })')
  end
  for _, kind in ipairs({ "bytes", "gpu" }) do
    if given[kind] then
      table.insert(outputs.budgets, { of = given.of, kind = kind, limit = given[kind], origin = step.origin() })
    end
  end
end
