--- Palettes. A palette is a list of up to 256 colours. Whatever takes one also takes a picture of its colours, or the
--- path of a palette file. Images and sets have `fit_palette`, `swap_colors` and `index_colors`.

local OPTIONS = require("ops.palette.options")
local check = require("engine.check")
local colors = require("ops.palette.colors")
local file = require("ops.palette.file")
local image = require("native.image")
local native = require("native.palette")
local sprites = require("engine.set")
local step = require("native.step")

---@class gmm.palette
local palette = {}

--- The colours of a .gpl, .hex, .pal, .act, .txt, .ase or .aseprite file, or of a picture, each as "#rrggbb".
---@param source gmm.PaletteSource
---@return string[]
function palette.load(source)
  return colors.of(source)
end

--- One palette for an image or a whole set: its own colours if they are few enough, or else ones chosen for it.
---@param subject gmm.Image|gmm.Set
---@param options? gmm.ChoosePaletteOptions
---@return string[]
function palette.of(subject, options)
  local set, images = sprites.merge({ picture = subject }):start(), {}
  for i, name in ipairs(set.names) do
    images[i] = set:get(name)
  end
  local list = {}
  for rgb in step.bytes(native.choose(images, OPTIONS.choose:read(options).colors)):gmatch("(...).") do
    list[#list + 1] = { rgb:byte(1, 3) }
  end
  return colors.of(list[1] and list or check.fail("no pixel is at least half opaque, so there are no colours"))
end

--- A picture with a row for each palette and a column for each colour, for a shader that reads the layer `index`.
---@param palettes gmm.PaletteSource[] the first is the one that the art was indexed with
---@return gmm.Image
function palette.strip(palettes)
  local pixels = {}
  for _, variant in ipairs(check.list(palettes, "the palettes", 1)) do
    for _, color in
      ipairs(select(2, colors.paired(palettes[1], variant)) --[[@as string[] ]])
    do
      pixels[#pixels + 1] = string.char(check.color(color, "a colour"))
    end
  end
  return image.from_bytes(#pixels // #palettes, #palettes, table.concat(pixels))
end

--- The text of a .gpl file, which Aseprite, Krita and GIMP open.
---@param source gmm.PaletteSource
---@return string
function palette.gpl(source)
  return file.gpl(colors.of(source))
end

return palette
