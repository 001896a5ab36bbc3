local arguments = require("host.arguments")
local path = require("engine.path")

---@type gmm.Command
return {
  summary = "Bake one model (Lua, glTF, FBX, OBJ or VOX) into sprites.json, its pages and a preview",
  operands = { "MODEL" },
  options = {
    { "-o --out", "the output folder", value = "DIR", required = true },
    { "--turns", "facings (default: the model's own, or 1)", value = "N", parse = arguments.integer(1, 360) },
    {
      "--tile",
      "a tile's width in pixels (32; an import gets one that suits it)",
      value = "N",
      parse = arguments.number(1, 4096),
    },
    { "--yaw", "degrees round the model (default 45)", value = "N", parse = arguments.number(-360, 360) },
    { "--pitch", "degrees down, for a true orthographic view", value = "N", parse = arguments.number(0, 90) },
    { "--outline", "darken the edges" },
    { "--toon", "light in this many steps", value = "N", parse = arguments.integer(2, 16) },
    { "--palette", "use only the colours of this picture", value = "IMAGE" },
    { "--antialias", "soft alpha at the silhouette" },
    { "--shadow", "add a ground shadow sprite for each" },
    { "--parts", "draw these parts alone, hidden by the rest", value = "A,B", parse = arguments.words },
    { "--without", "leave these parts out", value = "A,B", parse = arguments.words },
    { "--clips", "import these clips (default: all)", value = "A,B", parse = arguments.words },
    { "--frames", "frames for each imported clip", value = "N", parse = arguments.integer(1, 4096) },
    { "--fps", "frames a second of imported clips (default 12)", value = "N", parse = arguments.number(0.001, 1000) },
    { "--root-motion", "keep the clips' travel over the ground" },
    { "--scale", "tiles for each of the file's units", value = "N", parse = arguments.number(1e-9, 1e6) },
    { "--height", "the import's height in tiles", value = "N", parse = arguments.number(1e-6, 1e4) },
    { "--up", "z stands up an import that lies down", value = "AXIS" },
    { "--rotate", "degrees to turn an import that faces away", value = "N", parse = arguments.number(-360, 360) },
    { "--points", "put these bones' places in the manifest", value = "A,B", parse = arguments.words },
    { "--masks", "mark these materials in a mask layer; up to 3 times", value = "A,B", parse = arguments.repeated },
    { "--allow-missing", "go without textures that are missing" },
    { "--max-size", "the largest page (default 2048)", value = "N", parse = arguments.integer(1, 16384) },
    { "--zoom", "the preview's scale (default 3; 2 for an import)", value = "N", parse = arguments.integer(1, 16) },
    arguments.DEFINE,
  },
  plan = function(args)
    local host = require("native.host")
    local file, root = require("host.project").locate(args.model)
    args.model, args.palette = file, args.palette and host.resolve(args.palette)
    local cache = host.kind(path.join(root, "pipelines")) and path.join(root, ".gmm") or nil
    local plan = { root = root, out = host.resolve(args.out), cache = cache, command = "bake", sources = { file } }
    plan.script, plan.reads = path.ending(file) == "lua" and file or nil, { args.palette }
    return plan
  end,
}
