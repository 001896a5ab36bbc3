-- A swallow-tailed banner with a golden sun, to hang on a wall.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")

return iso.model({
  turns = 4,
  role = "hanging",
  look = { ground = false },
  params = { color = "#9c3038", top = 3.3, drop = 1.7 },
  build = function(m, p)
    local function cloth(inset, thickness, material)
      local x, hem = 0.33 - inset, -p.drop + 2 * inset
      local outline = { { -x, 0 }, { x, 0 }, { x, hem }, { 0, hem + 0.26 - inset / 2 }, { -x, hem } }
      m:extrude({ axis = "y", outline = outline, length = thickness, material = material })
    end
    m:group({ at = { 0, 0, p.top }, material = palette.mustard }, function()
      m:box({ size = { 0.84, 0.07, 0.06 }, material = palette.walnut })
      cloth(0, 0.02, palette.mustard)
      cloth(0.045, 0.025, p.color)
      m:group({ at = { 0, 0, -0.4 * p.drop }, rotate = { 90, 0, 0 } }, function()
        local rays = {}
        for i = 1, 16 do
          rays[i] =
            { table.unpack(iso.vector.polar(i % 2 == 1 and 0.12 or i % 4 == 0 and 0.27 or 0.2, 22.5 * i), 1, 2) }
        end
        m:extrude({ at = { 0, 0, -0.015 }, outline = rays, length = 0.03 })
      end)
    end)
  end,
})
