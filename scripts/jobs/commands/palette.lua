--- The sandbox's half of `gmm palette`.

local file = require("ops.palette.file")
local gmm = require("gmm")
local import = require("ops.import.files")
local path = require("engine.path")
local write = require("jobs.pictures")

---@param set gmm.Set
---@param palettes gmm.PaletteSource[]
---@return gmm.Set
local function indexed(set, palettes)
  local indices, all = set:index_colors(palettes[1]):layer("index"), gmm.sprites.new()
  for _, name in ipairs(set.names) do
    all:add(name .. ".index", (indices:get(name)))
  end
  return all:add("palette", gmm.palette.strip(palettes))
end

---@param args table<string, any>
return function(args)
  if path.ending(args.out) == "gpl" and file.is_palette(args.source) and not args.choosing.colors then
    return gmm.output(args.name, gmm.palette.gpl(args.source))
  end
  local set, swaps = import.operand(args.source), args.swap or {}
  local palette = args.palette or gmm.palette.of(set, args.choosing)
  if path.ending(args.out) == "gpl" then
    return gmm.output(args.name, gmm.palette.gpl(palette))
  elseif args.index then
    if args.palette then
      require("ops.palette.apply").warn_of_strays(set, palette)
    end
    return write(args, indexed(set, { palette, table.unpack(swaps) }))
  end
  local variants = {}
  for i, swap in ipairs(swaps) do
    variants[i] = { [path.stem(swap)] = set:swap_colors(palette, swap, args.swapping) }
  end
  write(args, swaps[1] and gmm.sprites.merge(variants) or set:fit_palette(palette, args.fitting))
end
