-- A landscape in a gilt frame, painted in flat shapes.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")

return iso.model({
  turns = 4,
  role = "hanging",
  look = { ground = false },
  params = { height = 1.2 },
  build = function(m, p)
    local function paint(layer, color, outline)
      m:extrude({ axis = "y", outline = outline, length = 0.04 + layer / 500, material = color })
    end
    m:group({ at = { 0, 0, p.height } }, function()
      m:box({ at = { 0, 0, -0.06 }, size = { 0.75, 0.04, 0.54 }, material = palette.gilt })
      paint(1, "#94c4dc", { { -0.3, 0 }, { 0.3, 0 }, { 0.3, 0.42 }, { -0.3, 0.42 } })
      paint(2, "#fff0b0", { { 0.12, 0.28 }, { 0.22, 0.28 }, { 0.22, 0.37 }, { 0.12, 0.37 } })
      paint(3, "#5a7a9c", { { -0.3, 0 }, { 0.2, 0 }, { -0.12, 0.33 }, { -0.3, 0.18 } })
      paint(4, "#68a04c", { { -0.3, 0 }, { 0.3, 0 }, { 0.3, 0.19 }, { 0.1, 0.17 }, { -0.3, 0.08 } })
    end)
  end,
})
