-- Writes picture files byte by byte, with the tags and animations that ordinary tools will not.

local zlib = require("support.aseprite").zlib

local pictures = {}

local function fixed(...)
  local words = { ... }
  for i, value in ipairs(words) do
    words[i] = string.pack(">i4", math.floor(value * 65536 + 0.5))
  end
  return table.concat(words)
end

local function icc(kind, tags)
  local start, list, body = 132 + 12 * #tags, "", ""
  for _, tag in ipairs(tags) do
    list, body = list .. string.pack(">c4I4I4", tag[1], start + #body, #tag[2]), body .. tag[2]
  end
  local head = string.pack(">I4xxxxI4c24c32", start + #body, 0x02100000, kind, "acsp") .. fixed(0.9642, 1, 0.8249)
  return string.pack(">c128I4", head, #tags) .. list .. body
end

local SRGB_CURVE = "para\0\0\0\0\0\3\0\0" .. fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)

local function power(gamma)
  return "para\0\0\0\0\0\0\0\0" .. fixed(gamma)
end

local function matrix_profile(curve, ...)
  local tags = { { "rTRC", curve }, { "gTRC", curve }, { "bTRC", curve } }
  for i, name in ipairs({ "rXYZ", "gXYZ", "bXYZ" }) do
    table.insert(tags, { name, "XYZ \0\0\0\0" .. fixed(table.unpack({ ... }, 3 * i - 2, 3 * i)) })
  end
  return icc("mntrRGB XYZ ", tags)
end

-- Dull inks that add up in Lab.
local function ink_profile()
  local ramp, grid = "\0\0\255\255", ""
  for corner = 0, 15 do
    local c, m, y, k = corner >> 3, corner >> 2 & 1, corner >> 1 & 1, corner & 1
    local lab = { 95 - 15 * c - 20 * m - 5 * y - 40 * k, 25 * m - 15 * c, 25 * y - 15 * c }
    grid = grid .. string.pack(">I2I2I2", lab[1] * 65280 // 100, (lab[2] + 128) * 256, (lab[3] + 128) * 256)
  end
  local head = "mft2\0\0\0\0\4\3\2\0" .. fixed(1, 0, 0, 0, 1, 0, 0, 0, 1) .. "\0\2\0\2"
  return icc("prtrCMYKLab ", { { "A2B0", head .. ramp:rep(4) .. grid .. ramp:rep(3) } })
end

-- sRGB's curve as a coarse table, as small profiles hold it.
local function coarse_curve()
  local points = {}
  for i = 0, 31 do
    points[i + 1] = string.pack(">I2", i == 0 and 0 or math.floor(((i / 31 + 0.055) / 1.055) ^ 2.4 * 65535 + 0.5))
  end
  return "curv\0\0\0\0\0\0\0\32" .. table.concat(points)
end

pictures.profiles = {
  p3 = matrix_profile(SRGB_CURVE, 0.5151, 0.2412, -0.0011, 0.292, 0.6922, 0.0419, 0.1571, 0.0666, 0.7841),
  adobe = matrix_profile(power(2.19922), 0.6097, 0.3111, 0.0195, 0.2053, 0.6257, 0.0609, 0.1492, 0.0632, 0.7446),
  srgb = matrix_profile(coarse_curve(), 0.4361, 0.2225, 0.0139, 0.3851, 0.7169, 0.0971, 0.1431, 0.0606, 0.7141),
  grey = icc("mntrGRAYXYZ ", { { "kTRC", power(1.8) } }),
  ink = ink_profile(),
}

function pictures.exif(orientation)
  return string.pack(">c2I2I4I2I2I2I4I2I2I4", "MM", 42, 8, 1, 0x112, 3, 1, orientation, 0, 0)
end

function pictures.chunk(kind, data)
  local sum, text = 0xffffffff, kind .. data
  for i = 1, #text do
    sum = sum ~ text:byte(i)
    for _ = 1, 8 do
      sum = sum >> 1 ~ 0xedb88320 * (sum & 1)
    end
  end
  return string.pack(">I4", #data) .. text .. string.pack(">I4", sum ~ 0xffffffff)
end

function pictures.iccp(profile)
  return pictures.chunk("iCCP", "name\0\0" .. zlib(profile))
end

-- Numbers are in hundred-thousandths.
function pictures.gamma(gamma, ...)
  local primaries = ... and pictures.chunk("cHRM", string.pack(">" .. ("I4"):rep(8), ...)) or ""
  return pictures.chunk("gAMA", string.pack(">I4", gamma)) .. primaries
end

local function png_rows(image)
  return zlib((image[1]:gsub(("."):rep(#image[1] // (image.height or 1)), "\0%0")))
end

-- image is its samples, with width, height, kind (RGBA by default), depth and tags. Each frame is such an image with
-- x, y, dispose, blend and a delay of { numerator, denominator }. The image is one of them only if it is the first.
function pictures.png(image, frames, plays)
  local chunk, number = pictures.chunk, -1
  local function numbered(kind, data)
    number = number + 1
    return chunk(kind, string.pack(">I4", number) .. data)
  end
  local head = string.pack(">I4I4BBxxx", image.width, image.height or 1, image.depth or 8, image.kind or 6)
  local body, still = image.tags or "", chunk("IDAT", png_rows(image))
  body = body .. (frames and chunk("acTL", string.pack(">I4I4", #frames, plays or 0)) or "")
  body = body .. (frames and frames[1] == image and "" or still)
  for _, frame in ipairs(frames or {}) do
    local place = string.pack(">I4I4I4I4", frame.width, frame.height or 1, frame.x or 0, frame.y or 0)
    local delay = string.pack(">I2I2", table.unpack(frame.delay or { 1, 10 }))
    body = body .. numbered("fcTL", place .. delay .. string.char(frame.dispose or 0, frame.blend or 0))
    body = body .. (frame == image and still or numbered("fdAT", png_rows(frame)))
  end
  return "\x89PNG\r\n\x1a\n" .. chunk("IHDR", head) .. body .. chunk("IEND", "")
end

local function riff(kind, data)
  return string.pack("<c4s4", kind, data) .. ("\0"):rep(#data % 2)
end

-- Each frame is a plain WebP file with width, height, x, y, milliseconds and flags. One frame makes a still.
function pictures.webp(o)
  local flags = 16 | (o.icc and 32 or 0) | (o.exif and 8 or 0) | (o[2] and 2 or 0)
  local body = riff("VP8X", string.pack("<I4I3I3", flags, o.width - 1, o.height - 1))
  body = body .. (o.icc and riff("ICCP", o.icc) or "")
  body = body .. (o[2] and riff("ANIM", string.pack("<I4I2", 0xff00ffff, o.plays or 0)) or "")
  for _, frame in ipairs(o) do
    local pixels = frame[1]:sub(frame[1]:sub(13, 16) == "VP8X" and 31 or 13)
    if o[2] then
      local place =
        string.pack("<I3I3I3I3", (frame.x or 0) // 2, (frame.y or 0) // 2, frame.width - 1, frame.height - 1)
      pixels = riff("ANMF", place .. string.pack("<I3B", frame.milliseconds, frame.flags or 0) .. pixels)
    end
    body = body .. pixels
  end
  return riff("RIFF", "WEBP" .. body .. (o.exif and riff("EXIF", o.exif) or ""))
end

-- A row of flat 8x8 blocks, each a list of its components. o.adobe is 0 for RGB or CMYK, and 2 for YCCK.
function pictures.jpeg(o)
  local function marker(code, data)
    return string.pack(">BBI2", 255, code, #data + 2) .. data
  end
  local function binary(value, count)
    return count > 0 and binary(value >> 1, count - 1) .. (value & 1) or ""
  end
  local count, frame, scan, bits, last = #o[1], "", "", "", { 128, 128, 128, 128 }
  for i = 1, count do
    frame, scan = frame .. string.char(i, 0x11, 0), scan .. string.char(i, 0)
  end
  for _, block in ipairs(o) do
    for i, value in ipairs(block) do
      local change, size = value - last[i], 0
      while math.abs(change) >> size > 0 do
        size = size + 1
      end
      bits, last[i] = bits .. binary(size, 4) .. binary(change < 0 and change - 1 or change, size) .. "0", value
    end
  end
  local data = (bits .. ("1"):rep(-#bits % 8)):gsub(("."):rep(8), function(byte)
    return string.char(tonumber(byte, 2)) .. (byte == "11111111" and "\0" or "")
  end)
  return table.concat({
    "\xff\xd8",
    o.exif and marker(0xe1, "Exif\0\0" .. o.exif) or "",
    o.icc and marker(0xe2, "ICC_PROFILE\0\1\2" .. o.icc:sub(1, 99)) or "",
    o.icc and marker(0xe2, "ICC_PROFILE\0\2\2" .. o.icc:sub(100)) or "",
    o.adobe and marker(0xee, "Adobe\0\100\0\0\0\0" .. string.char(o.adobe)) or "",
    marker(0xdb, "\0" .. ("\8"):rep(64)),
    marker(0xc0, string.pack(">BI2I2B", 8, 8, 8 * #o, count) .. frame),
    marker(0xc4, string.pack("Bc16", 0, "\0\0\0\9") .. "\0\1\2\3\4\5\6\7\8" .. string.pack("Bc16B", 16, "\1", 0)),
    marker(0xda, string.char(count) .. scan .. "\0\63\0"),
    data,
    "\xff\xd9",
  })
end

-- One row of RGBA pixels under a version 5 header.
function pictures.bmp(rgba, profile)
  local head = string.pack("<I4i4i4I2I2I4c20", 124, #rgba // 4, 1, 1, 32, 3, "")
    .. string.pack("<I4I4I4I4c52", 0xff, 0xff00, 0xff0000, 0xff000000, profile and "DEBM" or "")
  local rest = string.pack("<I4I4I4I4", 4, 124 + #rgba, #(profile or ""), 0) .. rgba .. (profile or "")
  return "BM" .. string.pack("<I4I4I4", 14 + #head + #rest, 0, 138) .. head .. rest
end

return pictures
