local ase = require("support.aseprite")
local pictures = require("support.pictures")

local function bmp(bits, compression, masks, pixels)
  local header =
    string.pack("<I4i4i4I2I2I4I4i4i4I4I4", 40, 2, 2, 1, bits, compression, 0, 0, 0, bits < 16 and 2 or 0, 0)
  local start = 14 + #header + #masks
  return "BM" .. string.pack("<I4I4I4", start + #pixels, 0, start) .. header .. masks .. pixels
end

-- Puts a PNG's checksums right, or nearly every change would stop at them.
local function mended(bytes)
  local parts, at = { bytes:sub(1, 8) }, 9
  while bytes:find("^\x89PNG") and at + 11 <= #bytes and at + 11 + string.unpack(">I4", bytes, at) <= #bytes do
    local size, kind = string.unpack(">I4c4", bytes, at)
    table.insert(parts, pictures.chunk(kind, bytes:sub(at + 8, at + 7 + size)))
    at = at + 12 + size
  end
  return table.concat(parts) .. bytes:sub(at)
end

return function(fuzz, gmm)
  local rgba, palette = ("\200\100\50\255"):rep(4), "\0\0\0\0\255\128\0\0"
  local function add(name, content)
    fuzz.file(name, content, function(file, bytes)
      fuzz.disk[file] = mended(bytes or fuzz.disk[file])
      return gmm.images(file)
    end)
  end
  fuzz.file(
    "sky.hdr",
    require("support.looking").hdr(8, 4, function(x)
      return x + 1
    end),
    function(name)
      return gmm.iso.bake(gmm.iso.load("@stock/props/barrel.lua"), { sky_picture = name }) and true
    end
  )
  local function cel(layer, pixels)
    return ase.cel(layer, { pixels, width = 2, height = 2, x = 1 })
  end
  local tags, slice = ase.tags({ { "go", 0, 1, 2, 3 } }), ase.slice("box", 3, { 0, 0, 0, 3, 3, 1, 1, 1, 1, 2, 2 })
  local layers = { ase.layer("group", { group = true }), ase.layer("ink", { level = 1, blend = 1 }), tags, slice }
  layers[5] = ase.cel(1, { raw = rgba, width = 2, height = 2, z = 1 })
  local file = ase.file({ width = 4, height = 4, flags = 3, layers, { ase.cel(1, { link = 0 }) } })
  add("layers.aseprite", file)
  fuzz.file("slices.aseprite", file, function(name)
    return gmm.image.aseprite(name, { slices = true, layers = { "group" } })
  end)
  local indexed =
    { ase.palette("\0\0\0\0", "\9\9\9\255"), ase.old_palette("\1\2\3\4\5\6"), ase.layer("a"), cel(0, "\0\1\1\0") }
  add("indexed.ase", ase.file({ width = 4, height = 2, depth = 8, indexed }))
  add("grey.ase", ase.file({ width = 4, height = 2, depth = 16, { ase.layer("a"), cel(0, rgba:sub(1, 8)) } }))
  local tiles = { ase.tileset(2, 2, 2, rgba:rep(2)), ase.layer("map", { tileset = 0 }) }
  tiles[3] = ase.cel(0, { tiles = { 1, 0xa0000001 }, width = 2 })
  add("tiles.aseprite", ase.file({ width = 4, height = 2, tiles }))

  add("1.bmp", bmp(1, 0, palette, "\128\0\0\0\64\0\0\0"))
  add("8.bmp", bmp(8, 0, palette, "\1\0\0\0\0\1\0\0"))
  add("16.bmp", bmp(16, 3, string.pack("<I4I4I4", 0xf800, 0x7e0, 0x1f), rgba:sub(1, 8)))
  add("24.bmp", bmp(24, 0, "", rgba))
  add("32.bmp", bmp(32, 0, "", rgba))
  add("raw.tga", string.pack("<BBBc9I2I2BB", 0, 0, 2, "", 2, 2, 32, 8) .. rgba)
  add("runs.tga", string.pack("<BBBc9I2I2BB", 0, 0, 10, "", 2, 2, 24, 32) .. "\130\1\2\3\0\4\5\6")
  local profiled = { ase.profile(pictures.profiles.p3), ase.layer("a"), cel(0, rgba) }
  add("profile.ase", ase.file({ width = 4, height = 2, profiled }))
  for name, bytes in pairs(require("support.picture_samples")) do
    if not (name:find("^kept") or name:find("^turned_[^6]")) then
      add(name, bytes)
    end
  end
  local picture = gmm.image.from_bytes(2, 2, rgba):crop(0, 0, 3, 3)
  fuzz.write("a.png", picture)
  fuzz.write("a.webp", picture)
  fuzz.write("a.gif", gmm.image.gif({ picture, picture:flip() }))
  for _, name in ipairs({ "a.png", "a.webp", "a.gif" }) do
    add(name)
  end
end
