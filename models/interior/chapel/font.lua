-- An eight-sided font, with a towel over its rim.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")

return iso.model({
  turns = 4,
  params = { radius = 0.4, height = 0.8 },
  build = function(m, p)
    m:group({ rotate = 22.5, material = palette.dressed }, function()
      local bowl = { { 0.26, 0.1 }, { 0.14, 0.2 }, { 0.14, 0.42 }, { p.radius, 0.58 }, { p.radius, p.height } }
      table.insert(bowl, { p.radius - 0.08, p.height })
      table.insert(bowl, { p.radius - 0.1, p.height - 0.06 })
      m:cylinder({ radius = p.radius, height = 0.1, sides = 8, smooth = false, material = palette.footing })
      m:lathe({ profile = bowl, sides = 8, smooth = false, ends = "water_light" })
    end)
    m:box({ at = { 0, p.radius - 0.06, p.height - 0.26 }, size = { 0.17, 0.12, 0.27 }, material = palette.indigo })
  end,
})
