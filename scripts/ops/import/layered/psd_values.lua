--- The values in a PSD's blocks: blend modes, text, descriptors and colours.

local MOST_NESTED = 32
local FIXED = { doub = ">d", UntF = ">xxxxd", long = ">i4", comp = ">i8" }

---@class gmm.psd.values
local values = {}

--- gmm's name for a mode, by its key in a layer's record, and by its two names in an effect.
local MODES = {}
for name, keys in
  ([[
  normal:norm,Nrml,pass dissolve:diss,Dslv darken:dark,Drkn multiply:mul ,Mltp color_burn:idiv,CBrn,colorBurn
  linear_burn:lbrn,linearBurn darker_color:dkCl,darkerColor lighten:lite,Lghn screen:scrn,Scrn
  color_dodge:div ,CDdg,colorDodge add:lddg,linearDodge lighter_color:lgCl,lighterColor overlay:over,Ovrl
  root_soft_light:sLit,SftL,softLight hard_light:hLit,HrdL,hardLight vivid_light:vLit,vividLight
  linear_light:lLit,linearLight pin_light:pLit,pinLight hard_mix:hMix,hardMix difference:diff,Dfrn exclusion:smud,Xclu
  subtract:fsub,blendSubtraction divide:fdiv,blendDivide hue:hue ,H saturation:sat ,Strt color:colr,Clr
  luminosity:lum ,Lmns]]):gsub(" ,", ","):gmatch("(%S+):(%S+)")
do
  for key in keys:gmatch("[^,]+") do
    MODES[key] = name
  end
end

---@param key any
---@return string
function values.mode(key)
  local word = type(key) == "string" and key:gsub("%W", "") or ""
  return MODES[word] or MODES[word:reverse()] or word -- ImageMagick 6 writes them backward
end

--- UTF-16, after its length, as UTF-8.
---@param cursor gmm.Cursor
---@return string
function values.text(cursor)
  local units, characters, at = cursor:take(2 * cursor:read(">I4")), {}, 1
  while at < #units do
    local code = string.unpack(">I2", units, at)
    local low = code >> 10 == 0x36 and at + 2 < #units and string.unpack(">I2", units, at + 2)
    if low and low >> 10 == 0x37 then
      code, at = 0x10000 + ((code & 1023) << 10 | low & 1023), at + 2
    end
    characters[#characters + 1], at = code > 0 and utf8.char(code >> 11 == 0x1b and 0xfffd or code) or nil, at + 2
  end
  return table.concat(characters)
end

---@param cursor gmm.Cursor
---@return string
local function read_key(cursor)
  local size = cursor:read(">I4")
  return cursor:take(size > 0 and size or 4)
end

---@param cursor gmm.Cursor
---@param kind string
---@param depth integer
---@return any
local function read_value(cursor, kind, depth)
  if depth > MOST_NESTED then
    cursor:fail("a layer's settings are nested over %d deep, which is the limit", MOST_NESTED)
  elseif FIXED[kind] then
    local number = cursor:read(FIXED[kind])
    return math.abs(number) < 1e9 and number or 0
  elseif kind == "bool" then
    return cursor:read("B") ~= 0
  elseif kind == "TEXT" then
    return values.text(cursor)
  elseif kind == "enum" or kind == "type" or kind == "GlbC" then
    local _ = (kind == "enum" and read_key or values.text)(cursor)
    return read_key(cursor)
  elseif kind == "tdta" or kind == "alis" or kind == "Pth " then
    return cursor:counted(">I4") and ""
  elseif kind ~= "VlLs" and kind ~= "Objc" and kind ~= "GlbO" then
    cursor:fail("a layer's settings cannot be read, near byte %d", cursor.at)
  end
  local items = { class = kind ~= "VlLs" and values.text(cursor) and read_key(cursor) or nil }
  for i = 1, cursor:read(">I4") do
    local key = kind == "VlLs" and i or read_key(cursor)
    items[key] = read_value(cursor, cursor:take(4), depth + 1)
  end
  return items
end

--- A descriptor, after its version, as a table. It is read on demand, and may hold anything.
---@param cursor gmm.Cursor
---@return table
function values.descriptor(cursor)
  return read_value(cursor:from(4), "Objc", 0)
end

---@param holder any
---@param key string
---@param fallback number
---@return number
function values.number(holder, key, fallback)
  return type(holder) == "table" and type(holder[key]) == "number" and holder[key] or fallback
end

--- A colour in the file's own space, if it is given in that.
---@param color any
---@param file gmm.PsdFile
---@return number[]?
function values.color(color, file)
  local function share(key, most)
    return math.max(math.min(values.number(color, key, 0) / most, 1), 0)
  end
  local class = type(color) == "table" and color.class
  if class == "RGBC" and file.space == "rgb" and color.redFloat then
    return { share("redFloat", 1), share("greenFloat", 1), share("blueFloat", 1) }
  elseif class == "RGBC" and file.space == "rgb" then
    return { share("Rd  ", 255), share("Grn ", 255), share("Bl  ", 255) }
  elseif class == "Grsc" and file.space == "grey" then
    return { 1 - share("Gry ", 100) }
  elseif class == "CMYC" and file.space == "cmyk" then
    return { 1 - share("Cyn ", 100), 1 - share("Mgnt", 100), 1 - share("Ylw ", 100), 1 - share("Blck", 100) }
  end
  return nil
end

return values
