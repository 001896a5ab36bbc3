--- The other model files that `gmm bake` is given, in `--slot` and `--clips-from`.

local FORMATS = require("ops.iso.import.formats")
local host = require("native.host")
local path = require("engine.path")

--- Buffers and textures lie beside a model, and a glob reads its folder. A script is not given a whole folder for
--- naming one file.
---@param name string
---@param plan gmm.Plan
---@return string absolute
local function admit(name, plan)
  name = host.resolve(name)
  local kind = host.kind(name)
  plan.reads[name] = kind == "file" and name or nil
  if not (plan.script and kind == "file") then
    table.insert(plan.folders, kind == "folder" and name or kind and path.folder(name) or path.plain_folder(name))
  end
  return name
end

--- Makes their paths absolute, and lets the bake read them.
---@param args table<string, any>
---@param plan gmm.Plan
return function(args, plan)
  plan.folders = {}
  for _, choices in pairs(args.dressing.slot or {}) do
    for i, choice in ipairs(choices) do
      if FORMATS[path.ending(choice)] then
        choices[i] = admit(choice, plan)
      end
    end
  end
  for i, name in ipairs(args.importing.clips_from or {}) do
    args.importing.clips_from[i] = admit(name, plan)
  end
end
