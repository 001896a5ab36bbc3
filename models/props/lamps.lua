local iso = require("gmm.iso")

local IRON = { from = "iron", color = "#4a5260" }

--- A glazed lamp under a pointed cap, standing on `at`.
local function lamp(m, at, size, kind)
  m:group({ at = at, scale = size, material = IRON }, function()
    m:box({ size = { 0.22, 0.22, 0.05 } })
    m:cylinder({
      at = { 0, 0, 0.05 },
      radius = 0.13,
      top = 0.18,
      height = 0.3,
      sides = 4,
      material = { from = "glow", color = "#ffc860" },
    })
    m:box({ at = { 0.09, 0.09, 0.1 }, size = { 0.07, 0.07, 0.13 }, material = { from = "glow", color = "#fff6d0" } })
    m:roof({ at = { 0, 0, 0.34 }, kind = "pyramid", size = 0.25, height = 0.14, overhang = 0.02, thickness = 0.04 })
    m:sphere({ at = { 0, 0, 0.54 }, radius = 0.045, material = "brass" })
    m:light({ kind = kind, at = { 0, 0, 0.2 } })
  end)
end

return {
  lamp_post = iso.model({
    params = { height = 1.5 },
    build = function(m, p)
      m:box({ size = { 0.3, 0.3, 0.12 }, material = "rock_light" })
      m:lathe({ profile = { { 0.12, 0.12 }, { 0.1, 0.34 }, { 0.05, 0.44 }, { 0.05, p.height } }, material = IRON })
      m:ring({ z = p.height - 0.2, radius = 0.07, material = "brass" })
      lamp(m, { 0, 0, p.height }, 1.1, "lamp_post")
    end,
  }),
  lantern = iso.model({
    build = function(m)
      m:cylinder({ radius = 0.21, top = 0.19, height = 0.2, material = "bark_light", ends = "#dcb67c" })
      lamp(m, { 0, 0, 0.2 }, 0.85, "lantern")
    end,
  }),
}
