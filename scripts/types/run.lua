---@meta native.run

---@class gmm.native.run
local run = {}

--- The bytes of each output. ".stdout" names what the program printed.
---@param command string[]
---@param input_names string[]
---@param inputs gmm.Image[] bytes
---@param output_names string[]
---@return gmm.Image[]
function run.program(command, input_names, inputs, output_names) end

return run
