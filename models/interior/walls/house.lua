-- The walls of a house: limewash over a painted wainscot downstairs, and painted boards in the loft.
local palette = require("models.kit.room.palette")
local wall = require("models.kit.room.wall")

local HEIGHT, DADO = 2.2, 0.7
local FRAME = { material = palette.oak, width = 0.085 }
local CLEAR = { palette.glass.clear }

local function panelled(m)
  wall.course(m, { from = 0, to = 0.12, proud = 0.04, material = palette.walnut })
  wall.course(m, { from = 0.12, to = DADO - 0.06, proud = 0.02, material = palette.wainscot })
  wall.course(m, { from = DADO - 0.06, to = DADO, proud = 0.04, material = palette.oak })
  wall.course(m, { from = DADO, to = HEIGHT - 0.12, material = palette.limewash })
  wall.course(m, { from = HEIGHT - 0.12, to = HEIGHT, proud = 0.04, material = palette.walnut })
end

local function boarded(m)
  wall.course(m, { from = 0, to = 0.12, proud = 0.04, material = palette.walnut })
  wall.course(m, { from = 0.12, to = 0.42, proud = 0.02, material = { from = palette.boards, color = "#a87448" } })
  wall.course(m, { from = 0.42, to = 0.48, proud = 0.04, material = palette.oak })
  wall.course(m, { from = 0.48, to = HEIGHT - 0.12, material = palette.boards })
  wall.course(m, { from = HEIGHT - 0.12, to = HEIGHT, proud = 0.04, material = palette.walnut })
end

local function studded(m)
  wall.course(m, { from = 0, to = 0.12, proud = 0.04, material = palette.walnut })
  wall.course(m, { from = 0.12, to = HEIGHT - 0.12, material = palette.limewash })
  wall.course(m, { from = HEIGHT - 0.12, to = HEIGHT, proud = 0.04, material = palette.walnut })
  m:mirror("x", function()
    m:box({ at = { 0.46, wall.MIDDLE, 0 }, size = { 0.08, 0.19, HEIGHT - 0.12 }, material = palette.walnut })
  end)
end

local function shell(m, finish, opening)
  wall.pierce(m, opening, FRAME, finish)
  wall.mark(m, 1, HEIGHT, opening)
end

local function plain(role, finish, opening)
  return wall.piece(role, function(m)
    shell(m, finish, opening)
  end)
end

-- Glazing bars are drawn but not marked: they would rule lines across the patch of sun.
local function window(finish, rows, opening)
  return wall.piece("window", function(m)
    local height = opening.top - opening.sill
    shell(m, finish, opening)
    wall.glaze(m, opening)
    m:group({ at = { 0, wall.MIDDLE, opening.sill }, material = palette.linen }, function()
      m:box({ size = { 0.04, 0.13, height } })
      for row = 1, rows - 1 do
        m:box({ at = { 0, 0, height * row / rows - 0.015 }, size = { opening.width, 0.13, 0.03 } })
      end
      if opening.head ~= "circle" then
        m:box({ at = { 0, -0.05, -0.06 }, size = { opening.width + 0.24, 0.28, 0.06 }, material = palette.oak_light })
      end
    end)
  end)
end

local door = wall.piece("door", function(m)
  local opening = { width = 0.75, sill = 0, top = 1.65, head = "round" }
  wall.pierce(m, opening, FRAME, panelled)
  wall.mark(m, 1, HEIGHT)
  wall.plug(m, opening, { depth = 0.08, material = palette.door })
  for _, z in ipairs({ 0.3, 1.15 }) do
    m:box({ at = { -0.125, wall.MIDDLE, z }, size = { 0.5, 0.11, 0.06 }, material = "iron" })
  end
  m:box({ at = { 0.25, wall.MIDDLE, 0.7 }, size = { 0.08, 0.2, 0.07 }, material = palette.gilt })
end)

local knee_wall = wall.piece("partition", function(m)
  wall.course(m, { from = 0, to = 0.12, proud = 0.04, material = palette.walnut })
  wall.course(m, { from = 0.12, to = DADO - 0.06, material = palette.wainscot })
  wall.course(m, { from = DADO - 0.06, to = DADO, proud = 0.04, material = palette.oak })
  wall.mark(m, 1, DADO)
end)

return {
  wall = plain("wall", panelled),
  window = window(panelled, 3, { width = 0.75, sill = 0.875, top = 1.875, glass = CLEAR }),
  window_tall = window(panelled, 4, { width = 0.75, sill = 0.375, top = 1.94, glass = CLEAR }),
  window_arch = window(panelled, 3, { width = 0.75, sill = 0.875, top = 1.97, head = "round", glass = CLEAR }),
  door = door,
  partition = plain("partition", studded),
  partition_door = plain("door", studded, { width = 0.75, sill = 0, top = 1.6 }),
  knee_wall = knee_wall,
  loft_wall = plain("wall", boarded),
  loft_window = window(boarded, 3, { width = 0.75, sill = 0.625, top = 1.85, head = "round", glass = CLEAR }),
  loft_porthole = window(boarded, 2, { width = 0.75, sill = 1.1, top = 1.85, head = "circle", glass = CLEAR }),
}
