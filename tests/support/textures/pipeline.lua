-- The atlases by which an engine is tried with one image format. See judge.py.

local discs = require("discs")
local gmm = require("gmm")

local function pack(others, more)
  local options = { formats = { gmm.param("manifest", "json") }, image_format = gmm.param("format", "astc") }
  options.astc_block, options.premultiply = gmm.param("block", 4), gmm.param("premultiply", false)
  options.power_of_two = options.formats[1] == "phaser"
  for name, value in pairs(more) do
    options[name] = value
  end
  local stripes = gmm.image.new(32, 32, function(x)
    return x % 2 * 255, x % 2 * 255, x % 2 * 255
  end)
  return gmm.pack(discs(others):add("s13", stripes), options)
end

local mipmaps = gmm.param("mipmaps", 2)
gmm.output("page.png", pack(false, {}):layout().pages[1].images.color)
gmm.output("plain", pack(false, { image_format = "png", premultiply = false }))
gmm.output("ours", pack(false, {}))
gmm.output("theirs", pack(false, {}))
gmm.output("mipped", pack(false, { mipmaps = mipmaps }))
gmm.output("others", pack(true, { mipmaps = mipmaps }))
