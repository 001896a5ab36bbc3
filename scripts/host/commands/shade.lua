local arguments = require("host.arguments")
local check = require("engine.check")
local path = require("engine.path")

local SINGLE_FILES = { png = true, webp = true, gif = true, mp4 = true, wav = true, html = true, frag = true }

---@type gmm.Command
return {
  summary = "Run a Shadertoy shader into a picture, frames, a GIF, an MP4, a WAV or a page",
  operands = { "SHADER" },
  options = {
    { "-o --out", "a .png, .webp, .gif, .mp4, .wav, .html or .frag file, or a folder for PNG frames", value = "OUT" },
    { "--check", "say what the shader needs, and draw nothing" },
    { "--size", "default: 640x360", value = "WxH", parse = arguments.size },
    { "--time", "of the first frame (default: 0)", value = "SECONDS", parse = arguments.number(0, 1e6) },
    { "--frames", "how many (default: 30)", value = "N", parse = arguments.integer(1, 100000) },
    { "--fps", "default: 30", value = "N", parse = arguments.number(0.01, 1000) },
    { "--loop", "fade the end into the start" },
    { "--alpha", "opaque, straight, premultiplied or glow (default: opaque)", value = "KIND" },
    {
      "--channel",
      "an image or video for a channel; may be repeated",
      value = "N=FILE",
      parse = arguments.DEFINE.parse,
    },
    { "--uniform", "a value; may be repeated", value = "NAME=N,...", parse = arguments.DEFINE.parse },
    { "--mouse", "iMouse", value = "X,Y[,Z,W]", parse = arguments.numbers },
    { "--seconds", "of sound (default: 10)", value = "N", parse = arguments.number(0.001, 3600) },
    { "--no-sound", "leave the sound out of a film or a page" },
    { "--timeout", "for one frame (default: 60)", value = "SECONDS", parse = arguments.number(0.001, 86400) },
  },
  plan = function(args)
    local host = require("native.host")
    local ending = path.ending(args.out or "")
    if (args.out == nil) == (args.check == nil) then
      arguments.as_usage(check.fail, "shade takes either -o or --check")
    elseif (args.frames or args.loop) and (ending == "png" or ending == "webp" or ending == "wav") then
      arguments.as_usage(check.fail, "--frames and --loop need -o to name a folder, a .gif or an .mp4")
    elseif ending == "html" and (args.size or args.time or args.frames or args.loop or args.alpha or args.mouse) then
      arguments.as_usage(check.fail, "a page takes only --channel, --uniform and --fps")
    elseif ending == "frag" and (args.size or args.time or args.frames or args.loop or args.alpha or args.mouse) then
      arguments.as_usage(check.fail, "a .frag is only source, so it takes no options for drawing")
    elseif args.seconds and ending ~= "wav" then
      arguments.as_usage(check.fail, "--seconds needs -o to name a .wav")
    end
    for name, value in pairs(args.uniform or {}) do
      args.uniform[name] = value:find("^#") and value or arguments.numbers(value, "--uniform " .. name)
    end
    args.file = SINGLE_FILES[ending] and path.base(args.out) or nil
    local out = args.out and host.resolve(args.file and path.folder(args.out) or args.out)
    return {
      out = out or require("host.project").user_cache(),
      command = args.check and "shade --check" or "shade",
      sources = { args.shader },
      name = args.file,
      reads = args.channel,
    }
  end,
}
