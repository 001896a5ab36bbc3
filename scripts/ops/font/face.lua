--- One face of a font file: which it is, what it holds, and how it is drawn at a size.

local check = require("engine.check")
local json = require("native.json")
local native = require("native.font")
local outputs = require("engine.outputs")
local sources = require("engine.sources")
local step = require("native.step")

local REGULAR_WEIGHT = 400
local STROKE_SAMPLES, THIN_STROKE, GOOD_STROKE = 24, 1.6, 2.5

--- Internal.
---@class gmm.Face
---@field name string its file, for messages
---@field file gmm.Bytes
---@field desc gmm.FaceDesc
---@field facts gmm.FaceFacts
---@field position table<string, number> on the axes of a variable font
local Face = {}
Face.__index = Face

---@param name string
---@return string
local function plain(name)
  return (name:lower():gsub("%W", ""))
end

--- What a face goes by, the surest first: its full name without or with "Regular", its family, and its style.
---@type (fun(family: string, style: string): string)[]
local SPELLINGS = {
  function(family, style)
    return family .. (style == "Regular" and "" or style)
  end,
  function(family, style)
    return family .. style
  end,
  function(family)
    return family
  end,
  function(_, style)
    return style
  end,
}

---@param self gmm.Face
---@param wanted string
---@return integer
local function index_of(self, wanted)
  local faces, names = json.decode(native.faces(self.file)), {}
  for _, spell in ipairs(SPELLINGS) do
    for _, face in ipairs(faces) do
      if plain(spell(face.family, face.style)) == plain(wanted) then
        return face.index
      end
    end
  end
  for _, face in ipairs(faces) do
    local name = ('"%s %s"'):format(face.family, face.style)
    names[#names + 1], names[name] = not names[name] and name or nil, true
  end
  return check.fail('%s has no face "%s"; it has %s', self.name, wanted, table.concat(names, ", "))
end

---@param self gmm.Face
local function describe(self)
  self.facts = json.decode(native.describe(self.file, self.desc))
end

---@param self gmm.Face
---@param given table<string, number>
---@param usual table<string, number> for the axes that were not given, as near as the font goes
local function set_axes(self, given, usual)
  local values, tags = {}, {}
  for i, axis in ipairs(self.facts.axes) do
    local value = given[axis.tag] or math.min(math.max(usual[axis.tag] or axis.value, axis.min), axis.max)
    if value < axis.min or value > axis.max then
      check.fail("%s: the axis %s runs from %g to %g, not to %g", self.name, axis.tag, axis.min, axis.max, value)
    end
    values[i], tags[i], self.position[axis.tag] = value, axis.tag, value
  end
  for tag in pairs(given) do
    if not self.position[tag] then
      local known = tags[1] and "it has " .. table.concat(tags, ", ") or "it is not a variable font"
      check.fail('%s has no axis "%s"; %s', self.name, tag, known)
    end
  end
  if values[1] then
    self.desc = { index = self.desc.index, axes = values, axis_count = #values }
    describe(self)
  end
end

--- A variable font starts where a browser would have it: at the regular weight, with the optical size of the text. A
--- fallback starts where the main font is.
---@param file gmm.FileSource
---@param options { face: string?, axes: table<string, number>? }
---@param size? number
---@param main? gmm.Face
---@return gmm.Face
function Face.open(file, options, size, main)
  local source = sources.check(file, "the font")
  local self = setmetatable({ name = sources.name(source), file = sources.open(source), position = {} }, Face)
  self.desc = { index = 0 }
  describe(self)
  self.file = self.facts.packed and native.unpack(self.file) or self.file
  if options.face then
    self.desc.index = index_of(self, options.face)
    describe(self)
  end
  local usual = { wght = main and main.position.wght or REGULAR_WEIGHT, opsz = size }
  set_axes(self, options.axes or {}, self.desc.index >> 16 == 0 and usual or {})
  if not self.facts.scalable and not self.facts.strikes[1] then
    local cause = self.facts.colored and "holds colour pictures, which gmm does not read" or "holds no glyphs"
    check.fail("%s: the font %s", self.name, cause)
  elseif self.facts.colored then
    outputs.warn(("%s is a colour font; only the outlines of its glyphs are drawn, in one colour"):format(self.name))
  end
  return self
end

---@param code integer
---@return boolean
function Face:has(code)
  local runs = self.facts.runs
  local low, high = 1, #runs // 2
  while low <= high do
    local middle = (low + high) // 2
    if code < runs[2 * middle - 1] then
      high = middle - 1
    elseif code > runs[2 * middle] then
      low = middle + 1
    else
      return true
    end
  end
  return false
end

--- The size of a pixel font as it was drawn.
---@return number?
function Face:own_size()
  return self.facts.native or not self.facts.scalable and self.facts.strikes[1].size or nil
end

--- For a pixel font, the multiple of its own size that this size stands for. The em may be no whole number of pixels.
---@param self gmm.Face
---@param size number
---@return number?
local function crisp_size(self, size)
  local own = self.facts.native
  local nearest = own and math.max(math.floor(size / own + 0.5), 1) * own
  return nearest and math.abs(nearest - size) <= 0.5 and nearest or nil
end

---@param size number
---@return boolean
function Face:is_crisp_at(size)
  return not self.facts.scalable or crisp_size(self, size) ~= nil
end

--- Settles how the glyphs are drawn, and gives the line's measures in pixels.
---@param size number
---@param smooth boolean
---@param as_field boolean
---@return number ascent
---@return number descent
---@return number gap
function Face:fit(size, smooth, as_field)
  local facts, desc, sizes = self.facts, self.desc, {}
  local crisp = not as_field and crisp_size(self, size)
  for i, strike in ipairs(facts.strikes) do
    if strike.size == size and not as_field and not crisp and not (smooth and facts.scalable) then
      desc.size, desc.mode = size, "strike"
      return strike.ascent, strike.descent, 0
    end
    sizes[i] = ("%g"):format(strike.size)
  end
  if not facts.scalable then
    local cause = as_field and "so it cannot be a distance field" or "for the sizes " .. table.concat(sizes, ", ")
    check.fail("%s holds only bitmaps, %s", self.name, cause)
  elseif facts.native and not crisp and not as_field then
    local below = math.max(size // facts.native, 1) * facts.native
    local format = "%s is a pixel font of size %.4g, so it is %s at %g; take %.0f or %.0f"
    outputs.warn(
      format:format(self.name, facts.native, smooth and "blurred" or "uneven", size, below, below + facts.native)
    )
  end
  desc.size, desc.mode = crisp or size, smooth and "smooth" or facts.native and "blocks" or "hinted"
  return facts.ascent * desc.size, facts.descent * desc.size, math.max(facts.gap, 0) * desc.size
end

--- A distance field cannot hold a stroke that is hardly wider than its pixels.
---@param codes integer[]
function Face:warn_of_thin_strokes(codes)
  local sample = {}
  for i = 1, #codes, #codes // STROKE_SAMPLES + 1 do
    table.insert(sample, codes[i])
  end
  local width = sample[1] and string.unpack("<d", step.bytes(native.stroke_width(self.file, self.desc, sample))) or 0
  if width > 0 and width < THIN_STROKE then
    local format = "%s has strokes of %.1f pixels at size %g, which a distance field draws ragged; try size %.0f"
    outputs.warn(format:format(self.name, width, self.desc.size, self.desc.size * GOOD_STROKE / width))
  end
end

return Face
