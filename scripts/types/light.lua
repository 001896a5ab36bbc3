---@meta native.light

---@alias gmm.PlacedStamp { sprite: integer, at: gmm.Vec3, ground?: number }
---@alias gmm.LitFigure { at: gmm.Vec3, height: number, stamp?: integer }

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

---@param tiles { left: integer, back: integer, width: integer, depth: integer, levels: integer }
---@param images gmm.Image[]
---@param stamps gmm.PlacedStamp[]
---@param label string
---@return gmm.Image
function light.field(tiles, images, stamps, label) end

---@param width integer
---@param depth integer
---@param heights number[]
---@param slopes number[][]
---@return gmm.Image
function light.relief(width, depth, heights, slopes) end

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
---@param relief gmm.Image or any other step, for level ground
---@return number r, number g, number b what the panes let through
---@return number stop the distance to a solid, or math.huge
function light.trace(volume, from, direction, relief) end

---@param occluders gmm.Image[] the field, the volume and the relief, or the field again for either
---@param lamp { at: gmm.Vec3, radius: number, fixture: number, tinted?: boolean }
---@param panes gmm.PaneData[] outdoors
---@param moving boolean
---@return gmm.Image
function light.lamp_map(occluders, lamp, panes, moving) end

---@param inputs gmm.Image[] the occluders, the G-buffer, the ghosts' or that again, each lamp's map, walkers' stamps
---@param view gmm.View
---@param moment gmm.Moment
---@param room number[] width, depth, ceiling
---@param lamps { at: gmm.Vec3, radius: number, color: gmm.Vec3, beam?: number[], carrier?: integer, diffuse?: true }[]
---@param walkers gmm.LitFigure[]
---@param panes gmm.PaneData[]
---@param tiled boolean
---@return gmm.Image
function light.frame(inputs, view, moment, room, lamps, walkers, panes, tiled) end

return light
