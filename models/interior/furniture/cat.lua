-- A grey cat, curled up asleep.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")

return iso.model({
  params = { fur = "#b4b8c8" },
  build = function(m, p)
    local tabby = { color = p.fur, pattern = { kind = "ridges", upright = true, size = { 0, 0.13 }, joint = 0.22 } }
    m:dome({ radius = 0.21, height = 0.21, scale = { 1.15, 1, 1 }, material = tabby })
    local tail = { { 0.18, -0.12, 0.04 }, { 0.3, 0.04, 0.04 }, { 0.24, 0.2, 0.04 }, { 0.12, 0.28, 0.04 } }
    m:tube({ path = tail, radius = 0.045, material = p.fur, ends = palette.linen })
    m:group({ at = { -0.1, 0.2, 0.12 }, rotate = -35, material = p.fur }, function()
      m:sphere({ radius = 0.125, height = 0.2 })
      m:box({ at = { 0, 0.1, -0.07 }, size = { 0.09, 0.05, 0.06 }, material = palette.linen })
      m:mirror("x", function()
        m:cone({ at = { 0.075, 0, 0.05 }, radius = 0.05, height = 0.13 })
        m:box({ at = { 0.06, 0.105, 0.01 }, size = { 0.05, 0.02, 0.025 }, material = palette.shadow })
      end)
    end)
  end,
})
