--- Which characters a font gets, which face each comes from, and what cannot be drawn.

local OPTIONS = require("ops.font.options")
local check = require("engine.check")
local outputs = require("engine.outputs")

local SPACE, TILDE, MAX_LISTED = 32, 126, 20

--- Controls, joiners, direction marks and variation selectors, none of which has a glyph.
-- stylua: ignore
local INVISIBLE = {
  { 0, 0x1f }, { 0x7f, 0x9f }, { 0xad, 0xad }, { 0x200b, 0x200f }, { 0x2028, 0x202e }, { 0x2060, 0x206f },
  { 0xd800, 0xdfff }, { 0xfe00, 0xfe0f }, { 0xfeff, 0xfeff }, { 0xe0000, 0xe0fff },
}

--- Writing whose letters join, move or run from the right. BMFont has one fixed picture for each character.
-- stylua: ignore
local SHAPED = {
  { 0x300, 0x36f, "a combining accent" }, { 0x590, 0x5ff, "Hebrew" }, { 0x600, 0x6ff, "Arabic" },
  { 0x700, 0x74f, "Syriac" }, { 0x750, 0x77f, "Arabic" }, { 0x780, 0x7bf, "Thaana" }, { 0x7c0, 0x7ff, "N'Ko" },
  { 0x870, 0x8ff, "Arabic" }, { 0x900, 0x97f, "Devanagari" }, { 0x980, 0x9ff, "Bengali" },
  { 0xa00, 0xa7f, "Gurmukhi" }, { 0xa80, 0xaff, "Gujarati" }, { 0xb00, 0xb7f, "Odia" }, { 0xb80, 0xbff, "Tamil" },
  { 0xc00, 0xc7f, "Telugu" }, { 0xc80, 0xcff, "Kannada" }, { 0xd00, 0xd7f, "Malayalam" }, { 0xd80, 0xdff, "Sinhala" },
  { 0xe00, 0xe7f, "Thai" }, { 0xe80, 0xeff, "Lao" }, { 0xf00, 0xfff, "Tibetan" }, { 0x1000, 0x109f, "Myanmar" },
  { 0x1100, 0x11ff, "Hangul in separate letters" }, { 0x1780, 0x17ff, "Khmer" }, { 0x1800, 0x18af, "Mongolian" },
  { 0x1b00, 0x1b7f, "Balinese" }, { 0x3099, 0x309a, "a combining accent" }, { 0xa980, 0xa9df, "Javanese" },
}

---@class gmm.font.characters
local characters = {}

---@param ranges table[] in order
---@param code integer
---@return table?
local function range_of(ranges, code)
  for _, range in ipairs(ranges) do
    if code <= range[2] then
      return code >= range[1] and range or nil
    end
  end
end

---@param code integer
---@return boolean
function characters.is_visible(code)
  return not range_of(INVISIBLE, code)
end

---@param code integer
---@return string
local function shown(code)
  return ("%s (U+%04X)"):format(utf8.char(code), code)
end

--- Internal: a character that no face has.
---@class gmm.MissingGlyph
---@field char string
---@field code integer
---@field place string where it is first used

---@param missing gmm.MissingGlyph[]
---@param faces gmm.Face[]
---@return string
local function describe_missing(missing, faces)
  local subject = faces[1].name .. (faces[2] and " and its fallbacks have" or " has")
  local lines = { ("%s no glyph for %d character%s:"):format(subject, #missing, missing[2] and "s" or "") }
  for i = 1, math.min(#missing, MAX_LISTED) do
    lines[i + 1] = ("  %s: %s"):format(missing[i].place, shown(missing[i].code))
  end
  lines[#lines + 1] = #missing > MAX_LISTED and ("  and %d more"):format(#missing - MAX_LISTED) or nil
  return table.concat(lines, "\n")
end

--- Gives each character to the first face that has it, and reports those that will not look right.
---@param faces gmm.Face[]
---@param places table<integer, string|false> where each is used; false for one that is taken only if it is there
---@param strict boolean whether a missing glyph is an error
---@return integer[][] codes for each face, in order
---@return gmm.MissingGlyph[]
function characters.share_out(faces, places, strict)
  local codes, missing, warned = {}, {}, {}
  for i in ipairs(faces) do
    codes[i] = {}
  end
  for code, place in pairs(places) do
    local at, script = 1, place and range_of(SHAPED, code)
    while faces[at] and not faces[at]:has(code) do
      at = at + 1
    end
    if characters.is_visible(code) and faces[at] then
      table.insert(codes[at], code)
    elseif characters.is_visible(code) and place then
      table.insert(missing, { char = utf8.char(code), code = code, place = place })
    end
    if script and not warned[script[3]] then
      warned[script[3]] = true
      local format = "%s: U+%04X is %s, which needs shaping; a bitmap font only sets fixed glyphs from left to right"
      outputs.warn(format:format(place, code, script[3]))
    end
  end
  if missing[1] and strict then
    check.fail("%s", describe_missing(missing, faces))
  elseif missing[1] then
    outputs.warn(describe_missing(missing, faces))
  end
  return codes, missing
end

--- The characters that the options ask for, as `share_out` takes them.
---@param faces gmm.Face[]
---@param options gmm.FontOptionsRead
---@return table<integer, string|false>
function characters.wanted(faces, options)
  local places = {}
  if options.text then
    require("ops.font.text_files")(options.text, places)
  end
  if options.chars and not utf8.len(options.chars) then
    check.fail("chars must be UTF-8")
  end
  for _, code in utf8.codes(options.chars or "") do
    places[code] = places[code] or "chars"
  end
  for code = SPACE, options.chars and SPACE or TILDE do
    places[code] = places[code] or false
  end
  for _, range in ipairs(options.ranges or {}) do
    local first, last = OPTIONS.bounds(range, "ranges")
    for _, face in ipairs(faces) do
      local runs = face.facts.runs
      for i = 1, #runs, 2 do
        for code = math.max(runs[i], first), math.min(runs[i + 1], last) do
          places[code] = places[code] or false
        end
      end
    end
  end
  return places
end

return characters
