--- Other programs as steps of a build.

local check = require("engine.check")
local import = require("ops.import.files")
local native = require("native.run")
local outputs = require("engine.outputs")
local path = require("engine.path")
local picture = require("native.picture")

---@class gmm.RunOptions
---@field inputs? table<string, gmm.Image|string|table> the files in its folder, as `gmm.output` takes one, by name
---@field outputs? string[] the files that it writes there; without any, the result is what it prints

---@param name any
---@return string
local function file_name(name)
  return path.is_plain(name) and not name:find("/") and name
    or check.fail('"%s" must be a plain file name, with no folder', tostring(name))
end

--- Runs a program, with no shell, as a cached step; a build needs --allow-run. Returns a value for each output: an
--- image for a picture's ending, else bytes.
---@param command string[] the program, on PATH or by its path, and its arguments
---@param options? gmm.RunOptions
---@return gmm.Image ...
return function(command, options)
  options = check.options(options, { "inputs", "outputs" })
  local input_names, inputs, output_names = {}, {}, {}
  for name, content in pairs(check.type(options.inputs or {}, "inputs", "table")) do
    table.insert(input_names, file_name(name))
    table.insert(inputs, (select(2, outputs.encode(name, content))))
  end
  for i, name in ipairs(check.list(options.outputs or {}, "outputs", 0)) do
    output_names[i] = file_name(name)
  end
  local results = native.program(command, input_names, inputs, output_names[1] and output_names or { ".stdout" })
  for i, name in ipairs(output_names) do
    results[i] = import.STILL[path.ending(name)] and picture.decode(results[i]) or results[i]
  end
  return table.unpack(results)
end
