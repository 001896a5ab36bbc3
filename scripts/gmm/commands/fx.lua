local arguments = require("gmm.cli.arguments")
local check = require("gmm.check")
local path = require("gmm.path")

local KINDS = { png = "still", webp = "still", gif = "film", mp4 = "film", html = "page" }

--- Parses "crt" and "heat:rate=2,shift=3,1". A comma starts a new parameter only where a name and "=" follow it.
---@param text string
---@return table<string|integer, string>
local function effect(text)
  local name, settings = text:match("^([^:]*):?(.*)$")
  local spec = { name }
  for part in settings:gsub(",([%w_]+=)", ":%1"):gmatch("[^:]+") do
    local key, value = part:match("^([%w_]+)=(.+)$")
    spec[key or check.fail('an effect is written NAME:KEY=VALUE,..., not "%s"', text)] = value
  end
  return spec
end

---@type gmm.Command
return {
  summary = "Put an image through effects such as crt or fog:strength=0.5, or a .glsl file",
  operands = { "IMAGE", "EFFECT..." },
  options = {
    { "-o --out", "a .png, .webp, .gif, .mp4 or .html file", value = "FILE", required = true },
    { "--time", "of the first frame (default: 0)", value = "SECONDS", parse = arguments.number(0, 1e6) },
    { "--frames", "of a .gif or .mp4, which loops (default: 30)", value = "N", parse = arguments.integer(1, 100000) },
    { "--fps", "default: 15", value = "N", parse = arguments.number(0.01, 1000) },
  },
  plan = function(args)
    local kind = KINDS[path.ending(args.out)]
    if not kind then
      arguments.as_usage(check.fail, '-o takes a .png, .webp, .gif, .mp4 or .html file, not "%s"', args.out)
    elseif (args.frames or args.fps) and kind ~= "film" then
      arguments.as_usage(check.fail, "--frames and --fps need -o to name a .gif or an .mp4")
    elseif args.time and kind == "page" then
      arguments.as_usage(check.fail, "a page starts at time 0, so it takes no --time")
    end
    for _, text in ipairs(args.effect) do
      arguments.as_usage(effect, text)
    end
    args.file = path.base(args.out)
    local folder = require("gmm.native.host").resolve(path.folder(args.out))
    return { out = folder, owner = "fx " .. args.file, named = args.file }
  end,
  run = function(args)
    local gmm, ending = require("gmm"), path.ending(args.file)
    local frames = gmm.images(args.image)
    if #frames.names > 1 then
      check.fail(
        "%s has %d frames, and gmm fx takes one; gmm.fx.apply in a pipeline takes them all",
        args.image,
        #frames.names
      )
    end
    local image, chain = frames:get(frames.names[1]), {}
    for i, text in ipairs(args.effect) do
      chain[i] = effect(text)
    end
    if KINDS[ending] == "still" then
      gmm.output(args.file, gmm.fx.apply(image, chain, { time = args.time }))
    elseif KINDS[ending] == "page" then
      gmm.output(args.file, gmm.fx.player(image, { effects = chain, title = path.stem(args.image) }))
    else
      local set = gmm.fx.frames(image, chain, { time = args.time, frames = args.frames, fps = args.fps })
      gmm.output(args.file, (ending == "gif" and gmm.image.gif or gmm.image.mp4)(set))
    end
  end,
}
