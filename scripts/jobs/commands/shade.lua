--- The sandbox's half of `gmm shade`.

local SHADING = require("ops.glsl.options")
local check = require("engine.check")
local gmm = require("gmm")
local overlay = require("engine.overlay")
local path = require("engine.path")

---@param args table<string, any>
---@return table<string, any>
local function options_of(args)
  local options = overlay(args.shading, { channels = {}, uniforms = args.uniform })
  options.width, options.height = table.unpack(options.size or {})
  for name, file in pairs(args.channel or {}) do
    options.channels[name:find("^%d$") and "iChannel" .. name or name] = file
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

---@param args table<string, any>
---@return table? report
return function(args)
  if args.check then
    return describe(gmm.glsl.check(args.shader))
  end
  local options, ending = options_of(args), path.ending(args.file or "")
  if ending == "html" then
    local how = overlay(SHADING.INPUTS:pick(options), { look = { fps = options.fps }, sound = options.sound })
    return gmm.output(args.file, gmm.fx.player(args.shader, how))
  elseif ending == "frag" then
    local program = gmm.glsl.program(args.shader, SHADING.INPUTS:pick(options))
    local passes = program.passes
    require("ops.glsl.job").check(program)
    return gmm.output(
      args.file,
      passes[2] and check.fail("a .frag holds one pass, not %d", #passes) or passes[1].source
    )
  elseif ending == "wav" then
    return gmm.output(args.file, gmm.glsl.sound(args.shader, SHADING.SOUND:pick(options)))
  elseif ending == "png" or ending == "webp" then
    return gmm.output(args.file, gmm.glsl.image(args.shader, SHADING.IMAGE:pick(options)))
  elseif ending == "mp4" and not options.loop then
    return gmm.output(args.file, gmm.glsl.mp4(args.shader, SHADING.MP4:pick(options)))
  end
  options.cache = args.file ~= nil or options.loop == true
  local set = gmm.glsl.frames(args.shader, SHADING.FRAMES:pick(options))
  if args.file then
    return gmm.output(args.file, ending == "gif" and gmm.image.gif(set) or gmm.image.mp4(set, { crf = options.crf }))
  end
  require("ops.film.soundtrack").leave_out(select(2, next(set.animations)).sound, "a picture holds none")
  local pattern = "%0" .. math.max(4, #tostring(#set.names - 1)) .. "d.png"
  for i, name in ipairs(set.names) do
    gmm.output(pattern:format(i - 1), (set:get(name)))
  end
end
