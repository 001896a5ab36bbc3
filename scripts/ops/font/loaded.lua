--- A font from a file, at one size and in one style.

local Face = require("ops.font.face")
local OPTIONS = require("ops.font.options")
local characters = require("ops.font.characters")
local check = require("engine.check")
local native = require("native.font")
local outputs = require("engine.outputs")
local sprites = require("engine.set")
local step = require("native.step")

local MAX_GLYPHS, MAX_PIXELS, PAGE = 65536, 1 << 28, 4096
local BATCH_GLYPHS, BATCH_PIXELS = 256, 1 << 21

--- A font file at one size. As an output it is NAME.fnt, NAME.xml and their pages; `gmm.pack` takes it as its glyphs.
---@class gmm.Font: gmm.Bundle
---@field size number the em, in pixels
---@field line_height integer from one line to the next
---@field baseline integer from the top of a line
--- Internal:
---@field faces gmm.Face[] the main one, and then the fallbacks
---@field options gmm.FontOptionsRead
---@field origin string
---@field missing gmm.MissingGlyph[] once the glyphs are made
---@field made? gmm.Set
---@field packed? gmm.Atlas
local Font = { __name = "a font" }
Font.__index = Font

---@param value number
---@return integer
local function round(value)
  return math.floor(value + 0.5)
end

---@param options gmm.FontOptionsRead
---@param given table
local function check_style(options, given)
  local needs = { outline_width = "outline", shadow_offset = "shadow", shadow_blur = "shadow", range = "field" }
  for name, other in pairs(needs) do
    if given[name] and not options[other] then
      check.fail("%s needs %s", name, other)
    end
  end
  if options.field and (options.outline or options.shadow or given.color or options.smooth == false) then
    check.fail("a distance field takes no color, outline, shadow or smooth; the game's shader draws those")
  end
end

--- Internal.
---@param file gmm.FileSource
---@param given? gmm.FontOptions
---@return gmm.Font
function Font.load(file, given)
  local options = OPTIONS.load:read(given)
  check_style(options, given or {})
  local main = Face.open(file, options, options.size)
  local size = options.size or main:own_size() or check.fail("%s is not a pixel font, so it needs a size", main.name)
  if options.smooth == nil then
    options.smooth = options.field ~= nil or not main:is_crisp_at(size)
  end
  local self = { faces = { main }, options = options, origin = step.origin(), missing = {} }
  local ascent, descent, gap = main:fit(size, options.smooth, options.field ~= nil)
  for i, fallback in ipairs(options.fallback or {}) do
    fallback = type(fallback) == "string" and { file = fallback } or fallback
    self.faces[i + 1] = Face.open(fallback.file, fallback, size, main)
    self.faces[i + 1]:fit(size, options.smooth, options.field ~= nil)
  end
  -- As browsers round them.
  self.size, self.baseline = size, round(ascent) + round(gap) // 2
  self.line_height = math.max(round(ascent) + round(descent) + round(gap), 1)
  return setmetatable(self, Font)
end

--- About how many pixels a glyph takes.
---@param self gmm.Font
---@param style table
---@return number
local function glyph_area(self, style)
  local margin = style.field and style.range or 2 * (style.outline and style.outline_width or 0) + 3 * style.shadow_blur
  local offset = style.shadow and style.shadow_offset or { 0, 0 }
  return (self.size + margin + math.abs(offset[1])) * (self.size + margin + math.abs(offset[2]))
end

--- Internal: starts drawing the glyphs. Neighbouring codes share a step, so a new character costs only its own step.
---@param codes integer[][] for each face
---@param style table
---@return table<integer, gmm.Image> by code
function Font:draw(codes, style)
  local images, area, count = {}, glyph_area(self, style), 0
  for _, list in ipairs(codes) do
    count = count + #list
  end
  if count > MAX_GLYPHS or count * area > MAX_PIXELS then
    local most = math.min(MAX_GLYPHS, math.floor(MAX_PIXELS / area))
    check.fail("%s: %d glyphs are too many; the limit at this size is %d", self.faces[1].name, count, most)
  end
  local span = math.min(math.ceil(BATCH_PIXELS / area), BATCH_GLYPHS)
  for i, face in ipairs(self.faces) do
    local batch, list = {}, codes[i]
    for k, code in ipairs(list) do
      table.insert(batch, code)
      if not list[k + 1] or list[k + 1] // span ~= code // span then
        for at, image in ipairs(native.draw(face.file, face.desc, batch, style)) do
          images[batch[at]] = image
          step.start(image)
        end
        batch = {}
      end
    end
  end
  return images
