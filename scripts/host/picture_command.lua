--- What commands share that turn a picture into a .png, or pictures into a folder.

local path = require("engine.path")

--- Sets `args.name` if the output is one file.
---@param command string
---@param args table<string, any>
---@param is_file? boolean the output is one file, though no .png
---@return table plan
return function(command, args, is_file)
  args.name = (is_file or path.ending(args.out) == "png") and path.base(args.out) or nil
  local out = require("native.host").resolve(args.name and path.folder(args.out) or args.out)
  return { out = out, command = command, sources = { args.source }, name = args.name }
end
