--- Says which art among a folder's files is not read.

local check = require("engine.check")
local native_files = require("native.files")
local outputs = require("engine.outputs")
local path = require("engine.path")

local MOST_NAMED = 20
local ART = check.words([[
  png apng jpg jpeg jpe jfif webp bmp dib tga gif ase aseprite
  tif tiff avif heic heif jxl jp2 exr hdr qoi pcx ppm pgm pbm pnm pam ico cur icns dng dds ktx ktx2 basis astc pvr
  psd psb xcf kra krz ora clip sai sai2 mdp pdn afphoto afdesign procreate pxo pyxel piskel svg svgz ai eps pdf
  mp4 m4v mov webm mkv avi ogv]])

--- One warning for those of the files that are art, and not notes or the like.
---@param passed_over string[]
---@param advice string
return function(passed_over, advice)
  local names = {}
  for _, file in ipairs(passed_over) do
    names[#names + 1] = ART[path.ending(file)] and native_files.name(file) or nil
  end
  if names[1] then
    local more = #names > MOST_NAMED and (" and %d more"):format(#names - MOST_NAMED) or ""
    local listed = table.concat(names, ", ", 1, math.min(#names, MOST_NAMED)) .. more
    outputs.warn(("%s %s left out; %s"):format(listed, names[2] and "are" or "is", advice))
  end
end
