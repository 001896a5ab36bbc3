local ground = require("models.kit.ground")
local iso = require("gmm.iso")

local BOARDS = { from = "deck", color = "#b98f5c", pattern = { from = "deck", size = { 0, 0.25 } } }

-- A rowing boat's gunwale, from the bow round one side to the stern.
local GUNWALE = { { 0, 0.95 }, { 0.26, 0.55 }, { 0.38, 0 }, { 0.34, -0.45 }, { 0.24, -0.75 }, { 0, -0.75 } }

return {
  jetty = iso.model({
    footprint = { 1, 3 },
    look = { ground = false },
    build = function(m)
      m:box({ at = { 0, 0, 0.03 }, size = { 0.875, 3, 0.09 }, material = BOARDS })
      m:floor({ from = { -0.5, -1.5, 0.12 }, to = { 0.5, 1.5, 0.12 } })
      m:mirror("x", function()
        for y = -0.9, 1.4, 1.125 do
          local foot = { 0.44, y, ground.WATER_LEVEL }
          m:cylinder({ at = foot, radius = 0.08, height = 0.5, material = "wood_dark", ends = "#dcbb84" })
        end
      end)
    end,
  }),

  boat = iso.model({
    footprint = { 1, 2 },
    look = { ground = false },
    params = { paint = "#c85a48" },
    build = function(m, p)
      local level = ground.WATER_LEVEL + 0.01
      m:mirror("x", function()
        local floor = {}
        for i, it in ipairs(GUNWALE) do
          floor[i] = { it[1] * 0.8, it[2] * 0.85, level }
          if i > 1 then
            local from, to = { GUNWALE[i - 1][1], GUNWALE[i - 1][2], 0.1 }, { it[1], it[2], 0.1 }
            m:polygon({ points = { floor[i - 1], floor[i], to, from }, material = p.paint })
            m:beam({ from = from, to = to, size = 0.06, material = "#f6efdc" })
          end
        end
        m:polygon({ points = floor, material = "deck" })
      end)
      for y = -0.4, 0.3, 0.6 do
        m:box({ at = { 0, y, 0 }, size = { 0.62, 0.18, 0.05 }, material = "wood_light" })
      end
    end,
  }),
}
