-- Floor tiles. Their tops are at 0, and every pattern repeats each tile, so that no seam shows.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")

local LOOK = { outline = false, antialias = false, stamp = false, ground = false, rays = 16 }
local BOARDS = 4

local function slab(m, top, edge)
  m:box({ at = { 0, 0, -0.15 }, size = { 1, 1, 0.15 }, material = edge, faces = { top = top } })
end

-- A square let into the surface. Higher layers cover lower ones.
local function inlay(m, layer, options)
  m:box({
    at = { options.x or 0, options.y or 0, 0 },
    size = { options.width, options.depth or options.width, layer / 2000 },
    rotate = options.rotate,
    material = options.material,
  })
end

local function paved(top)
  return iso.model({
    look = LOOK,
    build = function(m)
      slab(m, top, palette.footing)
    end,
  })
end

local wood = iso.model({
  variants = 4,
  look = LOOK,
  build = function(m, p)
    local boards = { kind = "cells", size = { 0, 1 / BOARDS }, joint = 0.17, variation = 0.05 }
    local grain = { from = boards, grain = 0.016, grain_size = { 0.5, 1 / 12 } }
    slab(m, { color = "#c4925a", pattern = grain, seed = 3 }, palette.walnut)
    -- Each variant ends another board, so that the joints fall unevenly over a room.
    local x, y = m.random:int(-8, 8) * palette.ALONG, (p.variant - 0.5) / BOARDS - 0.5
    inlay(m, 1, { x = x, y = y, width = palette.ALONG, depth = 1 / BOARDS, material = "#a2764a" })
  end,
})

local tile = iso.model({
  look = LOOK,
  build = function(m)
    local squares = { kind = "cells", size = 0.5, joint = 0.14, variation = 0.04 }
    slab(m, { color = "#c47650", pattern = squares, specular = 0.15 }, palette.walnut)
    inlay(m, 1, { width = 0.18, rotate = 45, material = "#e8d6b0" })
  end,
})

local stone = iso.model({
  variants = 3,
  look = LOOK,
  build = function(m)
    local flags = { kind = "cells", size = { 1, 0.5 }, stagger = 0.5, joint = 0.16, variation = 0.025, grain = 0.016 }
    slab(m, { color = "#ccb690", pattern = { from = flags, grain_size = 0.2 } }, palette.footing)
  end,
})

local mosaic = iso.model({
  look = LOOK,
  build = function(m)
    local function tesserae(color)
      return { color = color, pattern = { kind = "cells", size = 1 / 12, variation = 0.05 }, specular = 0.25 }
    end
    slab(m, tesserae("#c8b078"), palette.footing)
    inlay(m, 1, { width = 0.84, material = tesserae("#3f5c90") })
    inlay(m, 2, { width = 0.42, material = tesserae("#7fa0bc") })
    inlay(m, 3, { width = 0.42, rotate = 45, material = tesserae("#7fa0bc") })
    inlay(m, 4, { width = 0.17, material = tesserae("#e8bc58") })
  end,
})

local VEINS = { grain = 0.02, grain_size = { 0.3, 0.12 } }

return {
  floor_wood = wood,
  floor_stone = stone,
  floor_tile = tile,
  floor_marble_light = paved({ color = "#f0e2c4", pattern = VEINS, specular = 0.3 }),
  floor_marble_dark = paved({ color = "#b08c74", pattern = VEINS, specular = 0.3 }),
  floor_mosaic = mosaic,
}
