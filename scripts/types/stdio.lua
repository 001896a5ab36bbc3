---@meta native.stdio

--- Standard input and output as a private channel of lines.
---@class gmm.native.stdio
---@field max_line integer bytes
local stdio = {}

--- From now on each line is a message for live.take, and all else that is printed goes to standard error.
function stdio.open() end

---@param line string
function stdio.write(line) end

--- Ends the process at once, without tidying up under threads that still run.
---@param status integer
function stdio.exit(status) end

return stdio
