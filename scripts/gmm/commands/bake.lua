local arguments = require("gmm.cli.arguments")
local path = require("gmm.path")

---@type gmm.Command
return {
  summary = "Bake one model file into sprites.json, its pages and a preview",
  operands = { "MODEL" },
  options = {
    { "-o --out", "the output folder", value = "DIR", required = true },
    { "--turns", "facings (default: the model's own, or 1)", value = "N", parse = arguments.integer(1, 360) },
    { "--tile", "a tile's width in pixels (default 32)", value = "N", parse = arguments.number(1, 4096) },
    { "--yaw", "degrees round the model (default 45)", value = "N", parse = arguments.number(-360, 360) },
    { "--pitch", "degrees down, for a true orthographic view", value = "N", parse = arguments.number(0, 90) },
    { "--outline", "darken the edges" },
    { "--toon", "light in this many steps", value = "N", parse = arguments.integer(2, 16) },
    { "--palette", "use only the colours of this picture", value = "IMAGE" },
    { "--antialias", "soft alpha at the silhouette" },
    { "--shadow", "add a ground shadow sprite for each" },
    { "--max-size", "the largest page (default 2048)", value = "N", parse = arguments.integer(1, 16384) },
    { "--zoom", "the preview's scale (default 3)", value = "N", parse = arguments.integer(1, 16) },
    arguments.DEFINE,
  },
  plan = function(args)
    local host = require("gmm.native.host")
    local file, root = require("gmm.cli.project").locate(args.model)
    args.model, args.palette = file, args.palette and host.resolve(args.palette)
    local cache = host.kind(path.join(root, "pipelines")) and path.join(root, ".gmm") or nil
    return { root = root, out = host.resolve(args.out), owner = "bake", cache = cache }
  end,
  run = function(args)
    local gmm = require("gmm")
    local set = gmm.iso.bake(gmm.iso.load(require("gmm.native.files").name(args.model)), {
      turns = args.turns,
      tile = args.tile,
      yaw = args.yaw,
      pitch = args.pitch,
      outline = args.outline,
      toon = args.toon,
      palette = args.palette and gmm.image.load(args.palette),
      antialias = args.antialias,
      shadow = args.shadow,
    })
    gmm.output("sprites", gmm.pack(set, { max_size = args.max_size }))
    gmm.output("preview.png", gmm.contact_sheet(set, { title = path.stem(args.model), scale = args.zoom or 3 }))
  end,
}
