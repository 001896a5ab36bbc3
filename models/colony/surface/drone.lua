-- It looks the same from every side, so one turn is enough. Its searchlight goes where it goes.
local iso = require("gmm.iso")
local paint = require("models.colony.kit.paint")

return iso.model({
  actions = { walk = { frames = 4, fps = 5 }, idle = { frames = 4, fps = 5 } },
  roundness = 2,
  build = function(m, p)
    m:group({ at = { 0, 0, 1.7 + 0.03 * iso.vector.sincos(360 * p.phase) } }, function()
      m:sphere({ radius = 0.2, height = 0.26, material = paint.shell })
      m:ring({ radius = 0.2, material = paint.cyan })
      m:around(4, function()
        m:tube({ from = { 0.15, 0, 0 }, to = { 0.3, 0, 0.05 }, radius = 0.03, material = paint.navy })
        m:ring({ at = { 0.42, 0, 0.05 }, radius = 0.13, height = 0.07, material = paint.orange })
        m:box({ at = { 0.42, 0, 0.05 }, size = { 0.24, 0.04, 0.02 }, rotate = 180 * p.phase, material = paint.steel })
      end)
    end)
    m:light({ kind = "searchlight", at = { 0, 0, 1.5 } })
  end,
})
