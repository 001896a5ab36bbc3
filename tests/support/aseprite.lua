-- Writes Aseprite files, chunk by chunk, as docs/ase-file-specs.md in Aseprite's repository lays them out.

local ase = {}

local function chunk(kind, body)
  return string.pack("<I4I2", #body + 6, kind) .. body
end

-- A zlib stream of one stored block.
local function zlib(data)
  local a, b = 1, 0
  for i = 1, #data do
    a = (a + data:byte(i)) % 65521
    b = (b + a) % 65521
  end
  return "\x78\1\1" .. string.pack("<I2I2", #data, #data ~ 0xffff) .. data .. string.pack(">I2I2", b, a)
end

ase.zlib = zlib

-- An ICC profile, or else sRGB's primaries with a gamma.
function ase.profile(icc, gamma)
  local head = string.pack("<I2I2I4c8", icc and 2 or 1, gamma and 1 or 0, (gamma or 0) * 65536, "")
  return chunk(0x2007, head .. (icc and string.pack("<s4", icc) or ""))
end

function ase.layer(name, o)
  o = o or {}
  local kind = o.group and 1 or o.tileset and 2 or 0
  local head =
    string.pack("<I2I2I2I4I2Bxxxs2", o.flags or 1, kind, o.level or 0, 0, o.blend or 0, o.opacity or 255, name)
  return chunk(0x2004, head .. (o.tileset and string.pack("<I4", o.tileset) or ""))
end

function ase.cel(layer, o)
  local kind = o.link and 1 or o.tiles and 3 or o.raw and 0 or 2
  local head = string.pack("<I2i2i2BI2i2xxxxx", layer, o.x or 0, o.y or 0, o.opacity or 255, kind, o.z or 0)
  if o.link then
    return chunk(0x2005, head .. string.pack("<I2", o.link))
  end
  head = head .. string.pack("<I2I2", o.width or 1, o.height or 1)
  if o.tiles then
    local masks = string.pack("<I2I4I4I4I4c10", 32, 0x1fffffff, 0x80000000, 0x40000000, 0x20000000, "")
    return chunk(0x2005, head .. masks .. zlib(string.pack("<" .. ("I4"):rep(#o.tiles), table.unpack(o.tiles))))
  end
  return chunk(0x2005, head .. (o.raw or zlib(o[1])))
end

function ase.palette(...)
  local colors = { ... }
  return chunk(0x2019, string.pack("<I4I4I4c8", #colors, 0, #colors - 1, "") .. "\0\0" .. table.concat(colors, "\0\0"))
end

function ase.old_palette(rgb)
  return chunk(0x0004, string.pack("<I2BB", 1, 0, #rgb // 3) .. rgb)
end

-- Each tag is { name, from, to, direction, repeats }.
function ase.tags(tags)
  local body = string.pack("<I2c8", #tags, "")
  for _, tag in ipairs(tags) do
    body = body .. string.pack("<I2I2BI2c10s2", tag[2], tag[3], tag[4] or 0, tag[5] or 0, "", tag[1])
  end
  return chunk(0x2018, body)
end

-- Each key is its frame and bounds, then the centre if flags has 1, then the pivot if it has 2.
function ase.slice(name, flags, ...)
  local body = string.pack("<I4I4I4s2", select("#", ...), flags, 0, name)
  for _, key in ipairs({ ... }) do
    body = body .. string.pack("<" .. ("i4"):rep(#key), table.unpack(key))
  end
  return chunk(0x2022, body)
end

function ase.tileset(count, width, height, data)
  return chunk(0x2023, string.pack("<I4I4I4I2I2i2c14s2s4", 0, 6, count, width, height, 1, "", "tiles", zlib(data)))
end

-- o holds the header's fields and the frames, each a list of chunks with a duration.
function ase.file(o)
  local body = ""
  for _, frame in ipairs(o) do
    local chunks = table.concat(frame)
    body = body .. string.pack("<I4I2I2I2xxI4", #chunks + 16, 0xf1fa, #frame, frame.duration or 100, #frame) .. chunks
  end
  local head = string.pack("<I4I2I2I2I2I2", #body + 128, 0xa5e0, #o, o.width, o.height or 1, o.depth or 32)
  return string.pack(
    "c128",
    head .. string.pack("<I4I2c8B", o.flags or 1, 100, "", o.clear or 0) .. "\0\0\0\0\0" .. (o.pixel or "")
  ) .. body
end

return ase
