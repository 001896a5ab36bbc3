local arguments = require("gmm.cli.arguments")
local check = require("gmm.check")
local path = require("gmm.path")

--- What only an imported model takes.
local IMPORT_FLAGS =
  { "clips", "frames", "fps", "root_motion", "scale", "height", "up", "rotate", "points", "masks", "allow_missing" }

--- An import's longest side comes to between these, in pixels, unless a tile is given.
local FEWEST_PIXELS, MOST_PIXELS, MOST_IF_ANIMATED = 48, 256, 128
local PREVIEW_FRAMES, PREVIEW_SPRITES = 8, 64

---@param args table<string, any>
---@param file string
---@return gmm.Model
local function import(args, file)
  local masks = {}
  for channel, names in ipairs(args.masks or {}) do
    for _, name in ipairs(arguments.words(names)) do
      masks[name] = { mask = channel }
    end
  end
  local options = { materials = masks }
  for _, flag in ipairs(IMPORT_FLAGS) do
    options[flag] = args[flag]
  end
  options.masks = nil
  return require("gmm").iso.import(file, options)
end

--- A power of two, so that the sprites still sit on a usual grid.
---@param model gmm.Model
---@return number
local function fitting_tile(model)
  local size, most = model.import.size, model.actions and MOST_IF_ANIMATED or MOST_PIXELS
  local tile, span = 64, math.max(size[1] / 2 + size[2] / 2, size[3] * 11 / 16)
  while span * tile > most and tile > 1 do
    tile = tile // 2
  end
  while span * tile < FEWEST_PIXELS and tile < 4096 do
    tile = tile * 2
  end
  return tile
end

--- Of a large animated set: every facing of its first frame, then a few frames of each action.
---@param set gmm.Set
---@param name string
---@return gmm.Set
local function digest(set, name)
  if #set.names <= PREVIEW_SPRITES or not next(set.animations) then
    return set
  end
  local few, ring = require("gmm.sprites").new(), nil
  local function add(label, sprite)
    few:add(label, (set:get(sprite)))
    if set:has(sprite .. ".shadow") then
      few:add(label .. ".shadow", (set:get(sprite .. ".shadow")))
    end
  end
  for _, sprite in ipairs(set.names) do
    local _, meta = set:get(sprite)
    local key = meta.frame == 0 and sprite:gsub("#%d+/0$", "")
    ring = ring or key
    if key and key == ring and meta.turns > 1 then
      add(("%s facings#%d"):format(name, meta.turn), sprite)
    end
  end
  for animation, playback in pairs(set.animations) do
    local meta, frames = select(2, set:get(playback.frames[1])), playback.frames
    local count = meta.turn == 0 and math.min(#frames, PREVIEW_FRAMES) or 0
    for i = 0, count - 1 do
      add(animation .. "/" .. i * #frames // count, frames[i * #frames // count + 1])
    end
  end
  return few
end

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
    local host = require("gmm.native.host")
    local file, root = require("gmm.cli.project").locate(args.model)
    args.model, args.palette = file, args.palette and host.resolve(args.palette)
    local cache = host.kind(path.join(root, "pipelines")) and path.join(root, ".gmm") or nil
    local plan = { root = root, out = host.resolve(args.out), cache = cache, command = "bake", sources = { file } }
    plan.script, plan.reads = path.ending(file) == "lua" and file or nil, { args.palette }
    return plan
  end,
  run = function(args)
    local gmm = require("gmm")
    local file = require("gmm.native.files").name(args.model)
    local imported = require("gmm.iso.import").is_model(file) and import(args, file)
    for _, flag in ipairs(imported and {} or IMPORT_FLAGS) do
      if args[flag] then
        check.fail("--%s is for glTF, FBX, OBJ and VOX models, not for %s", flag:gsub("_", "-"), file)
      end
    end
    local picked = imported and not args.tile and fitting_tile(imported) or nil
    local set = gmm.iso.bake(imported or gmm.iso.load(file), {
      turns = args.turns,
      tile = args.tile or picked,
      only = args.parts,
      without = args.without,
      yaw = args.yaw,
      pitch = args.pitch,
      outline = args.outline,
      toon = args.toon,
      palette = args.palette and gmm.image.load(args.palette),
      antialias = args.antialias,
      shadow = args.shadow,
    })
    gmm.output("sprites", gmm.pack(set, { max_size = args.max_size }))
    local title = path.stem(args.model)
    local preview = { title = title, scale = args.zoom or (imported and 2 or 3) }
    gmm.output("preview.png", gmm.contact_sheet(digest(set, title), preview))
    local note = "picked a tile of %d pixels to suit this model; give --tile so that all of a game's models match\n"
    return { picked_tile = picked, text = picked and note:format(picked) }
  end,
}
