---@meta native.level

--- A lattice is the pixels across and down of a step along x, then of one along y.
---@class gmm.native.level
local level = {}

--- What a field of the tile shows within one cell.
---@param tile gmm.Image
---@param lattice integer[]
---@return gmm.Image
function level.cut(tile, lattice) end

--- A resampled tile, opaque again wherever its source fills its cell.
---@param tile gmm.Image
---@param source gmm.Image
---@param from integer[] the source's lattice
---@param to integer[] the tile's
---@param cut boolean whether to clear what lies outside the cell
---@return gmm.Image
function level.seal(tile, source, from, to, cut) end

--- A baked sprite's mean height and colour.
---@param tile gmm.Image
---@return number z
---@return integer red
---@return integer green
---@return integer blue
function level.surface(tile) end

---@param upper gmm.Image
---@param lower gmm.Image
---@param lattice integer[]
---@param fields table those of gmm_border_desc
---@param bands { color: gmm.Color, reach: number }[]
---@return gmm.Image
function level.border(upper, lower, lattice, fields, bands) end

--- Convex polygons round what reaches between two heights, in tiles from the origin.
---@param stamp gmm.Image
---@param above number
---@param below number
---@return number[][][]
function level.outline(stamp, above, below) end

---@param drawing gmm.Image
---@param baked gmm.Image
---@param x integer where the sprite's pivot is in the drawing
---@param y integer
---@return gmm.Image
function level.paint(drawing, baked, x, y) end

--- Where the sprite's pivot is in a drawing, going by their silhouettes.
---@param drawing gmm.Image
---@param baked gmm.Image
---@return integer x
---@return integer y
function level.align(drawing, baked) end

--- Where a walker can get to from the start.
---@param map table the numbers of gmm_path_map; firm, heights and slopes by tile, from 1; and floors and obstacles
---@param start number[] x, y, z
---@param places number[][]
---@return boolean[] reached for each place
---@return integer[] lost the tiles, from 0, whose middles are clear and are not reached
function level.paths(map, start, places) end

return level
