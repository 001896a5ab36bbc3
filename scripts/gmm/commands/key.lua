local KEYING = require("gmm.key.options")
local arguments = require("gmm.cli.arguments")
local check = require("gmm.check")
local flags = require("gmm.cli.flags")
local path = require("gmm.path")

---@param name string
---@param report gmm.KeyReport
---@return string
local function describe(name, report)
  if not report.color then
    return name .. ": already has alpha, which it keeps\n"
  end
  local dropped = report.border_dropped / report.border_samples
  local remark = dropped > 0.25 and "; much of the border is not screen"
    or dropped > 0 and "; the subject reaches the border"
    or ""
  return ("%s: screen %s, %.0f%% clear%s\n"):format(name, report.color, 100 * report.background, remark)
end

---@type gmm.Command
return {
  summary = "Take the green screen from a picture, a folder of them or a clip",
  operands = { "SOURCE" },
  options = flags.add({
    { "-o --out", "a folder or, for one picture, a .png", value = "OUT", required = true },
    { "--frames", "so many of a clip's, evenly spread (default: all)", value = "N", parse = arguments.integer(1, 1e5) },
    { "--size", "shrink a clip to this longest side", value = "N", parse = arguments.integer(8, 16384) },
    { "--preview", "add NAME.preview.png: over black, over white, and the matte" },
  }, KEYING, "keying"),
  plan = function(args)
    local resolve = require("gmm.native.host").resolve
    args.name = path.ending(args.out) == "png" and path.base(args.out) or nil
    return {
      out = resolve(args.name and path.folder(args.out) or args.out),
      command = "key",
      sources = { args.source },
      name = args.name,
    }
  end,
  run = function(args)
    local key, outputs = require("gmm.key"), require("gmm.outputs")
    local video, native, step = require("gmm.video"), require("gmm.native.key"), require("gmm.native.step")
    local clip = video.is_clip(args.source) and video.open(args.source)
    if not clip and (args.frames or args.size) then
      check.fail("--frames and --size are for clips, and %s is not one", args.source)
    end
    if clip and clip.durations and not args.frames then
      outputs.warn(
        clip.name .. ": its frames last for different times, which pictures cannot say; --frames spreads them evenly"
      )
    end
    local source = clip and clip:frames({ count = args.frames, size = args.size })
      or require("gmm.import.files").operand(args.source)
    local keyed = key(source, require("gmm.typed")(KEYING, args.keying))
    if args.name and keyed.names[2] then
      check.fail("%s holds %d pictures, so -o must be a folder", args.source, #keyed.names)
    end
    local reports, lines = {}, {}
    local function declare(file, picture)
      local png = outputs.encoders.png(picture)
      outputs.declare(file, png)
      step.start(png) -- now, so that each frame is finished while it is in memory
    end
    for _, name in ipairs(keyed.names) do
      local picture, file = keyed:get(name), args.name or name .. ".png"
      step.start(native.report(picture))
      declare(file, picture)
      if args.preview then
        declare(path.without_ending(file) .. ".preview.png", key.preview(picture))
      end
    end
    for i, name in ipairs(keyed.names) do
      reports[name] = key.report((keyed:get(name)))
      lines[i] = (i == 1 or not clip) and describe(name, reports[name]) or nil
    end
    return { pictures = reports, text = table.concat(lines) }
  end,
}
