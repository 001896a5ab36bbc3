--- A bitmap font: NAME.fnt in BMFont's text form, and NAME.xml in its XML form, which Phaser needs. A sprite is named
--- by its character ("A"), or by its code ("65" or "U+0041").

local check = require("engine.check")
local common = require("ops.export.common")
local frames = require("ops.pack.frames")
local path = require("engine.path")

local CHAR = "id=%d x=%d y=%d width=%d height=%d xoffset=%d yoffset=%d xadvance=%d page=%d chnl=15"
local KERNING = "first=%d second=%d amount=%d"

---@param frame gmm.Frame
---@return integer
local function code_of(frame)
  local name = frame.name:match("[^/]+$") or "/"
  local hex = name:match("^[Uu]%+?(%x%x%x%x%x?%x?)$")
  local code = utf8.len(name) == 1 and utf8.codepoint(name)
    or hex and tonumber(hex, 16)
    or tonumber(name:match("^%d+$") or "")
  if not code or code > 0x10ffff then
    frames.refuse(frame, 'is no character of a font; name it like "A", "65" or "U+0041"')
  end
  return code --[[@as integer]]
end

--- What a font file's glyphs bring with them. The built-in font's are laid out like any drawings.
---@param layout gmm.Layout
---@return table?
local function loaded_font(layout)
  local font = layout.info.font
  return type(font) == "table" and font.smooth ~= nil and font or nil
end

--- Glyphs with pivots stand on a line through them. Others hang from the top of the line.
---@param layout gmm.Layout
---@return integer size
---@return integer line_height
---@return integer top of the line, from the pivots
local function measures(layout)
  local font, scale = loaded_font(layout), layout.scale
  if font then
    return common.round(font.size * scale), common.round(font.line_height * scale), -common.round(font.baseline * scale)
  end
  local _, top, _, height = frames.common_box(layout.frames)
  return height, height, top
end

---@param layout gmm.Layout
---@param top integer
---@return string[] chars
---@return string[] kernings
local function glyphs(layout, top)
  local chars, kernings, holders, codes, font = {}, {}, {}, {}, loaded_font(layout)
  for i, f in ipairs(layout.frames) do
    local code, x, y = code_of(f), frames.from_pivot(f)
    if holders[code] then
      frames.refuse(f, 'is the same character as "%s"', holders[code])
    end
    -- Only a font file's pivots are at the pen. A drawing among its glyphs stands on the baseline.
    x = font and f.meta.code and x or f.offset_x
    y = font and not f.pivot_y and y - f.source_height or y
    local advance = f.meta.advance and common.round(f.meta.advance * layout.scale) or f.source_width
    -- Pixi cuts an id to 16 bits, unless it is given the character too.
    local letter = code > 0xffff and (' letter="%s"'):format(utf8.char(code)) or ""
    chars[i] = CHAR:format(code, f.x, f.y, f.width, f.height, x, y - top, advance, f.page - 1) .. letter
    holders[code], codes[i] = f.name, code
  end
  for i, f in ipairs(layout.frames) do
    local kerning = font and f.meta.kerning or {}
    for k = 1, #kerning, 2 do
      local amount = holders[kerning[k]] and common.round(kerning[k + 1] * layout.scale) or 0
      kernings[#kernings + 1] = amount ~= 0 and KERNING:format(codes[i], kerning[k], amount) or nil
    end
  end
  return chars, kernings
end

---@param fields string
---@return string
local function as_attributes(fields)
  return (fields:gsub('=([^"%s]+)', '="%1"'))
end

---@type gmm.Exporter
return {
  name = "bmfont",
  files = function(layout, base)
    local face, first, font = path.base(base), layout.pages[1], loaded_font(layout)
    if face:find('["&<>]') then
      check.fail('a font cannot be named "%s": its loaders do not read quotes, "&", "<" or ">"', face)
    end
    local size, height, top = measures(layout)
    local chars, kernings = glyphs(layout, top)
    local info = ("size=%d bold=0 italic=0 unicode=1 stretchH=100 padding=0,0,0,0 spacing=0,0"):format(size)
    local shared = "lineHeight=%d base=%d scaleW=%d scaleH=%d pages=%d packed=0"
    shared = shared:format(height, top < 0 and -top or height, first.width, first.height, #layout.pages)
    local text, add_text = common.lines()
    local xml, add_xml = common.lines()
    local function add(tag, fields)
      add_text("%s %s", tag, fields)
      add_xml("<%s %s/>", tag, as_attributes(fields))
    end
    local function add_list(tag, list)
      add_text("%ss count=%d", tag, #list)
      add_xml('<%ss count="%d">', tag, #list)
      for _, fields in ipairs(list) do
        add(tag, fields)
      end
      add_xml("</%ss>", tag)
    end
    add_text('info face="%s" %s', face, info)
    add_xml('<?xml version="1.0" encoding="UTF-8"?>\n<font>\n<info face="%s" %s/>', face, as_attributes(info))
    add("common", shared)
    add_xml("<pages>")
    for i in ipairs(layout.pages) do
      add_text('page id=%d file="%s"', i - 1, layout:page_file(face, i))
      add_xml('<page id="%d" file="%s"/>', i - 1, layout:page_file(face, i))
    end
    add_xml("</pages>")
    add_list("char", chars)
    if kernings[1] then
      add_list("kerning", kernings)
    end
    if font and font.field then -- last, for readers that take the other lines by their order
      add(
        "distanceField",
        ("fieldType=%s distanceRange=%d"):format(font.field, common.round(font.range * layout.scale))
      )
    end
    add_xml("</font>")
    return { [base .. ".fnt"] = table.concat(text), [base .. ".xml"] = table.concat(xml) }
  end,
}
