--- The options of gmm.run.

local check = require("engine.check")
local option = require("engine.option")
local path = require("engine.path")
local schema = require("engine.schema")

local ADVICE = 'use a relative path with no "..", "\\" or leading dots'

---@param name any
---@return string
local function check_path(name)
  return path.is_plain(name) and name or check.fail('"%s" cannot be in a program\'s folder: %s', tostring(name), ADVICE)
end

---@param inputs any
---@return table
local function check_inputs(inputs)
  if check.kind(inputs) ~= "table" then
    check.fail("inputs must be a table of names, as in { art = set }, not %s", check.kind(inputs))
  end
  for key, content in pairs(inputs) do
    check_path(math.type(key) == "integer" and check.type(content, "an input without a name", "string") or key)
  end
  return inputs
end

return schema.new({
  inputs = option.any({}, {
    type = "table<string|integer, gmm.Content>",
    check = check_inputs,
    help = "its folder's files: by name, what `gmm.output` takes; in a list, the project's files, folders and globs",
  }),
  outputs = option.list({}, {
    of = option.any(nil, { type = "string", check = check_path }),
    help = "the files that it writes, as paths or globs; without any, the result is what it prints",
  }),
  env = option.map({}, { of = option.text(), help = "variables for its environment" }),
  timeout = option.number(nil, {
    min = 0.01,
    max = 1e7,
    unit = "seconds",
    help = "stop it, and all that it started, after this long",
    auto = "no limit",
  }),
}, "gmm.RunOptions")
