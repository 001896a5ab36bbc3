---@meta native.font

--- Internal: one face of a font file, and how it is drawn.
---@class gmm.FaceDesc
---@field index? integer from `faces`
---@field axis_count? integer
---@field axes? number[] a value for each of the face's axes
---@field size? number
---@field mode? "smooth"|"hinted"|"blocks"|"strike"

--- Internal.
---@class gmm.FaceFacts
---@field scalable boolean whether it has outlines
---@field colored boolean
---@field packed boolean whether `unpack` would save decompressing it in every step
---@field ascent number in ems, like descent and gap
---@field descent number
---@field gap number
---@field native? number for a pixel font, the size at which its blocks are pixels
---@field strikes { size: number, ascent: number, descent: number }[] the sizes that it holds bitmaps for
---@field axes { tag: string, min: number, max: number, value: number }[]
---@field runs integer[] the first and last of each run of its characters

---@class gmm.native.font
local font = {}

--- JSON: a list of { index, family, style }.
---@param file gmm.Bytes
---@return gmm.Bytes
function font.faces(file) end

--- JSON: a gmm.FaceFacts.
---@param file gmm.Bytes
---@param face gmm.FaceDesc
---@return gmm.Bytes
function font.describe(file, face) end

--- The TTF or OTF that a WOFF or WOFF2 holds.
---@param file gmm.Bytes
---@return gmm.Bytes
function font.unpack(file) end

--- 32-bit integers: each character's advance, and then two characters and an amount for each kerned pair.
---@param file gmm.Bytes
---@param face gmm.FaceDesc
---@param codes integer[]
---@param options { kerning: boolean }
---@return gmm.Bytes
function font.spacing(file, face, codes, options) end

--- A double: the mean width of those characters' strokes, in pixels.
---@param file gmm.Bytes
---@param face gmm.FaceDesc
---@param codes integer[]
---@return gmm.Bytes
function font.stroke_width(file, face, codes) end

--- A glyph for each character, with its pivot at the pen. They are drawn together, in one step.
---@param file gmm.Bytes
---@param face gmm.FaceDesc
---@param codes integer[]
---@param style table the fields of gmm_glyph_style
---@return gmm.Image[]
function font.draw(file, face, codes, style) end

return font
