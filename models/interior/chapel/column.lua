-- A column for the nave, and the truss that a pair of them carries.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")

local column = iso.model({
  role = "column",
  ghost = true,
  params = { height = 3.3, radius = 0.17 },
  build = function(m, p)
    m:box({ size = { 0.54, 0.54, 0.3 }, material = palette.footing })
    m:group({ material = palette.dressed }, function()
      local r, neck = p.radius, p.height - 0.4
      m:lathe({ profile = { { r + 0.08, 0.3 }, { r, 0.42 }, { r, neck }, { r + 0.1, neck + 0.28 } } })
      m:ring({ radius = r + 0.01, z = neck })
      m:box({ at = { 0, 0, p.height - 0.12 }, size = { 0.54, 0.54, 0.12 } })
    end)
    -- The mark is narrower than the shaft, which would otherwise be streaked by the shadows of its own voxels.
    m:mark({ from = { -0.125, -0.125, 0 }, to = { 0.125, 0.125, p.height } })
  end,
})

-- It spans x. Lift it to the height of the columns.
local truss = iso.model({
  turns = 4,
  role = "truss",
  ghost = true,
  look = { ground = false, stamp = false },
  params = { span = 4, rise = 0.85 },
  build = function(m, p)
    m:group({ material = palette.walnut }, function()
      m:box({ size = { p.span + 0.4, 0.14, 0.14 } })
      m:box({ size = { 0.12, 0.12, p.rise } })
      m:mirror("x", function()
        m:beam({ from = { p.span / 2, 0, 0.1 }, to = { 0, 0, p.rise - 0.06 }, size = 0.12 })
        m:beam({ from = { 0, 0, 0.14 }, to = { p.span / 5, 0, p.rise * 0.56 }, size = 0.08 })
      end)
    end)
  end,
})

return { column = column, truss = truss }
