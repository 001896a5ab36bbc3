local arguments = require("host.arguments")
local check = require("engine.check")
local export = require("ops.export")
local path = require("engine.path")

---@param text string
---@param _? string
---@param earlier? string[]
---@return string[]
local function words(text, _, earlier)
  local list = earlier or {}
  local more = arguments.words(text)
  return table.move(more, 1, #more, #list + 1, list)
end

---@param text string
---@param flag string
---@return integer|integer[]
local function page_size(text, flag)
  return text:find("[xX]") and arguments.size(text, flag) or arguments.integer(1, 16384)(text, flag)
end

---@param text string
---@param flag string
---@param earlier? table<string, number[]>
---@return table<string, number[]>
local function borders(text, flag, earlier)
  local rules, glob, sides = earlier or {}, text:match("^(.+)=([^=]+)$")
  rules[glob or check.fail('%s takes GLOB=LEFT,TOP,RIGHT,BOTTOM, not "%s"', flag, text)] =
    arguments.numbers(sides, flag)
  return rules
end

---@param args table<string, any>
---@return gmm.PackOptions
local function pack_options(args)
  local options = { formats = args.format, scales = args.scale }
  for key in ("borders colors dither effort extrude filter fps image_format max_size method normals"):gmatch("%S+") do
    options[key] = args[key]
  end
  for key in ("padding pivot power_of_two premultiply rotate"):gmatch("%S+") do
    options[key] = args[key]
  end
  for key in ("animations bleed dedupe trim"):gmatch("%S+") do
    options[key] = not args["no_" .. key]
  end
  return options
end

---@type gmm.Command
return {
  summary = "Pack folders of images, single files or other atlases into an atlas",
  operands = { "DIR..." },
  options = {
    { "-o --out", "the files' folder and name, without an ending", value = "OUT/NAME", required = true },
    {
      "--format",
      table.concat(export.names(), ", ") .. " or FILE.lua (default: json)",
      value = "F,...",
      parse = words,
    },
    { "--max-size", "the largest page (default: 2048)", value = "N|WxH", parse = page_size },
    { "--padding", "pixels between sprites (default: 2)", value = "N", parse = arguments.integer(0, 256) },
    { "--extrude", "repeat edges into the padding (default: 1)", value = "N", parse = arguments.integer(0, 128) },
    { "--no-trim", "keep clear margins" },
    { "--no-bleed", "leave clear pixels black" },
    { "--no-dedupe", "store identical frames separately" },
    { "--no-animations", "make no animations from numbered names" },
    { "--rotate", "turn sprites where that saves room" },
    { "--power-of-two", "make each side of a page a power of two" },
    { "--premultiply", "multiply colours by alpha" },
    { "--method", "best, shelf or maxrects (default: best)", value = "NAME" },
    { "--effort", "try more arrangements, up to 100 (default: 1)", value = "N", parse = arguments.integer(1, 100) },
    { "--scale", "an atlas at each scale, such as 1,0.5", value = "S,...", parse = arguments.numbers },
    { "--filter", "linear, or nearest for pixel art (default: linear)", value = "NAME" },
    { "--pivot", "the default pivot, such as 0.5,1 for the bottom middle", value = "X,Y", parse = arguments.numbers },
    { "--borders", "9-slice borders; may be repeated", value = "GLOB=L,T,R,B", parse = borders },
    { "--normals", "NAME with this suffix, such as _n, is NAME's normal map", value = "SUFFIX" },
    { "--data", "keep every file's stored values, whatever its colour profile" },
    { "--fps", "of animations from numbered names (default: 10)", value = "N", parse = arguments.number(0.001, 1000) },
    { "--colors", "reduce each page to a palette", value = "N", parse = arguments.integer(2, 256) },
    { "--dither", "dither that palette" },
    { "--image-format", "png or webp (default: png)", value = "NAME" },
    { "--slice", "cut each image into cells of this size", value = "WxH", parse = arguments.size },
    { "--slice-grid", "or into so many columns and rows", value = "CxR", parse = arguments.size },
    { "--slice-margin", "pixels round each sheet", value = "N", parse = arguments.integer(0, 16384) },
    { "--slice-spacing", "pixels between cells", value = "N", parse = arguments.integer(0, 16384) },
    { "--folder-names", "start each name with that of its DIR" },
  },
  plan = function(args)
    args.name = path.base(args.out):gsub("%.[jJ][sS][oO][nN]$", ""):gsub("%.[pP][nN][gG]$", "")
    if not path.is_plain(args.name) then
      arguments.as_usage(check.fail, '-o takes a folder and a name, such as out/game, not "%s"', args.out)
    end
    local slicing = args.slice or args.slice_grid
    if args.slice and args.slice_grid or (args.slice_margin or args.slice_spacing) and not slicing then
      arguments.as_usage(check.fail, "slicing takes either --slice or --slice-grid")
    end
    args.packing = pack_options(args)
    local reads, formats = {}, {}
    for i, format in ipairs(args.format or { "json" }) do
      formats[i] = path.ending(format) == "lua" and {} or format -- a user's exporter is read only in the sandbox
      reads[#reads + 1] = formats[i] ~= format and format or nil
    end
    arguments.as_usage(require("ops.pack.options"), require("engine.overlay")(args.packing, { formats = formats }))
    local out = require("native.host").resolve(path.folder(args.out))
    return { out = out, command = "pack", sources = args.dir, name = args.name, reads = reads }
  end,
}
