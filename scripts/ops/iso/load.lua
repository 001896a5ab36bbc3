--- Models from files.

local check = require("engine.check")
local files = require("engine.files")
local import = require("ops.iso.import")
local model = require("ops.iso.model")
local path = require("engine.path")
local sandbox = require("engine.sandbox")

--- Loads the files that match a glob. A Lua file returns a model, or a table of models by name; others are imported.
---@param pattern string
---@return gmm.Model[]
return function(pattern)
  local models = {}
  for _, file in ipairs((files.find(check.type(pattern, "the glob", "string")))) do
    local imported = import.is_model(file) and import.load(file)
    local returned, count = imported or sandbox.load_file(file), #models
    local family = model.is_model(returned) and { [path.stem(file)] = returned } or returned
    for name, member in pairs(type(family) == "table" and family or {}) do
      if not model.is_model(member) then
        check.fail('%s:1: "%s" in the table that it returns is not a model', file, name)
      end
      member.name = member.name or name
      member.category = member.category or path.folder(file):match("[^/]*[^/.]$")
      table.insert(models, member)
    end
    if #models == count then
      check.fail("%s:1: it must return iso.model({ ... }), or a table of models by name", file)
    end
  end
  return models
end
