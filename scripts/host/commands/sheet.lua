local KEYING = require("ops.key.options")
local SHEET = require("ops.sheet.options")
local arguments = require("host.arguments")
local flags = require("host.flags")
local path = require("engine.path")

local options = {
  { "-o --out", "the files' folder and name, without an ending", value = "OUT/NAME", required = true },
  { "--turn", "the clip is one full turn: pick eight directions from it" },
  { "--no-loop", "spread the frames over the whole clip", group = "sheet", key = "loop", constant = false },
}
flags.add(options, SHEET, "sheet")
flags.add(options, KEYING, "keying")

---@type gmm.Command
return {
  summary = "Make a sprite sheet from green-screen clips or pictures of poses",
  operands = { "SOURCE..." },
  options = options,
  plan = function(args)
    args.name = path.base(args.out):gsub("%.[pP][nN][gG]$", "")
    if not path.is_plain(args.name) then
      arguments.refuse('-o takes a folder and a name, such as out/hero, not "%s"', args.out)
    elseif args.turn and (args.source[2] or args.sheet.frames or args.sheet.loop ~= nil) then
      arguments.refuse("--turn takes one clip, and no --frames or loop")
    elseif args.sheet.picks and not args.turn then
      arguments.refuse("--pick needs --turn")
    end
    local out = require("native.host").resolve(path.folder(args.out))
    return { out = out, command = "sheet", sources = args.source, name = args.name }
  end,
}
