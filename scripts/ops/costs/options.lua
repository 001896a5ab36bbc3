--- The options of `gmm.budget`.

local option = require("engine.option")
local schema = require("engine.schema")
local sizes = require("engine.sizes")

---@param help string
---@return gmm.Option
local function size(help)
  return option.any(nil, { help = help, type = "string|number", check = sizes.parse })
end

return schema.new({
  bytes = size('the most that the files may hold, such as "8 MB"'),
  gpu = size("the most GPU memory that their pictures may take"),
  of = option.text(nil, { help = "an atlas, folder, file or glob among the outputs", auto = "all outputs" }),
}, "gmm.BudgetOptions")
