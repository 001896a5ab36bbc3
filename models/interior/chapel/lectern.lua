-- A lectern. Its reader stands at +y.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")
local wares = require("models.kit.room.wares")

return iso.model({
  turns = 4,
  params = { height = 0.88 },
  build = function(m, p)
    local stem = { { 0.26, 0 }, { 0.24, 0.07 }, { 0.07, 0.16 }, { 0.11, 0.42 }, { 0.06, 0.55 }, { 0.09, p.height } }
    m:lathe({ profile = stem, sides = 8, material = palette.walnut })
    m:group({ at = { 0, 0, p.height }, rotate = { -22, 0, 0 } }, function()
      m:box({ at = { 0, 0, -0.03 }, size = { 0.58, 0.44, 0.06 }, material = palette.oak })
      wares.open_book(m, { 0, 0, 0.03 })
    end)
    m:box({ at = { 0, -0.22, p.height - 0.38 }, size = { 0.3, 0.02, 0.48 }, material = palette.madder })
    m:box({ at = { 0, -0.22, p.height - 0.42 }, size = { 0.3, 0.03, 0.06 }, material = palette.gilt })
  end,
})
