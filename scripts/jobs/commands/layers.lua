--- The sandbox's half of `gmm layers`.

local layered = require("ops.import.layered")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local path = require("engine.path")

---@param args table<string, any>
---@return table? report
return function(args)
  if args.name then
    return outputs.declare(args.name, layered.flatten(args.source, args.how))
  end
  local file = layered.open(args.source)
  local set, listed, lines = layered.split(file, args.how), {}, {}
  for i, name in ipairs(set.names) do
    local image, meta = set:get(name)
    listed[i] =
      overlay(meta, { name = name, file = path.portable(name .. ".png"), width = image.width, height = image.height })
    lines[i] = ("%s: %dx%d at %d, %d\n"):format(name, image.width, image.height, meta.x, meta.y)
    outputs.declare(listed[i].file, image)
  end
  outputs.declare("layers.json", { width = file.width, height = file.height, layers = listed })
  return { layers = listed, text = table.concat(lines) }
end
