-- Writes PSD, Krita and OpenRaster files. A layer is { pixels, name =, x =, y =, width = }, with RGBA bytes, or a group
-- with `layers`. Lists are bottom first.
local pictures = require("support.pictures")
local zlib = require("support.aseprite").zlib

local layered = {}

local function counted(format, bytes, multiple)
  return string.pack(format, #bytes + -#bytes % (multiple or 1)) .. bytes .. ("\0"):rep(-#bytes % (multiple or 1))
end

local function utf16(text)
  local units = text:gsub(utf8.charpattern, function(character)
    local code = utf8.codepoint(character)
    return code < 0x10000 and string.pack(">I2", code)
      or string.pack(">I2I2", 0xd800 + (code - 0x10000 >> 10), 0xdc00 + (code & 1023))
  end)
  return string.pack(">I4", #units // 2) .. units
end

-- A string is an enumerated value, and a table with no class a list.
local function value_of(value)
  local function key(name)
    return string.pack(">I4", #name == 4 and 0 or #name) .. name
  end
  if type(value) ~= "table" then
    return type(value) == "boolean" and (value and "bool\1" or "bool\0")
      or type(value) == "string" and "enum" .. key("kind") .. key(value)
      or "doub" .. string.pack(">d", value)
  end
  local items = {}
  for name, item in pairs(value) do
    items[#items + 1] = name ~= "class" and (value.class and key(name) or "") .. value_of(item) or nil
  end
  local head = value.class and "Objc" .. utf16("") .. key(value.class) or "VlLs"
  return head .. string.pack(">I4", #items) .. table.concat(items)
end

function layered.descriptor(fields)
  fields.class = "null"
  return "\0\0\0\16" .. value_of(fields):sub(5)
end

function layered.color(r, g, b)
  return { class = "RGBC", ["Rd  "] = r, ["Grn "] = g, ["Bl  "] = b }
end

-- The block of a layer's effects, by their keys.
function layered.effects(effects)
  for _, effect in pairs(effects) do
    effect.class, effect.enab, effect["Md  "] = "null", effect.enab ~= false, effect["Md  "] or "Nrml"
  end
  return { lfx2 = "\0\0\0\0" .. layered.descriptor(effects) }
end

-- A vector mask's block: a polygon, in fractions of the canvas.
function layered.polygon(points)
  local records = { string.pack(">I4I4I2I2i2c20", 3, 0, 0, #points, 1, "") }
  for _, point in ipairs(points) do
    records[#records + 1] = "\0\2" .. string.pack(">i4i4", point[2] * (1 << 24), point[1] * (1 << 24)):rep(3)
  end
  return table.concat(records)
end

local function channel_of(pixels, index, count, file)
  return (
    pixels:gsub(("."):rep(count), function(pixel)
      local byte = pixel:sub(index, index)
      return file.depth == 32 and string.pack(">f", byte:byte() / 255) or byte:rep(file.depth // 8)
    end)
  )
end

local function predicted(row, depth)
  if depth == 32 then
    row = row:gsub("(.)...", "%1") .. row:gsub(".(.)..", "%1") .. row:gsub("..(.).", "%1") .. row:gsub("...(.)", "%1")
  end
  local format, before = depth == 16 and ">I2" or "B", 0
  return (
    row:gsub(depth == 16 and ".." or ".", function(sample)
      local difference = string.unpack(format, sample) - before
      before = before + difference
      return string.pack(format, difference % (depth == 16 and 65536 or 256))
    end)
  )
end

-- Compression 0 is none, 1 runs, 2 deflate and 3 deflate of differences.
local function compressed(samples, width, file)
  local kind, lengths = file.compression, {}
  local rows = samples:gsub(("."):rep(width * file.depth // 8), function(row)
    local same = #row > 1 and row == row:sub(1, 1):rep(#row)
    row = kind == 1 and (same and string.char(257 - #row, row:byte()) or string.char(#row - 1) .. row)
      or kind == 3 and predicted(row, file.depth)
      or row
    lengths[#lengths + 1] = kind == 1 and string.pack(file.large and ">I4" or ">I2", #row) or nil
    return row
  end)
  return string.pack(">I2", kind) .. table.concat(lengths) .. (kind >= 2 and zlib(rows) or rows)
end

local function box(item, count)
  local x, y, area = item.x or 0, item.y or 0, #(item[1] or "") // count
  local width = item.width or math.max(area, 1)
  return string.pack(">i4i4i4i4", y, x, y + area // width, x + width), width
end

local function add_record(file, layer, records, data, section)
  local count, long = file.colors + 1, file.large and ">I8" or ">I4"
  local edges, width = box(layer, count)
  local channels, mask, blocks = {}, "", { luni = utf16(layer.name or "layer"), lsct = section }
  local function add_channel(id, samples, across)
    data[#data + 1] = compressed(samples, across, file)
    channels[#channels + 1] = string.pack(">i2" .. long, id, #data[#data])
  end
  for index = 1, count do
    add_channel(index == count and -1 or index - 1, channel_of(layer[1] or "", index, count, file), width)
  end
  if layer.mask then
    local mask_edges, across = box(layer.mask, 1)
    local more = layer.mask.density and string.char(1, layer.mask.density) or "\0\0"
    mask = mask_edges
      .. string.char(layer.mask.outside or 0, layer.mask.density and 16 or layer.mask.flags or 0)
      .. more
    add_channel(-2, channel_of(layer.mask[1], 1, 1, file), across)
  end
  blocks.iOpa = layer.fill and string.char(layer.fill)
  local extra = counted(">I4", mask) .. counted(">I4", layer.ranges or "") .. "\1?\0\0"
  for _, list in ipairs({ blocks, layer.blocks }) do
    for key, block in pairs(list) do
      extra = extra .. "8BIM" .. key .. counted(">I4", block, 2)
    end
  end
  local how = string.char(layer.opacity or 255, layer.clipped and 1 or 0, layer.hidden and 2 or 0, 0)
  records[#records + 1] = edges
    .. string.pack(">I2", #channels)
    .. table.concat(channels)
    .. "8BIM"
    .. (layer.mode or "norm")
    .. how
    .. counted(">I4", extra)
end

local function add_records(file, layers, records, data)
  for _, layer in ipairs(layers) do
    if layer.layers then
      add_record(file, {}, records, data, "\0\0\0\3")
      add_records(file, layer.layers, records, data)
    end
    add_record(file, layer, records, data, layer.layers and "\0\0\0\0018BIM" .. (layer.mode or "pass"))
  end
end

local COLOR_MODES = { grey = { 1, 1 }, indexed = { 2, 1 }, rgb = { 3, 3 }, cmyk = { 4, 4 }, lab = { 9, 3 } }

-- `stored` is the finished picture, with alpha. Without one, the file says that it has none, unless it is `foreign`.
function layered.psd(given)
  local mode, colors = table.unpack(COLOR_MODES[given.space or "rgb"])
  local file = { depth = given.depth or 8, compression = given.compression or 1, large = given.large, colors = colors }
  local width, height, long = given.width, given.height or 1, given.large and ">I8" or ">I4"
  local records, data, resources, planes = {}, {}, "", {}
  add_records(file, given, records, data)
  local said = not given.foreign and "\0\0\0\1" .. (given.stored and "\1" or "\0") or nil
  for id, body in pairs({ [1039] = given.icc, [1047] = given.clear, [1057] = said }) do
    resources = resources .. string.pack(">c4I2I2s4", "8BIM", id, 0, body) .. ("\0"):rep(#body % 2)
  end
  local list = records[1] and string.pack(">i2", -#records) .. table.concat(records) .. table.concat(data) or ""
  local deep = file.depth > 8 and "8BIMLr" .. file.depth .. counted(long, list, 4)
  for index = 1, colors + 1 do
    local stored = given.stored or ("\255"):rep(width * height * (colors + 1))
    planes[index] = channel_of(stored, index, colors + 1, file)
  end
  return string.pack(">c4I2c6I2I4I4I2I2", "8BPS", given.large and 2 or 1, "", #planes, height, width, file.depth, mode)
    .. counted(">I4", given.palette or "")
    .. counted(">I4", resources)
    .. counted(long, counted(long, deep and "" or list, 2) .. "\0\0\0\0" .. (deep or ""))
    .. compressed(table.concat(planes), width, file)
end

-- Entries are { name, bytes, claimed size }. Every other one is deflated.
function layered.zip(entries)
  local body, directory = "", ""
  for i, entry in ipairs(entries) do
    local name, bytes = entry[1], entry[2]
    local packed = i % 2 == 0 and zlib(bytes):sub(3, -5) or bytes
    local crc = string.unpack(">I4", pictures.chunk("", bytes), -4)
    local facts =
      string.pack("<I2I2I2I4I4I4I4I2I2", 20, 0, i % 2 == 0 and 8 or 0, 0, crc, #packed, entry[3] or #bytes, #name, 0)
    directory = directory .. "PK\1\2\20\0" .. facts .. string.pack("<c10I4", "", #body) .. name
    body = body .. "PK\3\4" .. facts .. name .. packed
  end
  return body .. directory .. string.pack("<c4I4I2I2I4I4I2", "PK\5\6", 0, #entries, #entries, #directory, #body, 0)
end

local function png(layer)
  local width = layer.width or #layer[1] // 4
  return pictures.png({ layer[1], width = width, height = #layer[1] // 4 // width })
end

local function attributes(layer)
  return ('name="%s" x="%d" y="%d" %s'):format(layer.name or "layer", layer.x or 0, layer.y or 0, layer.more or "")
end

-- `more` on a layer is further attributes. These two give the entries, for layered.zip.
function layered.ora(given)
  local entries = { { "mimetype", "image/openraster" }, { "stack.xml" } }
  local function stack(layers)
    local text = ""
    for _, layer in ipairs(layers) do
      entries[#entries + 1] = layer[1] and { ("data/%d.png"):format(#entries), png(layer) }
      local item = layer.layers and ("<stack %s>%s</stack>"):format(attributes(layer), stack(layer.layers))
        or ('<layer %s src="%s"/>'):format(attributes(layer), entries[#entries][1])
      text = item .. text
    end
    return text
  end
  entries[2][2] = ('<image w="%d" h="%d"><stack>%s</stack></image>'):format(
    given.width,
    given.height or 1,
    stack(given)
  )
  entries[#entries + 1] = given.stored and { "mergedimage.png", png({ given.stored, width = given.width }) }
  return entries
end

-- One tile, whose first row starts with the pixels. LZF has them as they are, and each plane's zeros as copies.
local function tiles(pixels, size)
  local packed = "\1"
  for index = 1, size do
    local plane = channel_of(pixels, index, size, { depth = 8 }) .. "\0"
    local rest = 4096 - #plane
    packed = packed .. string.char(#plane - 1) .. plane .. ("\224\247\0"):rep(rest // 256)
    packed = packed .. string.char(224, rest % 256 - 9, 0)
  end
  return ("VERSION 2\nTILEWIDTH 64\nTILEHEIGHT 64\nPIXELSIZE %d\nDATA 1\n0,0,LZF,%d\n"):format(size, #packed) .. packed
end

-- Its layers are one row high.
function layered.kra(given)
  local entries = { { "mimetype", "application/x-krita" }, { "maindoc.xml" } }
  local function add(pixels, size, ending)
    local name = "layer" .. #entries
    table.insert(entries, { "art/layers/" .. name .. ending, tiles(pixels, size) })
    return name
  end
  local function list(layers, masks)
    local text = ""
    for _, layer in ipairs(layers) do
      local kind = layer.kind or layer.layers and "grouplayer" or "paintlayer"
      local file = layer[1] and add(layer[1]:gsub("(.)(.)(.)(.)", "%3%2%1%4"), 4, "") or ""
      local mask = '<mask nodetype="transparencymask" filename="%s"/>'
      mask = layer.mask and mask:format(add(layer.mask, 1, ".pixelselection")) or ""
      local inner = layer.layers and list(layer.layers, mask) or "<masks>" .. mask .. "</masks>"
      text = ('<layer nodetype="%s" filename="%s" %s>%s</layer>'):format(kind, file, attributes(layer), inner) .. text
    end
    return "<layers>" .. (masks or "") .. text .. "</layers>"
  end
  entries[2][2] = ('<DOC><IMAGE width="%d" height="1" colorspacename="RGBA">%s</IMAGE></DOC>'):format(
    given.width,
    list(given)
  )
  entries[#entries + 1] = given.stored and { "mergedimage.png", png({ given.stored }) }
  return entries
end

return layered
