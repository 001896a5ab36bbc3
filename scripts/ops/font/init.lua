--- Text as images, and glyphs for a game to draw with: from the built-in bitmap font, or from a font file.

local OPTIONS = require("ops.font.options")
local check = require("engine.check")
local native = require("native.image")
local path = require("engine.path")
local sprites = require("engine.set")

local ROWS, BASELINE, LINE, CELL = 9, 7, 11, 5
local SPACE, TILDE, MISSING = 32, 126, 0xfffd
local MAX_SIDE = 16384

local ALIGNMENTS = { left = 0, center = 0.5, right = 1 }

--- Each glyph's rows of "#" and ".", by code point.
local GLYPHS = {} ---@type table<integer, string[]>
do
  local line_number = 0
  for line in require("ops.font.drawing"):gmatch("[^\n]+") do
    local code = SPACE + line_number // ROWS * 16
    for row in line:gmatch("%S+") do
      local key = code > TILDE and MISSING or code
      GLYPHS[key] = GLYPHS[key] or {}
      table.insert(GLYPHS[key], row)
      code = code + 1
    end
    line_number = line_number + 1
  end
end

---@class gmm.font
local font = {}

--- One row of a glyph, centred in its cell if the font is monospaced.
---@param code integer
---@param y integer
---@param mono boolean?
---@return string
local function glyph_row(code, y, mono)
  local row = (GLYPHS[code] or GLYPHS[MISSING])[y]
  local spare = mono and CELL - #row or 0
  return ("."):rep((spare + 1) // 2) .. row .. ("."):rep(spare // 2)
end

---@param line string
---@param y integer
---@param mono boolean?
---@return string
local function line_row(line, y, mono)
  local parts = {}
  for _, code in utf8.codes(line) do
    parts[#parts + 1] = glyph_row(code, y, mono)
  end
  return table.concat(parts, ".")
end

---@param paragraph string
---@param limit number in font pixels
---@param mono boolean?
---@param lines string[] added to
local function wrap(paragraph, limit, mono, lines)
  local words, width = {}, 0
  for gap, word in paragraph:gmatch("( *)([^ ]*)") do
    width = width + #line_row(gap .. word, 1, mono) + 1
    if width - 1 > limit and #words > 0 and word ~= "" then
      table.insert(lines, table.concat(words))
      words, gap, width = {}, "", #line_row(word, 1, mono) + 1
    end
    table.insert(words, gap .. word)
  end
  table.insert(lines, table.concat(words))
end

---@param rows string[] of "#" and "."
---@param color gmm.Color
---@return gmm.Image
local function paint(rows, color)
  local inks = { ["#"] = string.char(check.color(color)), ["."] = "\0\0\0\0" }
  return native.from_bytes(#rows[1], #rows, (table.concat(rows):gsub(".", inks)))
end

---@param image gmm.Image
---@param scale integer
---@return gmm.Image
local function enlarge(image, scale)
  return scale == 1 and image or native.resize(image, { scale = scale })
end

--- Lays text out in the built-in font.
---@param text string
---@param style gmm.TextStyle
---@return integer width
---@return integer height
---@return fun(): gmm.Image paint
local function set_built_in(text, style)
  local border = style.outline and 1 or 0
  local limit = style.wrap and style.wrap // style.scale - 2 * border or math.huge
  local lines, width = {}, 1
  for paragraph in text:gmatch("[^\n]*") do
    wrap(paragraph, limit, style.mono, lines)
  end
  for _, line in ipairs(lines) do
    width = math.max(width, #line_row(line, 1, style.mono))
  end
  local height = (#lines - 1) * LINE + ROWS
  local function draw()
    local rows = {}
    for y = 0, height - 1 do
      local row = y % LINE < ROWS and line_row(lines[y // LINE + 1], y % LINE + 1, style.mono) or ""
      local left = math.floor((width - #row) * ALIGNMENTS[style.align])
      rows[y + 1] = ("."):rep(left) .. row .. ("."):rep(width - #row - left)
    end
    local images = { native.blank(width + 2 * border, height + 2 * border, style.background or "#00000000") }
    local positions, outline = {}, style.outline and paint(rows, style.outline)
    for i = 0, outline and 8 or -1 do
      images[i + 2], positions[2 * i + 1], positions[2 * i + 2] = outline, i % 3, i // 3
    end
    table.insert(images, paint(rows, style.color))
    table.move({ border, border }, 1, 2, #positions + 1, positions)
    return native.compose(images, positions, "text")
  end
  return width + 2 * border, height + 2 * border, draw
end

---@param text string|number
---@param options gmm.TextStyle?
---@return integer scale
---@return integer width in the font's pixels
---@return integer height
---@return fun(): gmm.Image paint
local function lay_out(text, options)
  local style = OPTIONS.text:read(options)
  text = check.type(math.type(text) and tostring(text) or text, "the text", "string") --[[@as string]]
  if not utf8.len(text) then
    check.fail("the text must be UTF-8")
  end
  text = text:gsub("^\u{feff}", ""):gsub("\r\n?", "\n"):gsub("\t", "    ")
  if style.font then
    local color = options and options.color and style.color or nil
    return style.scale, require("ops.font.typeset")(text, style, color, ALIGNMENTS[style.align])
  end
  return style.scale, set_built_in(text, style)
end

--- A font from a TTF, OTF, TTC, WOFF or WOFF2 file, for `gmm.output`, `gmm.pack` and `gmm.font.text`.
---@param file gmm.FileSource
---@param options? gmm.FontOptions
---@return gmm.Font
function font.load(file, options)
  return (require("ops.font.loaded").load(file, options))
end

--- The size in pixels of the image that `text` would give.
---@param text string|number
---@param options? gmm.TextStyle
---@return integer width
---@return integer height
function font.measure(text, options)
  local scale, width, height = lay_out(text, options)
  return width * scale, height * scale
end

--- An image of the text. What the built-in font lacks is drawn as a box; what a loaded font lacks is reported.
---@param text string|number
---@param options? gmm.TextStyle
---@return gmm.Image
function font.text(text, options)
  local scale, width, height, draw = lay_out(text, options)
  if math.max(width, height) * scale > MAX_SIDE then
    check.fail("the text is %dx%d; the limit is %d pixels a side", width * scale, height * scale, MAX_SIDE)
  end
  return enlarge(draw(), scale)
end

--- The built-in font's glyphs, named by code point ("65" is A). Each is a line's top to its descenders; its metadata
--- holds `char`, `code` and `advance`, and the set's `info.font` holds `line_height`, `baseline` and `size`.
---@param options? gmm.FontStyle
---@return gmm.Set
function font.glyphs(options)
  local style = OPTIONS.font:read(options)
  local scale, set = style.scale, sprites.new()
  for code in pairs(GLYPHS) do
    local rows = {}
    for y = 1, ROWS do
      rows[y] = glyph_row(code, y, style.mono)
    end
    local meta = { char = utf8.char(code), code = code, advance = (#rows[1] + 1) * scale }
    set:add(tostring(code), enlarge(paint(rows, style.color), scale), meta)
  end
  set.info.font = { line_height = LINE * scale, baseline = BASELINE * scale, size = ROWS * scale }
  return set
end

local BMFONT_HEAD = [[
info face="gmm" size=%d bold=0 italic=0 charset="" unicode=1 stretchH=100 smooth=0 aa=1 padding=0,0,0,0 spacing=1,1
common lineHeight=%d base=%d scaleW=%d scaleH=%d pages=1 packed=0
page id=0 file="%s"
chars count=%d
]]
local BMFONT_GLYPH = "char id=%d x=%d y=%d width=%d height=%d xoffset=0 yoffset=0 xadvance=%d page=0 chnl=15\n"

--- An output of NAME.png, a grid of the built-in glyphs, and NAME.fnt, which describes it in BMFont's text format.
---@param options? gmm.FontStyle
---@return gmm.Bundle
function font.bmfont(options)
  local set = font.glyphs(options)
  local metrics = set.info.font
  local scale = metrics.size // ROWS
  local across, down = (CELL + 1) * scale, (ROWS + 1) * scale
  local width, height = 16 * across, 6 * down
  local images, positions, lines = { native.blank(width, height, "#00000000") }, {}, {}
  for i, name in ipairs(set.names) do
    local glyph, meta = set:get(name)
    local x, y = (i - 1) % 16 * across, (i - 1) // 16 * down
    images[i + 1], positions[2 * i - 1], positions[2 * i] = glyph, x, y
    lines[i] = BMFONT_GLYPH:format(meta.code, x, y, meta.advance - scale, metrics.size, meta.advance)
  end
  return {
    files = function(_, base)
      local page = path.base(base) .. ".png"
      local head = BMFONT_HEAD:format(metrics.size, metrics.line_height, metrics.baseline, width, height, page, #lines)
      return {
        [base .. ".png"] = native.compose(images, positions, "font"),
        [base .. ".fnt"] = head .. table.concat(lines),
      }
    end,
  }
end

return font
