-- TrueType fonts made in code. Coordinates are in the font's units, with y up.

local fonts = {}

local function words(...)
  local parts = {}
  for i, value in ipairs({ ... }) do
    parts[i] = (">I2"):pack(value & 0xffff)
  end
  return table.concat(parts)
end

local function padded(bytes)
  return bytes .. ("\0"):rep(-#bytes % 4)
end

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    table.insert(keys, key)
  end
  table.sort(keys)
  return keys
end

-- A clockwise contour. A point is { x, y }, with true after them for a curve's control point.
function fonts.box(left, bottom, right, top)
  return { { left, bottom }, { left, top }, { right, top }, { right, bottom } }
end

-- A square for each "#". The last row stands on the baseline. Each is `excess` larger than its place.
function fonts.blocks(rows, unit, excess)
  local glyph = { advance = math.floor((#rows[1] + 1) * unit + 0.5) }
  local function at(count)
    return math.floor(count * unit + 0.5)
  end
  for y, row in ipairs(rows) do
    for x in row:gmatch("()#") do
      table.insert(glyph, fonts.box(at(x - 1), at(#rows - y), at(x) + (excess or 0), at(#rows - y + 1) + (excess or 0)))
    end
  end
  return glyph
end

local function outline(glyph)
  local ends, flags, xs, ys, x, y = {}, {}, {}, {}, 0, 0
  local left, bottom, right, top = 32767, 32767, -32768, -32768
  for i, contour in ipairs(glyph) do
    for _, point in ipairs(contour) do
      table.insert(flags, point[3] and "\0" or "\1")
      xs[#flags], ys[#flags], x, y = words(point[1] - x), words(point[2] - y), point[1], point[2]
      left, bottom, right, top = math.min(left, x), math.min(bottom, y), math.max(right, x), math.max(top, y)
    end
    ends[i] = words(#flags - 1)
  end
  local body = table.concat(ends) .. words(0) .. table.concat(flags) .. table.concat(xs) .. table.concat(ys)
  return glyph[1] and padded(words(#glyph, left, bottom, right, top) .. body) or "", glyph[1] and left or 0, #flags
end

local function kern(pairs_of, id)
  local list = {}
  for i, pair in ipairs(pairs_of) do
    list[i] = words(id[pair[1]], id[pair[2]], pair[3])
  end
  table.sort(list)
  return words(0, 1, 0, 14 + 6 * #list, 1, #list, 0, 0, 0) .. table.concat(list)
end

-- One subtable of listed pairs for each pair, and one of classes for each { first, last, second, amount }.
local function gpos(pairs_of, id)
  local offsets, subtables, at = {}, {}, 6 + 2 * #pairs_of
  for i, pair in ipairs(pairs_of) do
    local a, b, c = id[pair[1]], id[pair[2]], id[pair[3]]
    subtables[i] = pair[4] and words(2, 20, 4, 0, 30, 34, 1, 2, 0, pair[4], 2, 1, a, b, 0, 2, 0, 1, c, 1, 1)
      or words(1, 12, 4, 0, 1, 18, 1, 1, a, 1, b, pair[3])
    offsets[i], at = words(at), at + #subtables[i]
  end
  local scripts = words(1) .. "DFLT" .. words(8, 4, 0, 0, 0xffff, 1, 0)
  local features = words(1) .. "kern" .. words(8, 0, 1, 0)
  local lookups = words(1, 4, 2, 0, #pairs_of) .. table.concat(offsets) .. table.concat(subtables)
  return words(1, 0, 10, 10 + #scripts, 10 + #scripts + #features) .. scripts .. features .. lookups
end

local function names(texts)
  local records, strings = {}, ""
  for i, name_id in ipairs(sorted_keys(texts)) do
    local wide = texts[name_id]:gsub(".", "\0%0")
    records[i], strings = words(3, 1, 0x409, name_id, #wide, #strings), strings .. wide
  end
  return words(0, #records, 6 + 12 * #records) .. table.concat(records) .. strings
end

-- A weight from 100, where it starts, to 900, where every glyph is `rise` higher. "Bold" is 700.
local function add_weight(tables, point_counts, rise)
  local axis = "wght" .. words(100, 0, 100, 0, 900, 0, 0, 256)
  tables.fvar = words(1, 0, 16, 2, 1, 20, 1, 8) .. axis .. words(257, 0, 700, 0)
  local offsets, data = { words(0, 0) }, ""
  for i, count in ipairs(point_counts) do
    local deltas = "\0" .. ("\x80"):rep(count + 4) .. ("\x40" .. words(rise)):rep(count) .. "\x83"
    data = data .. padded(words(1, 10, #deltas, 0xa000, 0x4000) .. deltas)
    offsets[i + 1] = (">I4"):pack(#data)
  end
  local start = 20 + 4 * #offsets
  tables.gvar = words(1, 0, 1, 0, 0, start, #point_counts, 1, 0, start) .. table.concat(offsets) .. data
end

-- font has glyphs by character, each a list of contours with an advance; and perhaps units, family, kern, gpos, rise.
local function tables_of(font)
  local units, id, groups = font.units or 1000, {}, {}
  local glyf, loca, hmtx, counts, size = {}, { words(0, 0, 0, 0) }, { words(500, 0) }, { 0 }, 0
  for i, char in ipairs(sorted_keys(font.glyphs)) do
    local left
    glyf[i], left, counts[i + 1] = outline(font.glyphs[char])
    id[char], size = i, size + #glyf[i]
    loca[i + 1], hmtx[i + 1] = (">I4"):pack(size), words(font.glyphs[char].advance, left)
    groups[i] = (">I4I4I4"):pack(utf8.codepoint(char), utf8.codepoint(char), i)
  end
  local tables = {
    cmap = words(0, 1, 3, 10, 0, 12, 12, 0) .. (">I4I4I4"):pack(16 + 12 * #groups, 0, #groups) .. table.concat(groups),
    head = words(1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 3, units)
      .. ("\0"):rep(16)
      .. words(0, 0, units, units, 0, 8, 2, 1, 0),
    hhea = words(1, 0, units * 3 // 4, -units // 4, 0, units, 0, 0, units, 1, 0, 0, 0, 0, 0, 0, 0, #hmtx),
    maxp = words(1, 0, #hmtx, 4096, 1024, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0),
    name = names({ font.family or "Test", "Regular", [256] = "Weight", [257] = "Bold" }),
    glyf = table.concat(glyf),
    loca = table.concat(loca),
    hmtx = table.concat(hmtx),
    kern = font.kern and kern(font.kern, id),
    GPOS = font.gpos and gpos(font.gpos, id),
  }
  if font.rise then
    add_weight(tables, counts, font.rise)
  end
  return tables
end

local function sfnt(font, start)
  local tables = tables_of(font)
  local tags, directory, data = sorted_keys(tables), "", ""
  for _, tag in ipairs(tags) do
    directory = directory .. (">c4I4I4I4"):pack(tag, 0, start + 12 + 16 * #tags + #data, #tables[tag])
    data = data .. padded(tables[tag])
  end
  return words(1, 0, #tags, 0, 0, 0) .. directory .. data
end

function fonts.ttf(font)
  return sfnt(font, 0)
end

function fonts.collection(first, second)
  local bytes = sfnt(first, 20)
  return (">c4I4I4I4I4"):pack("ttcf", 0x10000, 2, 20, 20 + #bytes) .. bytes .. sfnt(second, 20 + #bytes)
end

function fonts.woff(font)
  local tables = tables_of(font)
  local tags, directory, data = sorted_keys(tables), "", ""
  for _, tag in ipairs(tags) do
    directory = directory .. (">c4I4I4I4I4"):pack(tag, 44 + 20 * #tags + #data, #tables[tag], #tables[tag], 0)
    data = data .. padded(tables[tag])
  end
  local head = (">c4I4I4I2I2I4"):pack("wOFF", 0x10000, 44 + #directory + #data, #tags, 0, 12 + 16 * #tags + #data)
  return head .. ("\0"):rep(24) .. directory .. data
end

-- With no table transformed, in one stored block of Brotli.
function fonts.woff2(font)
  local tables = tables_of(font)
  local tags, directory, data = sorted_keys(tables), "", ""
  for _, tag in ipairs(tags) do
    local size = #tables[tag]
    local length = (size > 127 and string.char(128 | size >> 7) or "") .. string.char(size & 127)
    directory = directory .. ((tag == "glyf" or tag == "loca") and "\xff" or "\x3f") .. tag .. length
    data = data .. tables[tag]
  end
  local stream = ("<I3"):pack(#data - 1 << 4 | 1 << 20) .. data .. "\3"
  local body = padded(directory .. stream)
  local head = (">c4I4I4I2I2I4I4"):pack("wOF2", 0x10000, 48 + #body, #tags, 0, #fonts.ttf(font), #stream)
  return head .. ("\0"):rep(24) .. body
end

-- A few glyphs: a triangle, its opposite, a ring of curves, and a cross whose two bars overlap.
function fonts.sample(more)
  local ring = { { 50, 0, true }, { 50, 700, true }, { 650, 700, true }, { 650, 0, true } }
  local font = {
    glyphs = {
      [" "] = { advance = 250 },
      A = { advance = 620, { { 0, 0 }, { 300, 700 }, { 600, 0 } } },
      V = { advance = 600, { { 0, 700 }, { 600, 700 }, { 300, 0 } } },
      O = { advance = 700, ring, { { 250, 200 }, { 450, 200 }, { 450, 500 }, { 250, 500 } } },
      ["+"] = { advance = 700, fonts.box(30, 270, 670, 430), fonts.box(270, 30, 430, 670) },
    },
  }
  for key, value in pairs(more or {}) do
    font[key] = value
  end
  return font
end

return fonts
