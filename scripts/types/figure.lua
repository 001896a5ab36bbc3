---@meta native.figure

---@class gmm.native.figure
local figure = {}

---@param source gmm.Image
---@return gmm.Image
function figure.drop_specks(source) end

--- Makes every pixel opaque or clear.
---@param source gmm.Image
---@return gmm.Image
function figure.harden(source) end

--- The part's outline, with the colours of a picture of its size. A blank picture is an error.
---@param part gmm.Image
---@param paint gmm.Image
---@return gmm.Image
function figure.repaint(part, paint) end

---@param source gmm.Image
---@return gmm.Bytes
function figure.measure(source) end

--- Waits for what `measure` found.
---@param measure gmm.Image
---@return { x: number, y: number } centre of mass
---@return { x: integer, y: integer, width: integer, height: integer } box
function figure.read_measure(measure) end

--- Keeps the islands whose middles are in those columns.
---@param source gmm.Image
---@param from integer
---@param to integer
---@return gmm.Image
function figure.isolate(source, from, to) end

--- A byte for each column, 0 unless it is in the middle half of an island.
---@param source gmm.Image
---@return gmm.Bytes
function figure.columns(source) end

--- Waits for a row of distances for each frame, then a row of each frame's flow from the one before.
---@param frames gmm.Image[]
---@param mirrored? boolean compare silhouettes, and flip the second of each pair
---@return number[][]
function figure.compare(frames, mirrored) end

return figure
