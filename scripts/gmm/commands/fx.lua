local arguments = require("gmm.cli.arguments")
local check = require("gmm.check")
local path = require("gmm.path")

local KINDS = { png = "still", webp = "still", gif = "film", mp4 = "film", html = "page" }

--- Parses "crt" and "heat:rate=2:shift=3,1".
---@param text string
---@param flag string
---@param earlier? table[]
---@return table[]
local function effect(text, flag, earlier)
  local chain, spec = earlier or {}, { name = text:match("^[^:]*"), values = {} }
  for part in text:gmatch(":([^:]*)") do
    local name, value = part:match("^([%w_]+)=(.+)$")
    spec.values[name or check.fail('%s takes NAME:PARAMETER=VALUE:..., not "%s"', flag, text)] = value
  end
  table.insert(chain, spec)
  return chain
end

---@type gmm.Command
return {
  summary = "Put an image through effects, into a picture, a GIF, an MP4 or a page",
  operands = { "IMAGE" },
  options = {
    {
      "-e --effect",
      "rain, fog, crt, pixelate, neon, heat, nightvision, glitch, bloom, grayscale, portal, light or a .glsl file;"
        .. " may be repeated",
      value = "NAME[:KEY=VALUE]",
      parse = effect,
      required = true,
    },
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
    args.file = path.base(args.out)
    local folder = require("gmm.native.host").resolve(path.folder(args.out))
    return { out = folder, owner = "fx " .. args.file, named = args.file }
  end,
  run = function(args)
    local gmm, ending = require("gmm"), path.ending(args.file)
    local image, chain = gmm.image.load(args.image), {}
    for i, given in ipairs(args.effect) do
      chain[i] = given.values
      chain[i][1] = given.name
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
