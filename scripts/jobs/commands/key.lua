--- The sandbox's half of `gmm key`.

local KEYING = require("ops.key.options")
local check = require("engine.check")
local import = require("ops.import.files")
local key = require("ops.key")
local native = require("native.key")
local outputs = require("engine.outputs")
local path = require("engine.path")
local step = require("native.step")
local video = require("ops.video")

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

---@param args table<string, any>
---@return table? report
return function(args)
  local clip = (video.is_clip(args.source) or import.is_animated(args.source))
    and video.open(args.source, nil, not next(args.frames))
  if not clip and next(args.frames) then
    check.fail("--frames and --size are for clips, and %s is not one", args.source)
  end
  if clip and clip.durations and not args.frames.count then
    outputs.warn(
      clip.name .. ": its frames last for different times, which pictures cannot say; --frames spreads them evenly"
    )
  end
  local source = clip and clip:frames(args.frames) or import.operand(args.source)
  local keyed = key(source, require("jobs.typed")(KEYING, args.keying))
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
end
