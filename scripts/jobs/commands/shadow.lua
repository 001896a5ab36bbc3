--- The sandbox's half of `gmm shadow`.

local image = require("ops.image")
local import = require("ops.import.files")
local write = require("jobs.pictures")

---@param args table<string, any>
return function(args)
  write(args, image.drop_shadow(import.operand(args.source), args.how))
end
