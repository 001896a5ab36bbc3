--- The characters that a game's text files use, and where each is first used.

local check = require("engine.check")
local files = require("engine.files")
local path = require("engine.path")
local sources = require("engine.sources")
local warn = require("engine.outputs").warn

local MAX_BYTES = 64 << 20

---@param code integer?
---@return string?
local function character(code)
  return code and code <= 0x10ffff and (code < 0xd800 or code > 0xdfff) and utf8.char(code) or nil
end

---@param high integer
---@param low integer
---@return integer
local function from_surrogates(high, low)
  return 0x10000 + (high - 0xd800 << 10) + low - 0xdc00
end

---@param digits string
---@return string?
local function from_hex(digits)
  return character(#digits <= 8 and tonumber(digits, 16) or nil)
end

--- Reads \u4e2d with its surrogate pairs, \u{4e2d} and \U0001f600. An escaped backslash begins none of them.
---@param line string
---@return string
local function unescape(line)
  if not line:find("\\", 1, true) then
    return line
  end
  line = line:gsub("\\\\", "\\ "):gsub("\\u([dD][89abAB]%x%x)\\u([dD][c-fC-F]%x%x)", function(high, low)
    return character(from_surrogates(tonumber(high, 16), tonumber(low, 16)))
  end)
  line = line:gsub("\\u(%x%x%x%x)", from_hex):gsub("\\u{(%x+)}", from_hex):gsub("\\U(%x%x%x%x%x%x%x%x)", from_hex)
  return (line:gsub("\\[nrt]", " "):gsub('\\(["/])', "%1"))
end

--- A JSON line's strings, but for its keys.
---@param line string
---@return string
local function json_values(line)
  local values = {}
  for value, colon in line:gsub('\\[\\"]', { ["\\\\"] = "\\u005c", ['\\"'] = "\\u0022" }):gmatch('"([^"]*)"%s*(:?)') do
    values[#values + 1] = colon == "" and unescape(value) or nil
  end
  return table.concat(values)
end

--- Messages and their translations. The comments, and the header with its translators' names, are never shown.
---@return fun(line: string): string
local function po_reader()
  local keyword, has_id = "", false
  return function(line)
    keyword = line:match("^%s*(msg[%l_]+)") or keyword
    local text = not line:find("^%s*#") and line:match('^[^"]*"(.*)"') or ""
    has_id = has_id or keyword == "msgid" and text ~= ""
    return has_id and keyword ~= "msgctxt" and unescape(text) or ""
  end
end

local ENTITIES = { amp = "&", lt = "<", gt = ">", quot = '"', apos = "'", nbsp = "\u{a0}" }

---@param line string
---@return string
---@return string? unknown the first entity that could not be read
local function markup(line)
  local unknown
  line = line:gsub("&(#?%w+);", function(name)
    local hex, decimal = name:match("^#[xX](%x+)$"), name:match("^#(%d+)$")
    local read = hex and from_hex(hex) or decimal and character(math.tointeger(tonumber(decimal))) or ENTITIES[name]
    unknown = unknown or not read and name or nil
    return read
  end)
  return unescape(line), unknown
end

--- By ending. Any other kind of file may hold escapes.
local READERS = { txt = tostring, md = tostring, json = json_values, arb = json_values }
for ending in ("xml html htm resx xlf xliff tmx plist"):gmatch("%a+") do
  READERS[ending] = markup
end

--- Excel's "Unicode Text" and Apple's .strings are UTF-16.
---@param content string
---@return string
local function as_utf8(content)
  local unit = content:find("^\xff\xfe") and "<I2" or content:find("^\xfe\xff") and ">I2"
  if not unit then
    return content
  end
  local high
  return (
    content:gsub("..", function(bytes)
      local code, earlier = string.unpack(unit, bytes), high
      high = code >= 0xd800 and code < 0xdc00 and code or nil
      return character(earlier and code >= 0xdc00 and code <= 0xdfff and from_surrogates(earlier, code) or code) or ""
    end)
  )
end

---@param file string
---@param is_named boolean whether it was asked for by name, and not found in a folder
---@param places table<integer, string>
local function scan(file, is_named, places)
  local name, content = sources.name(file), sources.read(file)
  local is_wide = content:find("^\xff\xfe") or content:find("^\xfe\xff")
  if not is_wide and content:find("\0", 1, true) then
    return is_named and check.fail("%s: this is not a text file", name)
  elseif #content > MAX_BYTES then
    check.fail("%s: the text is %d MiB; the limit is %d", name, #content >> 20, MAX_BYTES >> 20)
  end
  local ending, number, warned = path.ending(file), 0, false
  local read = (ending == "po" or ending == "pot") and po_reader() or READERS[ending] or unescape
  for line in as_utf8(content):gsub("\r\n?", "\n"):gmatch("[^\n]*") do
    number = number + 1
    if not utf8.len(line) then
      check.fail("%s:%d: the text is not UTF-8; save it as UTF-8", name, number)
    end
    local shown, unknown = read(line)
    if unknown and not warned then
      warned = true
      warn(
        ("%s:%d: &%s; is not read, so its glyph may be left out; write the character itself"):format(
          name,
          number,
          unknown
        )
      )
    end
    for _, code in utf8.codes(shown) do
      places[code] = places[code] or name .. ":" .. number
    end
  end
end

--- Adds "file:line" for each character that has no place yet.
---@param patterns string[]
---@param places table<integer, string>
return function(patterns, places)
  for _, pattern in ipairs(patterns) do
    local found = files.gather(pattern)
    if not found[1] then
      check.fail('the folder "%s" has no files', pattern)
    end
    for _, file in ipairs(found) do
      scan(file, file == pattern, places)
    end
  end
end
