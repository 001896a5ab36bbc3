local building = require("models.kit.building")
local facade = require("models.kit.facade")
local iso = require("gmm.iso")

local SIZE = { 2.25, 1.75, 1.6 }

return iso.model({
  footprint = { 3, 2 },
  ghost = true,
  params = { roof = "#5f8a62", door = "#8a5a36" },
  build = function(m, p)
    local boards, roof = { from = "siding", color = "#cfa068" }, { from = "shingle", color = p.roof }
    m:group({ at = { -0.25, 0, 0 } }, function()
      building.walls(m, { size = SIZE, material = boards, posts = facade.TIMBER, plinth = 0.14 })
      building.roof(m, { size = SIZE, ridge = "y", height = 0.95, overhang = 0.2, material = roof, gable = boards })
      building.side(m, SIZE, "+y", function()
        facade.door(m, { x = 0.25, color = p.door, size = { 12, 26, 1 }, frame = facade.TRIM, plain = true })
        facade.oculus(m, 0, 1.85)
        facade.panel(m, -0.66, 0.5, { 1, 18 }, "beam_dark") -- a spade on its nail
        facade.arch(m, -0.66, 0.3, { 5, 7, 1 }, "steel_light", 2)
      end)
    end)
    -- Firewood, stacked under the eave.
    for row = 0, 2 do
      for i = 0, 5 - row do
        local y, z = (i + row / 2) * 0.26 - 0.65, 0.13 + row * 0.22
        local far = 1.4 + m.random:spread(0.05)
        m:tube({
          from = { 0.9, y, z },
          to = { far, y, z },
          radius = 0.125,
          sides = 6,
          material = "bark",
          ends = "#e6c48a",
        })
      end
    end
  end,
})
