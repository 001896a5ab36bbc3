-- The walls of a chapel: limestone courses, with stained glass that throws its colours on the floor.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")
local wall = require("models.kit.room.wall")

local HEIGHT = 4.2
local FRAME = { material = palette.dressed, width = 0.11 }
local GLASS = palette.glass
local BANDS = { GLASS.rose, GLASS.gold, GLASS.green, GLASS.azure, GLASS.violet }

local function masonry(m, length, opening)
  wall.pierce(m, opening, FRAME, function()
    wall.course(m, { from = 0, to = 0.6, proud = 0.04, length = length, material = palette.footing })
    wall.course(m, { from = 0.6, to = 0.7, proud = 0.08, length = length, material = palette.dressed })
    wall.course(m, { from = 0.7, to = HEIGHT - 0.15, length = length, material = palette.limestone })
    wall.course(m, { from = HEIGHT - 0.15, to = HEIGHT, proud = 0.08, length = length, material = palette.footing })
  end)
end

local function lozenge(m, radius, thickness, material)
  local outline = { { -radius, 0 }, { 0, -radius }, { radius, 0 }, { 0, radius } }
  m:extrude({ axis = "y", outline = outline, length = thickness, material = material })
end

local function window(opening)
  return wall.piece("window", function(m)
    masonry(m, 1, opening)
    wall.mark(m, 1, HEIGHT, opening)
    wall.glaze(m, opening)
    -- A pale lozenge straddles each pair of bands.
    for band = 1, #BANDS - 1 do
      local z = opening.sill + (opening.top - opening.sill) * band / #BANDS
      m:group({ at = { 0, wall.MIDDLE - 0.05, z } }, function()
        m:box({ at = { 0, 0, -0.015 }, size = { opening.width, 0.01, 0.03 }, material = "soot" })
        lozenge(m, 0.19, 0.01, "soot")
        lozenge(m, 0.14, 0.02, { from = GLASS.clear.material, color = "#f4e4b0" })
      end)
    end
  end)
end

-- Three tiles wide: leave a gap on each side of it.
local rose = wall.piece("window", function(m)
  local radius, centre, petals = 0.95, 2.85, 8
  local opening = { width = 2 * radius, sill = centre - radius, top = centre + radius, head = "circle" }
  opening.glass = { GLASS.azure }
  masonry(m, 3, opening)
  wall.mark(m, 3, HEIGHT, opening)
  wall.glaze(m, opening)
  local function roundel(at, size, glass)
    m:ring({ at = at, radius = size, thickness = 0.06, height = 0.15, material = palette.dressed })
    m:disc({ at = { at[1], at[2], -0.06 }, radius = size, thickness = 0.12, material = glass.material })
  end
  m:group({ at = { 0, wall.MIDDLE, centre }, rotate = { 90, 0, 0 } }, function()
    roundel({ 0, 0, 0 }, 0.3, GLASS.gold)
    for i = 1, petals do
      roundel(iso.vector.polar(0.66, 360 * i / petals), 0.24, i % 2 == 0 and GLASS.rose or GLASS.violet)
    end
  end)
end)

local door = wall.piece("door", function(m)
  local opening = { width = 0.8, sill = 0, top = 2.2, head = "pointed" }
  masonry(m, 1, opening)
  wall.mark(m, 1, HEIGHT)
  wall.plug(m, opening, { depth = 0.08, material = palette.door })
  m:group({ at = { 0, wall.MIDDLE, 0 }, material = "iron" }, function()
    m:box({ size = { 0.04, 0.1, opening.top } })
    m:box({ at = { 0, 0, 0.35 }, size = { opening.width, 0.11, 0.06 } })
    m:box({ at = { 0, 0, 1.35 }, size = { opening.width, 0.11, 0.06 } })
    m:mirror("x", function()
      m:box({ at = { 0.12, 0, 0.78 }, size = { 0.08, 0.16, 0.1 }, material = palette.gilt })
    end)
  end)
end)

local pier = wall.piece("wall", function(m)
  masonry(m, 1)
  wall.mark(m, 1, HEIGHT)
  m:group({ at = { 0, wall.INSIDE - 0.11, 0 }, material = palette.dressed }, function()
    m:box({ size = { 0.5, 0.36, 0.7 }, material = palette.footing })
    m:cylinder({ at = { 0, 0, 0.7 }, radius = 0.16, height = HEIGHT - 1.2 })
    m:cylinder({ at = { 0, 0, HEIGHT - 0.55 }, radius = 0.14, top = 0.22, height = 0.25 })
    m:box({ at = { 0, 0, HEIGHT - 0.3 }, size = { 0.5, 0.36, 0.15 } })
  end)
end)

return {
  chapel_wall = wall.piece("wall", function(m)
    masonry(m, 1)
    wall.mark(m, 1, HEIGHT)
  end),
  chapel_lancet = window({ width = 0.625, sill = 1.25, top = 3.5, head = "pointed", glass = BANDS }),
  chapel_great = window({ width = 0.75, sill = 1, top = 3.8, head = "pointed", glass = BANDS }),
  chapel_rose = rose,
  chapel_door = door,
  chapel_pier = pier,
}
