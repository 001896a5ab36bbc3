--- The files that `gmm bake --slot` names.

local host = require("native.host")
local path = require("engine.path")

--- Makes their paths absolute, and lets the bake read them.
---@param slots table<string, string[]>? the options of each, of which some may be files
---@param plan gmm.Plan
return function(slots, plan)
  for _, choices in pairs(slots or {}) do
    for i, choice in ipairs(choices) do
      if choice:find(".", 1, true) and (choice:find("/", 1, true) or host.kind(choice)) then
        choices[i] = host.resolve(choice)
        -- Buffers and textures lie beside a model. A script is not given a whole folder for naming one file.
        table.insert(plan.reads, plan.script and choices[i] or path.folder(choices[i]))
      end
    end
  end
end
