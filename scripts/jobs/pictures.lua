--- The output of a command that turns a picture into a .png, or pictures into a folder.

local check = require("engine.check")
local outputs = require("engine.outputs")

---@param args table<string, any> with `name` if the output is one file
---@param set gmm.Set
return function(args, set)
  if args.name and set.names[2] then
    check.fail("there are %d pictures to write, so -o must be a folder", #set.names)
  end
  for _, name in ipairs(set.names) do
    outputs.declare(args.name or name .. ".png", function()
      return (set:get(name))
    end)
  end
end
