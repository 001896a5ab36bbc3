---@meta native.layered
--- The steps that read layered files. runtime/layered/ describes the fields of planes and nodes.

---@class gmm.native.layered
local layered = {}

--- Some of a file's bytes, inflated if it says how long they then are.
---@param file gmm.Bytes
---@param part { offset: integer, size: integer, unpacked?: integer, crc?: integer }
---@param kept? boolean in the cache
---@return gmm.Bytes
function layered.part(file, part, kept) end

---@param canvas table the rectangle, and its colour space
---@param inputs (gmm.Bytes|gmm.Image)[] an ICC profile, which may be empty, and then what the planes lie in
---@param planes table[]
---@param nodes table[]
---@param tables number[][]
---@param label string
---@return gmm.Image
function layered.draw(canvas, inputs, planes, nodes, tables, label) end

--- Finds the rectangle round what is not clear.
---@param image gmm.Image
---@return gmm.Bytes
function layered.bounds(image) end

--- The share of the pixels that look different, as a double.
---@param a gmm.Image
---@param b gmm.Image
---@param tolerance integer
---@return gmm.Bytes
function layered.mismatch(a, b, tolerance) end

--- Waits for the result of `bounds` or `tile_bounds`.
---@param found gmm.Bytes
---@return gmm.LayerArea
function layered.rect(found) end

--- Finds the part of an area in which a Krita layer has tiles.
---@param tiles gmm.Bytes
---@param area gmm.LayerArea
---@param blank string the pixel where there is no tile
---@return gmm.Bytes
function layered.tile_bounds(tiles, area, blank) end

--- The pixels of that area.
---@param tiles gmm.Bytes
---@param area gmm.LayerArea
---@param blank string
---@return gmm.Bytes
function layered.tiles(tiles, area, blank) end

--- A byte for each pixel of the area: how much of it the shapes cover.
---@param area gmm.LayerArea
---@param edges table[]
---@param full boolean whether it starts covered
---@return gmm.Bytes
function layered.paths(area, edges, full) end

--- A byte for each pixel: the image's alpha, grown and blurred.
---@param shape gmm.Image
---@param how gmm.Spread
---@return gmm.Bytes
function layered.spread(shape, how) end

--- A byte for each pixel: how far along a gradient it is.
---@param how table
---@return gmm.Bytes
function layered.ramp(how) end

return layered
