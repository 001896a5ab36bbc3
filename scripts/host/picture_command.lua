--- What commands share that turn a picture into a .png, or pictures into a folder.

local arguments = require("host.arguments")
local path = require("engine.path")

--- Whoever ends a name like this wants a file, and not a folder.
local FILE_ENDINGS = " act ase bmp gif gpl hex jpeg jpg pal tga txt webp "

--- Sets `args.name` if the output is one file.
---@param command string
---@param args table<string, any>
---@param is_file? boolean the output is one file, though no .png
---@return table plan
return function(command, args, is_file)
  if not is_file and FILE_ENDINGS:find((" %s "):format(path.ending(args.out)), 1, true) then
    arguments.refuse('gmm %s cannot write "%s"; `gmm %s --help` says what -o takes', command, args.out, command)
  end
  args.name = (is_file or path.ending(args.out) == "png") and path.base(args.out) or nil
  local out = require("native.host").resolve(args.name and path.folder(args.out) or args.out)
  return { out = out, command = command, sources = { args.source }, name = args.name }
end
