-- A blanket chest with a domed lid and iron straps.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")

return iso.model({
  turns = 4,
  params = { width = 0.76, depth = 0.46, height = 0.3 },
  build = function(m, p)
    local function section(x, width, proud, material)
      m:group({ at = { x, -0.08, 0 }, material = material }, function()
        m:box({ size = { width, p.depth + 2 * proud, p.height } })
        m:vault({
          at = { 0, 0, p.height },
          length = width,
          radius = p.depth / 2 + proud,
          height = 0.16 + proud,
          sides = 6,
        })
      end)
    end
    section(0, p.width, 0, palette.oak)
    section(-0.24, 0.08, 0.015, "iron")
    section(0.24, 0.08, 0.015, "iron")
    m:box({
      at = { 0, -0.08, p.height - 0.03 },
      size = { p.width + 0.01, p.depth + 0.01, 0.03 },
      material = palette.shadow,
    })
    m:box({ at = { 0, p.depth / 2 - 0.07, p.height - 0.1 }, size = { 0.1, 0.04, 0.12 }, material = palette.gilt })
  end,
})
