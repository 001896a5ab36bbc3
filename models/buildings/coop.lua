local building = require("models.kit.building")
local facade = require("models.kit.facade")
local iso = require("gmm.iso")

local SIZE, NEST = { 1.375, 1.25, 0.9 }, { 0.375, 0.875, 0.36 }

return iso.model({
  footprint = { 2, 2 },
  ghost = true,
  params = { paint = "#e8c468", legs = 0.45 },
  build = function(m, p)
    local boards, roof = { from = "siding", color = p.paint }, building.TILES
    m:group({ at = { -0.1875, -0.3125, p.legs } }, function()
      m:box({ size = SIZE, material = boards, solid = true })
      m:mirror("xy", function()
        m:box({ at = { 0.635, 0.573, -p.legs }, size = { 0.125, 0.125, p.legs + SIZE[3] }, material = facade.TRIM })
      end)
      building.roof(m, {
        size = SIZE,
        ridge = "y",
        height = 0.65,
        overhang = 0.16,
        material = roof,
        gable = boards,
        trim = facade.TRIM,
      })
      m:box({ at = { 0.875, 0, 0.05 }, size = NEST, material = boards })
      m:roof({
        kind = "shed",
        at = { 0.875, 0, 0.41 },
        size = { NEST[2], NEST[1] },
        height = 0.16,
        overhang = 0.06,
        thickness = 0.05,
        rotate = -90,
        material = roof,
        gable = boards,
      })
      building.side(m, SIZE, "+y", function()
        facade.arch(m, 0, 0, { 10, 14, 5 }, facade.TRIM)
        facade.arch(m, 0, 0, { 8, 13, 4 }, "soot", 2)
        facade.roundel(m, 0, 1, 0.13, facade.TIMBER)
        m:beam({
          from = { 0, 0, 0 },
          to = { 0, 0.7, -p.legs },
          size = { 0.44, 0.05 },
          material = { from = "siding", color = "#c79a5e" },
        })
      end)
    end)
    m:dome({ at = { 0.55, 0.6, 0 }, radius = 0.28, height = 0.12, material = "hay" })
    m:sphere({ at = { 0.55, 0.6, 0.16 }, radius = 0.08, material = "#fff8e8" })
  end,
})
