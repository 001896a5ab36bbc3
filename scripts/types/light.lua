---@meta native.light

--- Lists are flat. In them, a sprite is an index into the list of images beside them.
---@class gmm.native.light
local light = {}

---@param view gmm.View
---@param images gmm.Image[]
---@param draws number[] sprite, x, y, z, surface, cut, rim
---@param foci number[] x0, y0, z0, x1, y1, z1
---@param ghosts boolean whether to take the pixels that are cut away
---@param label string
---@return gmm.Image
function light.gbuffer(view, images, draws, foci, ghosts, label) end

---@param width integer
---@param depth integer
---@param images gmm.Image[]
---@param stamps number[] sprite, x, y, z
---@param label string
---@return gmm.Image
function light.field(width, depth, images, stamps, label) end

---@param grid { density: integer, origin: integer[], size: integer[] }
---@param glass number[] r, g, b
---@param boxes integer[] x0, y0, z0, x1, y1, z1, value
---@param images gmm.Image[]
---@param stamps number[] sprite, x, y, z
---@param label string
---@return gmm.Image
function light.volume(grid, glass, boxes, images, stamps, label) end

---@param volume gmm.Image
---@param from number[]
---@param direction number[]
---@return number r, number g, number b what the panes let through
---@return number stop the distance to a solid, or math.huge
function light.trace(volume, from, direction) end

---@param field gmm.Image
---@param volume gmm.Image outdoors, the field again
---@param lamps number[] x, y, z, radius
---@return gmm.Image
function light.lamp_maps(field, volume, lamps) end

---@param inputs gmm.Image[] field, volume, lamp maps, G-buffer and perhaps the ghosts' G-buffer
---@param view gmm.View
---@param moment gmm.Moment
---@param room number[] width, depth, ceiling
---@param lamps number[] x, y, z, radius, r, g, b
---@param walkers number[] x, y, height
---@return gmm.Image
function light.frame(inputs, view, moment, room, lamps, walkers) end

return light
