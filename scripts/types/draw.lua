---@meta native.draw

--- An image with a matrix, or with a mesh.
---@class gmm.DrawItem
---@field image gmm.Image
---@field matrix? gmm.Matrix from the image's pixels to the canvas's
---@field vertices? number[] x and y of each vertex, on the canvas
---@field uvs? number[] where each lies in the image, from 0 to 1
---@field triangles? integer[] three vertices each, counted from 0
---@field opacity? number

---@class gmm.native.draw
local draw = {}

--- Draws the first layer of each item over the canvas, in order.
---@param canvas gmm.Image
---@param items gmm.DrawItem[]
---@return gmm.Image
function draw.draw(canvas, items) end

--- Changes the colours of the first layer.
---@param image gmm.Image
---@param change gmm.Recolor with its defaults
---@return gmm.Image
function draw.recolor(image, change) end

--- The convex hull of the pixels with at least this alpha, as x and y of each corner.
---@param image gmm.Image
---@param alpha integer
---@return integer[]
function draw.hull(image, alpha) end

return draw
