---@meta native.run

---@class gmm.native.run
local run = {}

--- Finds a program, if the build may run one.
---@param program string
---@param seconds number 0 for no limit
---@return gmm.Bytes launch
function run.launch(program, seconds) end

--- Finds rsvg-convert, which any build may run.
---@param seconds number
---@return gmm.Bytes launch
function run.svg_renderer(seconds) end

--- Its first word only names the program: the launch says where it is.
---@param command string[]
---@param variables string[] NAME=value
---@param input_names string[] ".stdin" is its standard input
---@param outputs string[] paths and globs
---@param inputs gmm.Bytes[] the launch, and then one for each name
---@param label? string what messages call it
---@return gmm.Bytes result
function run.program(command, variables, input_names, outputs, inputs, label) end

--- One of a result's files, or what the program printed.
---@param result gmm.Bytes
---@param name? string
---@return gmm.Bytes
function run.file(result, name) end

--- The paths of a result's files, each with a NUL.
---@param result gmm.Bytes
---@return gmm.Bytes
function run.names(result) end

return run
