-- A stone chimney breast, and the fire to place on the same tiles. They are apart so that only the fire has frames.
local iso = require("gmm.iso")
local joinery = require("models.kit.room.joinery")
local palette = require("models.kit.room.palette")
local wares = require("models.kit.room.wares")

local STONE =
  { from = "stone", color = "#a89c8c", pattern = { from = "fieldstone", size = { 0.3, 0.18 }, joint = 0.2 } }
local TONGUES = { { x = -0.22, height = 0.3 }, { x = 0, height = 0.48 }, { x = 0.2, height = 0.35 } }
local BACK, FRONT = joinery.BACK - 0.04, 0.16

local function blaze(m, phase)
  m:box({ size = { 0.7, 0.26, 0.04 }, material = "ember" })
  m:tube({
    from = { -0.34, 0.16, 0.06 },
    to = { 0.3, 0.1, 0.09 },
    radius = 0.06,
    material = "bark",
    ends = "wood_light",
  })
  for i, tongue in ipairs(TONGUES) do
    local sway, stretch = iso.vector.sincos(360 * phase + 140 * i)
    local height = tongue.height * (1 + 0.2 * stretch)
    local profile = { { 0.08, 0 }, { 0.125, height * 0.3 }, { 0.06, height * 0.65 }, { 0, height } }
    m:group({ at = { tongue.x, 0, 0.06 }, rotate = { 0, 9 * sway, 0 } }, function()
      m:lathe({ profile = profile, sides = 6, material = { from = "flame", color = "#ff7a28" } })
      m:lathe({ at = { 0.03, 0.09, 0 }, profile = profile, sides = 6, scale = 0.6, material = "glow" })
    end)
  end
end

local fire = iso.model({
  turns = 4,
  frames = 6,
  fps = 10,
  footprint = { 2, 1 },
  role = "hearth",
  look = { outline = false, stamp = false },
  build = function(m, p)
    m:group({ at = { 0, FRONT - 0.04, 0.07 } }, function()
      blaze(m, p.phase)
    end)
    m:light({ kind = "hearth", at = { 0, 0.85, 0.6 } })
  end,
})

local fireplace = iso.model({
  turns = 4,
  footprint = { 2, 1 },
  role = "hearth",
  params = { mantel = 1.1, ceiling = 2.2 },
  build = function(m, p)
    m:box({ from = { -0.92, BACK, 0 }, to = { 0.92, 0.48, 0.07 }, material = palette.footing })
    m:subtract(function()
      m:box({ from = { -0.82, BACK, 0.07 }, to = { 0.82, FRONT, p.mantel }, material = STONE })
    end, function()
      local mouth = { { -0.5, 0 }, { 0.5, 0 }, { 0.5, 0.66 }, { 0.3, 0.84 }, { -0.3, 0.84 }, { -0.5, 0.66 } }
      m:extrude({ at = { 0, 0.2, 0 }, axis = "y", outline = mouth, length = 0.8, material = "soot" })
    end)
    m:box({ from = { -0.58, BACK, p.mantel }, to = { 0.58, FRONT - 0.2, p.ceiling }, material = STONE, solid = true })
    m:box({
      from = { -0.9, BACK, p.mantel - 0.1 },
      to = { 0.9, FRONT + 0.09, p.mantel + 0.02 },
      material = palette.walnut,
    })

    m:group({ at = { 0, FRONT - 0.04, p.mantel + 0.02 } }, function()
      wares.jug(m, { -0.66, 0, 0 }, palette.indigo)
      wares.plate(m, { -0.16, -0.08, 0 }, true)
      wares.plate(m, { 0.16, -0.08, 0 }, true)
      wares.jar(m, { 0.68, 0, 0 }, "copper")
    end)
  end,
})

return { fireplace = fireplace, fire = fire }