end

--- Internal.
---@param codes integer[][] for each face
---@param style table
---@return table<integer, integer> advances by code
---@return table<integer, integer[]> kerning by the first code: each second code, followed by the amount
function Font:spacing(codes, style)
  local advances, kerning = {}, {}
  local added = style.spacing or style.outline and math.ceil(style.outline_width) or 0
  for i, face in ipairs(self.faces) do
    local bytes = codes[i][1]
      and step.bytes(native.spacing(face.file, face.desc, codes[i], { kerning = style.kerning }))
    for k, code in ipairs(codes[i]) do
      local advance = string.unpack("<i4", bytes, 4 * k - 3)
      advances[code] = advance > 0 and math.max(advance + added, 0) or 0
    end
    for at = 4 * #codes[i] + 1, bytes and #bytes or 0, 12 do
      local first, second, amount = string.unpack("<i4i4i4", bytes, at)
      local list = kerning[first] or {}
      kerning[first], list[#list + 1], list[#list + 2] = list, second, amount
    end
  end
  return advances, kerning
end

---@param self gmm.Font
---@return gmm.Set
local function make_glyphs(self)
  local options, set = self.options, sprites.new()
  local wanted = characters.wanted(self.faces, options)
  local codes, missing = characters.share_out(self.faces, wanted, options.missing == "error")
  self.missing = missing
  local images = self:draw(codes, options)
  local advances, kerning = self:spacing(codes, options)
  for i, face in ipairs(options.field and self.faces or {}) do
    face:warn_of_thin_strokes(codes[i])
  end
  for code, image in pairs(images) do
    set:add(tostring(code), image, {
      char = utf8.char(code),
      code = code,
      advance = advances[code],
      kerning = kerning[code],
      distance_field = options.field,
    })
  end
  if #set.names == (set:has("32") and 1 or 0) then
    check.fail("%s has none of the characters; choose some with chars, text or ranges", self.faces[1].name)
  end
  return set
end

--- Its glyphs, named by code point, with their pivots at the pen. The metadata holds `char`, `code`, `advance` and
--- `kerning`: the code of each character that may follow, and then the pixels to add before it.
--- A font's `field` is there as `distance_field`.
---@return gmm.Set
function Font:glyphs()
  check.self(self, Font)
  local options = self.options
  local metrics =
    { size = self.size, line_height = self.line_height, baseline = self.baseline, smooth = options.smooth }
  metrics.field, metrics.range = options.field, options.field and options.range
  self.made = self.made
    or sprites.later({ font = metrics }, function()
      return (step.within(self.origin, make_glyphs, self))
    end)
  return self.made
end
Font.__sprites = Font.glyphs

--- Internal.
---@return gmm.Atlas
function Font:atlas()
  local options = self.options
  self.packed = self.packed
    or require("ops.pack")(self:glyphs(), {
      formats = { "bmfont" },
      max_size = options.max_size or PAGE,
      padding = options.padding,
      power_of_two = options.power_of_two,
      extrude = 0,
      bleed = options.field ~= "msdf",
      animations = false,
    })
  return self.packed
end

--- Internal.
---@param base string
---@return table<string, gmm.Content>
function Font:files(base)
  local pages = #self:atlas():layout().pages
  if pages > 1 and not self.options.max_size then
    outputs.warn(("%s takes %d pages, and Phaser reads only one; set max_size to choose"):format(base, pages))
  end
  return self:atlas():files(base)
end

--- Internal.
---@return table<string, gmm.Image>
function Font:pins()
  return self:atlas():pins()
end

return Font
