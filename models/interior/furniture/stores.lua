-- What a larder holds.
local iso = require("gmm.iso")
local joinery = require("models.kit.room.joinery")
local palette = require("models.kit.room.palette")
local wares = require("models.kit.room.wares")

local STAVES = { from = palette.door, color = "#a06a3a" }

local function coopered(m, profile, hoops)
  m:lathe({ profile = profile, material = STAVES, ends = palette.oak_light })
  for _, hoop in ipairs(hoops) do
    m:ring({ radius = hoop[1], z = hoop[2], material = "iron" })
  end
end

local cask = iso.model({
  build = function(m)
    coopered(m, { { 0.24, 0 }, { 0.3, 0.24 }, { 0.3, 0.46 }, { 0.24, 0.7 } }, { { 0.275, 0.15 }, { 0.275, 0.55 } })
    m:ring({ radius = 0.23, z = 0.7, material = palette.oak })
    m:point("top", { 0, 0, 0.7 })
  end,
})

local churn = iso.model({
  build = function(m)
    coopered(m, { { 0.2, 0 }, { 0.13, 0.58 } }, { { 0.185, 0.1 }, { 0.14, 0.47 } })
    m:cylinder({ radius = 0.03, height = 0.98, material = palette.pine })
  end,
})

local crate = iso.model({
  params = { size = 0.6, height = 0.46 },
  build = function(m, p)
    local slats = { from = palette.pine, pattern = { kind = "cells", size = { 0, 5 * palette.UP }, joint = 0.3 } }
    m:box({ size = { p.size, p.size, p.height }, material = slats })
    joinery.legs(m, { size = { p.size + 0.04, p.size + 0.04, p.height + 0.01 }, material = palette.oak_light })
  end,
})

local sack = iso.model({
  build = function(m)
    local body = { { 0.2, 0 }, { 0.27, 0.12 }, { 0.23, 0.34 }, { 0.07, 0.47 }, { 0.13, 0.58 } }
    m:lathe({ profile = body, jitter = 0.015, material = "sacking_light", ends = "sacking_dark" })
    m:ring({ radius = 0.08, z = 0.47, material = palette.madder })
  end,
})

local basket = iso.model({
  build = function(m)
    m:cylinder({ radius = 0.17, top = 0.24, height = 0.22, material = "wicker", ends = palette.shadow })
    m:ring({ radius = 0.23, z = 0.22, material = "wicker_light" })
    wares.fruit(m, { 0, 0, 0.21 }, 0.12, { "#d8402f", "#e8603a", "#c03030" })
  end,
})

local cauldron = iso.model({
  build = function(m)
    joinery.legs(m, { size = { 0.32, 0.32, 0.12 }, thickness = 0.06, material = palette.stove_iron })
    local pot = { { 0.12, 0.06 }, { 0.25, 0.16 }, { 0.27, 0.28 }, { 0.21, 0.4 } }
    m:lathe({ profile = pot, material = palette.stove_iron, ends = "#d08a38" })
    m:ring({ radius = 0.22, z = 0.41, thickness = 0.06, material = "iron_light" })
    m:tube({ from = { 0, 0, 0.38 }, to = { 0.14, -0.2, 0.68 }, radius = 0.028, material = palette.pine })
  end,
})

local firewood = iso.model({
  turns = 4,
  build = function(m)
    for row = 0, 2 do
      for x = (row - 2) * 0.09, (2 - row) * 0.09 + 0.01, 0.18 do
        local z, front = 0.09 + row * 0.15, 0.16 + m.random:spread(0.04)
        m:tube({
          from = { x, joinery.BACK, z },
          to = { x, front, z },
          radius = 0.09,
          material = "bark",
          ends = palette.pine,
        })
      end
    end
  end,
})

return {
  cask = cask,
  churn = churn,
  crate = crate,
  sack = sack,
  basket = basket,
  cauldron = cauldron,
  firewood = firewood,
}
