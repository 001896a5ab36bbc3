--- Models from files.

local check = require("engine.check")
local files = require("engine.files")
local import = require("ops.iso.import")
local model = require("ops.iso.model")
local path = require("engine.path")
local sandbox = require("engine.sandbox")

--- Loads the files that match a glob. A Lua file returns a model, or a table of models by name; others are imported.
---@param pattern string
---@param options? gmm.ImportOptions for each file that is imported
---@return gmm.Model[]
return function(pattern, options)
  local models, imports = {}, false
  for _, file in ipairs((files.find(check.type(pattern, "the glob", "string")))) do
    local imported = import.is_model(file) and import.load(file, options)
    imports = imports or imported ~= false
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
  if not imports and type(options) == "table" and next(options) then
    check.fail(
      'the options of iso.load are for imported files, and "%s" matches only Lua; give these to iso.bake',
      pattern
    )
  end
  return models
end
