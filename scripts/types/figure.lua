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

--- Paints the backdrop over lines that run from edge to edge of a picture that is not yet keyed.
---@param source gmm.Image
---@return gmm.Image
function figure.unrule(source) end

--- The part's outline, with the colours of a picture of its size. A blank picture is an error.
---@param part gmm.Image
---@param paint gmm.Image
---@return gmm.Image
function figure.repaint(part, paint) end

---@param source gmm.Image
---@return gmm.Bytes
function figure.measure(source) end

--- Waits for what `measure` found.
---@param measure gmm.Bytes
---@return { x: number, y: number } centre of mass
---@return { x: integer, y: integer, width: integer, height: integer } box
function figure.read_measure(measure) end

--- Waits for the separate shapes of a keyed picture.
---@param picture gmm.Image
---@param seeds gmm.PoseBox[] shapes that touch are parted, one for each of these
---@param ruled? boolean leave out thin lines that run from edge to edge
---@return gmm.Island[]
---@return gmm.Image labels for `cut`
function figure.islands(picture, seeds, ruled) end

--- Those islands alone, in that box of the picture.
---@param picture gmm.Image
---@param labels gmm.Image
---@param islands integer[]
---@param box gmm.PoseBox
---@return gmm.Image
function figure.cut(picture, labels, islands, box) end

--- Waits for the sums of alpha, in pixels.
---@param source gmm.Image
---@return number[] columns
---@return number[] rows
function figure.profile(source) end

--- Lays a pose where most of it agrees with the model.
---@param model gmm.Image
---@param pose gmm.Image
---@return gmm.Bytes
function figure.match(model, pose) end

--- Waits for where `match` put the pose's corner.
---@param match gmm.Bytes
---@return { x: integer, y: integer }
function figure.read_match(match) end

--- Waits for a row of distances for each frame, then a row of each frame's flow from the one before.
---@param frames gmm.Image[]
---@param mirrored? boolean compare silhouettes, and flip the second of each pair
---@return number[][]
function figure.compare(frames, mirrored) end

return figure
