-- A flight that climbs toward -y, its head as seen from the storey above, and a rail to go round the well.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")

local flight = iso.model({
  turns = 4,
  footprint = { 1, 3 },
  params = { height = 2.2, steps = 11 },
  build = function(m, p)
    m:stairs({ size = { 0.72, 2.75, p.height }, steps = p.steps, material = palette.door, tread = palette.pine })
    m:mirror("x", function()
      m:beam({
        from = { 0.36, 1.3, 0.12 },
        to = { 0.36, -1.3, p.height - 0.06 },
        size = { 0.06, 0.2 },
        material = palette.walnut,
      })
      m:box({ at = { 0.36, 1.36, 0 }, size = { 0.1, 0.1, 0.62 }, material = palette.walnut })
      m:sphere({ at = { 0.36, 1.36, 0.66 }, radius = 0.07, material = palette.oak_light })
    end)
  end,
})

local head = iso.model({
  turns = 4,
  footprint = { 1, 2 },
  look = { ground = false, stamp = false },
  build = function(m)
    m:stairs({
      at = { 0, 0, -0.9 },
      size = { 1, 2, 0.84 },
      steps = 6,
      material = palette.walnut,
      tread = palette.pine,
    })
    m:mirror("x", function()
      m:box({ from = { 0.48, -1, -0.9 }, to = { 0.5, 1, -0.15 }, material = palette.shadow })
    end)
    m:box({ from = { -0.5, 0.98, -0.9 }, to = { 0.5, 1, -0.15 }, material = palette.shadow })
  end,
})

-- It lies along the +y side of its tile, as a wall does.
local banister = iso.model({
  turns = 4,
  role = "partition",
  build = function(m)
    m:group({ at = { 0, 0.46, 0 }, material = palette.walnut }, function()
      m:box({ size = { 1, 0.08, 0.06 } })
      m:box({ at = { 0, 0, 0.55 }, size = { 1, 0.08, 0.06 }, material = palette.oak })
      for x = -0.375, 0.4, 0.25 do
        m:box({ at = { x, 0, 0 }, size = { 0.06, 0.06, 0.55 }, material = palette.linen })
      end
    end)
  end,
})

return { stairs = flight, stairs_head = head, banister = banister }
