local arguments = require("gmm.cli.arguments")
local check = require("gmm.check")
local path = require("gmm.path")

local SINGLE_FILES = { png = true, webp = true, gif = true, mp4 = true, wav = true, html = true, frag = true }

---@param args table<string, any>
---@return gmm.ShaderOptions
local function options_of(args)
  local options = { time = args.time, fps = args.fps, timeout = args.timeout, channels = {}, uniforms = {} }
  for name, file in pairs(args.channel or {}) do
    options.channels[name:find("^%d$") and "iChannel" .. name or name] = file
  end
  for name, value in pairs(args.uniform or {}) do
    options.uniforms[name] = value:find("^#") and value or arguments.numbers(value, "--uniform " .. name)
  end
  return options
end

---@param needs gmm.ShaderNeeds
---@return table report
local function describe(needs)
  local lines, lacking = { "passes: " .. table.concat(needs.passes, ", ") }, false
  for _, channel in ipairs(needs.channels) do
    local what = channel.type .. (channel.file and " " .. channel.file or "")
    local advice = channel.missing and "; give it an image with --channel" or ""
    table.insert(lines, ("%s: %s reads a %s%s"):format(channel.pass, channel.name, what, advice))
    lacking = lacking or channel.missing
  end
  for name, kind in pairs(needs.uniforms) do
    table.insert(lines, ("uniform %s %s; give it a value with --uniform"):format(kind, name))
    lacking = true
  end
  for need, line in pairs({
    feedback = "feedback: each frame needs those before it",
    keyboard = "keyboard: no key is pressed in a build",
    mouse = "mouse: at 0, 0 unless --mouse is given",
    sound = "sound: -o FILE.wav writes it, and an .mp4 holds it",
    vr = "VR: mainVR is not run",
  }) do
    lines[#lines + 1] = needs[need] and line or nil
  end
  table.insert(lines, lacking and "" or "it needs nothing more\n")
  return { needs = needs, text = table.concat(lines, "\n") }
end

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
    local host = require("gmm.native.host")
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
    args.file = SINGLE_FILES[ending] and path.base(args.out) or nil
    local out = args.out and host.resolve(args.file and path.folder(args.out) or args.out)
    return {
      out = out or require("gmm.cli.project").user_cache(),
      command = args.check and "shade --check" or "shade",
      sources = { args.shader },
      name = args.file,
      reads = args.channel,
    }
  end,
  run = function(args)
    local gmm = require("gmm")
    if args.check then
      return describe(gmm.glsl.check(args.shader))
    end
    local options, ending = options_of(args), path.ending(args.file or "")
    if ending == "html" then
      local how = { channels = options.channels, uniforms = options.uniforms, look = { fps = args.fps } }
      how.sound = not args.no_sound
      return gmm.output(args.file, gmm.fx.player(args.shader, how))
    elseif ending == "frag" then
      local passes = gmm.glsl.program(args.shader, options).passes
      return gmm.output(
        args.file,
        passes[2] and check.fail("a .frag holds one pass, not %d", #passes) or passes[1].source
      )
    elseif ending == "wav" then
      options.seconds = args.seconds
      return gmm.output(args.file, gmm.glsl.sound(args.shader, options))
    end
    options.width, options.height = table.unpack(args.size or {})
    options.alpha, options.mouse = args.alpha, args.mouse
    if ending == "png" or ending == "webp" then
      return gmm.output(args.file, gmm.glsl.image(args.shader, options))
    end
    options.frames, options.loop, options.sound = args.frames, args.loop, not args.no_sound
    if ending == "mp4" and not args.loop then
      return gmm.output(args.file, gmm.glsl.mp4(args.shader, options))
    end
    options.cache = args.file ~= nil or args.loop == true
    local set = gmm.glsl.frames(args.shader, options)
    if args.file then
      return gmm.output(args.file, (ending == "gif" and gmm.image.gif or gmm.image.mp4)(set))
    end
    require("gmm.soundtrack").leave_out(select(2, next(set.animations)).sound, "a picture holds none")
    local pattern = "%0" .. math.max(4, #tostring(#set.names - 1)) .. "d.png"
    for i, name in ipairs(set.names) do
      gmm.output(pattern:format(i - 1), (set:get(name)))
    end
  end,
}
