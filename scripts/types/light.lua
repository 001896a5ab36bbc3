---@meta native.light

---@alias gmm.PlacedStamp { sprite: integer, at: gmm.Vec3 }
---@alias gmm.LitFigure { x: number, y: number, height: number, stamp?: integer }

--- In a list, a sprite is an index into the list of images beside it.
---@class gmm.native.light
local light = {}

---@param view gmm.View
---@param images gmm.Image[]
---@param draws { sprite: integer, x: integer, y: integer, z: number, surface: string, cut: string, rim: number }[]
---@param foci { low: gmm.Vec3, high: gmm.Vec3 }[]
---@param ghosts boolean whether to take the pixels that are cut away
---@param label string
---@return gmm.Image
function light.gbuffer(view, images, draws, foci, ghosts, label) end

---@param width integer
---@param depth integer
---@param images gmm.Image[]
---@param stamps gmm.PlacedStamp[]
---@param label string
---@param levels integer of height, a tile
---@return gmm.Image
function light.field(width, depth, images, stamps, label, levels) end

---@param grid { density: integer, origin: integer[], size: integer[] }
---@param glass gmm.Vec3[]
---@param boxes { low: integer[], high: integer[], value: integer }[]
---@param images gmm.Image[]
---@param stamps gmm.PlacedStamp[]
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
---@param lamp { at: gmm.Vec3, radius: number, fixture: number, tinted?: boolean }
---@param panes gmm.PaneData[] outdoors
---@param moving boolean
---@return gmm.Image
function light.lamp_map(field, volume, lamp, panes, moving) end

---@param inputs gmm.Image[] field, volume, G-buffer, the ghosts' or that again, each lamp's map, the walkers' stamps
---@param view gmm.View
---@param moment gmm.Moment
---@param room number[] width, depth, ceiling
---@param lamps { at: gmm.Vec3, radius: number, color: gmm.Vec3, beam?: number[], carrier?: integer, diffuse?: true }[]
---@param walkers gmm.LitFigure[]
---@param panes gmm.PaneData[]
---@return gmm.Image
function light.frame(inputs, view, moment, room, lamps, walkers, panes) end

return light
