local KEYING = require("ops.key.options")
local arguments = require("host.arguments")
local check = require("engine.check")
local flags = require("host.flags")
local path = require("engine.path")

---@param text string
---@param flag string
---@return integer|integer[]
local function cell(text, flag)
  return text:find("[xX]") and arguments.size(text, flag) or arguments.integer(8, 2048)(text, flag)
end

---@param text string
---@param flag string
---@return { start: integer, period: integer }
local function loop(text, flag)
  local start, period = text:match("^(%d+),(%d+)$")
  return start and { start = tonumber(start), period = tonumber(period) }
    or check.fail('%s takes START,PERIOD in frames, not "%s"', flag, text)
end

---@param text string
---@param flag string
---@param earlier? table<string, integer>
---@return table<string, integer>
local function pick(text, flag, earlier)
  local picks, name, index = earlier or {}, text:match("^(%a+)=(%d+)$")
  picks[(name or check.fail('%s takes a direction and a frame, such as NE=14, not "%s"', flag, text)):upper()] =
    tonumber(index)
  return picks
end

---@type gmm.Command
return {
  summary = "Make a looping sprite sheet from green-screen clips or strips",
  operands = { "SOURCE..." },
  options = flags.add({
    { "-o --out", "the files' folder and name, without an ending", value = "OUT/NAME", required = true },
    { "--frames", "in a row (default: 8, or a strip's poses)", value = "N", parse = arguments.integer(1, 64) },
    { "--cell", "a frame's size (default: 256, or 64 for pixel art)", value = "N|WxH", parse = cell },
    { "--margin", "pixels under the feet (default: 2)", value = "N", parse = arguments.integer(0, 1024) },
    { "--pixel-art", "hard alpha and one palette" },
    { "--colors", "pixel art with so many colours (default: 32)", value = "N", parse = arguments.integer(2, 256) },
    { "--loop", "use this cycle (default: found)", value = "START,PERIOD", parse = loop },
    { "--no-loop", "spread the frames over the whole clip" },
    { "--no-match-scale", "leave directions at the sizes they were filmed at" },
    { "--turn", "the clip is one full turn: pick eight directions from it" },
    { "--pick", "in a turn, the frame for a direction; may be repeated", value = "NE=14", parse = pick },
    { "--order", "the rows (default: N,NE,E,SE,S,SW,W,NW)", value = "ROW,...", parse = arguments.words },
    { "--inset", "the share to crop from each side of a clip", value = "N", parse = arguments.number(0, 0.2) },
  }, KEYING, "keying"),
  plan = function(args)
    args.name = path.base(args.out):gsub("%.[pP][nN][gG]$", "")
    if not path.is_plain(args.name) then
      arguments.as_usage(check.fail, '-o takes a folder and a name, such as out/hero, not "%s"', args.out)
    elseif args.turn and (args.source[2] or args.frames or args.loop or args.no_loop) then
      arguments.as_usage(check.fail, "--turn takes one clip, and no --frames or loop")
    elseif args.pick and not args.turn then
      arguments.as_usage(check.fail, "--pick needs --turn")
    end
    local out = require("native.host").resolve(path.folder(args.out))
    return { out = out, command = "sheet", sources = args.source, name = args.name }
  end,
}
