-- A standing branch of candles.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")
local wares = require("models.kit.room.wares")

return iso.model({
  turns = 4,
  role = "lamp",
  params = { height = 1.25, branches = 2 },
  build = function(m, p)
    m:group({ material = palette.gilt }, function()
      local stem = { { 0.2, 0 }, { 0.04, 0.12 }, { 0.03, 0.5 }, { 0.07, 0.56 }, { 0.03, 0.62 }, { 0.03, p.height } }
      m:lathe({ profile = stem, sides = 8 })
      wares.candle(m, { 0, 0, p.height }, 0.18)
      m:mirror("x", function()
        for i = 1, p.branches do
          local x, z = 0.19 * i, p.height - 0.08 * i
          local arm = { { 0, 0, z - 0.1 - 0.08 * i }, { x * 0.8, 0, z - 0.12 }, { x, 0, z } }
          m:tube({ path = arm, radius = 0.025, sides = 4 })
          wares.candle(m, { x, 0, z }, 0.18)
        end
      end)
    end)
    m:light({ kind = "candle", at = { 0, 0, p.height + 0.3 }, radius = 5.5, intensity = 1.2 })
  end,
})
