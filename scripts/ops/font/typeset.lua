--- Text in a font from a file, spaced as a game would space it from the font's pages.

local Font = require("ops.font.loaded")
local characters = require("ops.font.characters")
local check = require("engine.check")
local native = require("native.image")
local overlay = require("engine.overlay")
local step = require("native.step")

local SPACE, MAX_CHARACTERS, CLEAR = 32, 1 << 16, "#00000000"

---@param text string
---@return table<integer, true>
local function codes_in(text)
  local found = {}
  for _, code in utf8.codes(text) do
    found[code] = true
  end
  return found
end

local CLOSING, OPENING =
  codes_in("、。，．！？：；）」』】》〉”’…ー,.!?:;)"), codes_in("（「『【《〈“‘(")

---@param code integer
---@return boolean
local function is_ideographic(code)
  return code >= 0x2e80 and code <= 0x9fff or code >= 0xff00 and code <= 0xffef or code >= 0x20000
end

--- After a space, or beside Chinese or Japanese unless that would strand a mark of punctuation.
---@param before integer
---@param code integer
---@return boolean
local function may_break(before, code)
  local beside = (is_ideographic(before) or is_ideographic(code)) and not CLOSING[code] and not OPENING[before]
  return code ~= SPACE and (before == SPACE or beside)
end

--- Internal: a glyph's rectangle from the pen, and its advance.
---@class gmm.font.Glyph
---@field left integer
---@field top integer
---@field width integer
---@field height integer
---@field advance integer
---@field kerning table<integer, integer> by the code that follows

--- Internal.
---@class gmm.font.Line
---@field codes integer[]
---@field pens integer[]
---@field left integer where its ink or its pen begins
---@field right integer

---@return gmm.font.Line
local function new_line()
  return { codes = {}, pens = {}, left = 0, right = 0 }
end

---@param line gmm.font.Line
---@param code integer
---@param glyphs table<integer, gmm.font.Glyph>
local function append(line, code, glyphs)
  local count, glyph = #line.codes, glyphs[code]
  local before = glyphs[line.codes[count]]
  local pen = before and line.pens[count] + before.advance + (before.kerning[code] or 0) or 0
  line.codes[count + 1], line.pens[count + 1] = code, pen
  line.left = math.min(line.left, pen + glyph.left)
  line.right = math.max(line.right, pen + glyph.advance, pen + glyph.left + glyph.width)
end

---@param codes integer[]
---@param first integer
---@param last integer
---@param glyphs table<integer, gmm.font.Glyph>
---@return gmm.font.Line
local function line_of(codes, first, last, glyphs)
  local line = new_line()
  for i = first, last do
    append(line, codes[i], glyphs)
  end
  return line
end

---@param paragraph string
---@param limit number
---@param glyphs table<integer, gmm.font.Glyph>
---@param lines gmm.font.Line[] added to
local function wrap(paragraph, limit, glyphs, lines)
  local line, word = new_line(), 1
  for _, code in utf8.codes(paragraph) do
    if glyphs[code] then
      local codes = line.codes
      word = codes[1] and may_break(codes[#codes], code) and #codes + 1 or word
      append(line, code, glyphs)
      if code ~= SPACE and word > 1 and line.right - line.left > limit then
        local last = word - 1
        while codes[last] == SPACE do
          last = last - 1
        end
        lines[#lines + 1] = last > 0 and line_of(codes, 1, last, glyphs) or nil
        line, word = line_of(codes, word, #codes, glyphs), 1
      end
    end
  end
  table.insert(lines, line)
end

--- The glyphs as layers: all the shadows and outlines come first, so that none covers a neighbouring letter.
---@param font gmm.Font
---@param text string
---@param style table
---@return table<integer, gmm.Image>[] layers
---@return table<integer, gmm.font.Glyph>
local function draw(font, text, style)
  local places, origin, glyphs = {}, step.origin(), {}
  for code in pairs(codes_in(text)) do
    places[code] = origin ~= "" and origin or "the text"
  end
  local codes = characters.share_out(font.faces, places, style.missing == "error")
  local layers = { font:draw(codes, overlay(style, { outline = CLEAR, shadow = CLEAR })) }
  if style.outline or style.shadow then
    table.insert(layers, 1, font:draw(codes, overlay(style, { backing = true })))
  end
  local advances, kerning = font:spacing(codes, style)
  for code, image in pairs(layers[1]) do
    local listed, amounts = kerning[code] or {}, {}
    for i = 1, #listed, 2 do
      amounts[listed[i]] = listed[i + 1]
    end
    glyphs[code] = {
      left = -math.floor(image.pivot_x),
      top = -math.floor(image.pivot_y),
      width = image.width,
      height = image.height,
      advance = advances[code],
      kerning = amounts,
    }
  end
  return layers, glyphs
end

--- Lays the text out, in the font's own pixels.
---@param text string with "\n" between its lines
---@param options gmm.TextStyle
---@param color? gmm.Color in place of the font's
---@param share number of a line's spare width that lies to its left
---@return integer width
---@return integer height
---@return fun(): gmm.Image paint
return function(text, options, color, share)
  local font = options.font --[[@as gmm.Font]]
  if getmetatable(font) ~= Font then
    check.fail("font must come from gmm.font.load, not be %s", check.kind(font))
  elseif options.mono then
    check.fail("mono is only for the built-in font")
  elseif utf8.len(text) > MAX_CHARACTERS then
    check.fail("the text has %d characters; the limit is %d", utf8.len(text), MAX_CHARACTERS)
  end
  local style = overlay(font.options, { color = color, outline = options.outline })
  style.field = nil
  local layers, glyphs = draw(font, text, style)
  local lines, left, right, top = {}, 0, 1, 0
  for paragraph in text:gmatch("[^\n]*") do
    wrap(paragraph, options.wrap and options.wrap // options.scale or math.huge, glyphs, lines)
  end
  local bottom = #lines * font.line_height
  for i, line in ipairs(lines) do
    left, right = math.min(left, line.left), math.max(right, line.right)
    for _, code in ipairs(line.codes) do
      local y = (i - 1) * font.line_height + font.baseline + glyphs[code].top
      top, bottom = math.min(top, y), math.max(bottom, y + glyphs[code].height)
    end
  end
  return right - left,
    bottom - top,
    function()
      local images, positions = { native.blank(right - left, bottom - top, options.background or CLEAR) }, {}
      for _, layer in ipairs(layers) do
        for i, line in ipairs(lines) do
          local x, y = math.floor((right - line.right) * share) - left, (i - 1) * font.line_height + font.baseline - top
          for k, code in ipairs(line.codes) do
            table.insert(images, layer[code])
            table.insert(positions, x + line.pens[k] - layer[code].pivot_x)
            table.insert(positions, y - layer[code].pivot_y)
          end
        end
      end
      return native.compose(images, positions, "text")
    end
end
