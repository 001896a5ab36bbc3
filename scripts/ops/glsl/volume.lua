--- Reads one of Shadertoy's .bin volumes, as a column of its slices.

local check = require("engine.check")
local image = require("ops.image")
local native_files = require("native.files")

--- A signature; width, height and depth; the channels, their layout and their format.
local HEADER, MAX_ROWS = "<c4I4I4I4I1I1I2", 16384
--- What GL gives for the channels that a texture lacks.
local FILLERS = { "\0\0\255", "\0\255", "\255", "" }

---@param file string
---@return gmm.Image
return function(file)
  local bytes, name = native_files.read(file), native_files.name(file)
  if #bytes < HEADER:packsize() then
    check.fail("%s: this is not a Shadertoy volume", name)
  end
  local _, width, height, depth, channels, _, format, start = HEADER:unpack(bytes)
  if not FILLERS[channels] or format ~= 0 or width ~= height or width == 0 or depth == 0 then
    check.fail("%s: a volume needs square slices of one to four 8-bit channels", name)
  elseif depth > MAX_ROWS // height then
    check.fail("%s: the limit on a volume is %d rows in all its slices", name, MAX_ROWS)
  end
  local size = width * height * depth * channels
  if #bytes - start + 1 < size then
    check.fail("%s: the volume is cut short", name)
  end
  local pixels = bytes:sub(start, start + size - 1):gsub(("."):rep(channels), "%0" .. FILLERS[channels])
  return image.from_bytes(width, height * depth, pixels)
end
