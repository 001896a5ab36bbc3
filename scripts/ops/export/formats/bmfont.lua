--- A bitmap font: NAME.fnt in BMFont's text form, and NAME.xml in its XML form, which Phaser needs. A sprite is named
--- by its character ("A"), or by its code ("65" or "U+0041").

local check = require("engine.check")
local common = require("ops.export.common")
local frames = require("ops.pack.frames")
local path = require("engine.path")

local CHAR = "id=%d x=%d y=%d width=%d height=%d xoffset=%d yoffset=%d xadvance=%d page=%d chnl=15"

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

--- Glyphs with pivots stand on a line through them. Others hang from the top of the line.
---@param layout gmm.Layout
---@return string[] chars
---@return integer line_height
---@return integer baseline
local function glyphs(layout)
  local _, top, _, height = frames.common_box(layout.frames)
  local chars, holders = {}, {}
  for i, f in ipairs(layout.frames) do
    local code, _, y = code_of(f), frames.from_pivot(f)
    if holders[code] then
      frames.refuse(f, 'is the same character as "%s"', holders[code])
    end
    local advance = f.meta.advance and common.round(f.meta.advance * layout.scale) or f.source_width
    chars[i], holders[code] =
      CHAR:format(code, f.x, f.y, f.width, f.height, f.offset_x, y - top, advance, f.page - 1), f.name
  end
  return chars, height, top < 0 and -top or height
end

---@param numbers string
---@return string
local function as_attributes(numbers)
  return (numbers:gsub("=(%S+)", '="%1"'))
end

---@type gmm.Exporter
return {
  name = "bmfont",
  files = function(layout, base)
    local face, first = path.base(base), layout.pages[1]
    if face:find('["&<>]') then
      check.fail('a font cannot be named "%s": its loaders do not read quotes, "&", "<" or ">"', face)
    end
    local chars, height, baseline = glyphs(layout)
    local info = ("size=%d bold=0 italic=0 unicode=1 stretchH=100 padding=0,0,0,0 spacing=0,0"):format(height)
    local shared = "lineHeight=%d base=%d scaleW=%d scaleH=%d pages=%d packed=0"
    shared = shared:format(height, baseline, first.width, first.height, #layout.pages)
    local text, add_text = common.lines()
    local xml, add_xml = common.lines()
    add_text('info face="%s" %s\ncommon %s', face, info, shared)
    add_xml('<?xml version="1.0" encoding="UTF-8"?>\n<font>\n<info face="%s" %s/>', face, as_attributes(info))
    add_xml("<common %s/>\n<pages>", as_attributes(shared))
    for i in ipairs(layout.pages) do
      add_text('page id=%d file="%s"', i - 1, layout:page_file(face, i))
      add_xml('<page id="%d" file="%s"/>', i - 1, layout:page_file(face, i))
    end
    add_text("chars count=%d", #chars)
    add_xml('</pages>\n<chars count="%d">', #chars)
    for _, char in ipairs(chars) do
      add_text("char %s", char)
      add_xml("<char %s/>", as_attributes(char))
    end
    add_xml("</chars>\n</font>")
    return { [base .. ".fnt"] = table.concat(text), [base .. ".xml"] = table.concat(xml) }
  end,
}
