-- Beds, with their heads toward -y.
local iso = require("gmm.iso")
local joinery = require("models.kit.room.joinery")
local palette = require("models.kit.room.palette")

local PATCHES = { kind = "cells", size = 0.25, variation = 0.16 }

local function bedstead(m, p)
  local head, foot = joinery.BACK - 0.46, 0.9
  for _, board in ipairs({ { y = head, height = p.headboard }, { y = foot, height = 0.5 } }) do
    m:group({ at = { 0, board.y, 0 }, material = p.wood }, function()
      local half, top = p.width / 2, board.height
      local crest = { { -half, 0.15 }, { half, 0.15 }, { half, top - 0.1 }, { half / 2, top }, { -half / 2, top } }
      table.insert(crest, { -half, top - 0.1 })
      m:extrude({ axis = "y", outline = crest, length = 0.05 })
      m:mirror("x", function()
        m:box({ at = { half, 0, 0 }, size = { 0.085, 0.085, top } })
        m:sphere({ at = { half, 0, top + 0.04 }, radius = 0.06, material = palette.oak_light })
      end)
    end)
  end
  m:box({ from = { -p.width / 2, head, 0.15 }, to = { p.width / 2, foot, 0.27 }, material = p.wood })

  local quilt, pillows = { from = p.quilt, pattern = PATCHES }, p.width // 0.6
  joinery.cushion(m, { at = { 0, 0.05, 0.27 }, size = { p.width - 0.04, 1.62, 0.15 }, material = palette.linen })
  joinery.cushion(m, { at = { 0, 0.31, 0.2 }, size = { p.width + 0.06, 1.1, 0.26 }, material = quilt })
  joinery.cushion(m, { at = { 0, -0.2, 0.24 }, size = { p.width + 0.08, 0.2, 0.24 }, material = palette.linen })
  for i = 1, pillows do
    local at = { (i - (pillows + 1) / 2) * 0.62, head + 0.24, 0.42 }
    joinery.cushion(m, { at = at, size = { 0.52, 0.32, 0.13 }, rotate = { -14, 0, 0 }, material = palette.china })
  end
end

local cradle = iso.model({
  turns = 4,
  build = function(m)
    m:mirror("y", function()
      local rocker = { { -0.3, 0.12 }, { -0.14, 0 }, { 0.14, 0 }, { 0.3, 0.12 } }
      m:extrude({ at = { 0, 0.26, 0 }, axis = "y", outline = rocker, length = 0.06, material = palette.oak })
    end)
    m:subtract(function()
      local section = { { -0.17, 0.12 }, { 0.17, 0.12 }, { 0.23, 0.4 }, { -0.23, 0.4 } }
      m:extrude({ axis = "y", outline = section, length = 0.76, material = palette.pine })
    end, function()
      m:box({ at = { 0, 0, 0.3 }, size = { 0.35, 0.66, 0.2 }, material = palette.linen })
    end)
    m:vault({
      at = { 0, -0.25, 0.4 },
      rotate = 90,
      length = 0.26,
      radius = 0.23,
      thickness = 0.05,
      material = "wicker",
    })
    joinery.cushion(m, { at = { 0, 0.12, 0.3 }, size = { 0.35, 0.42, 0.12 }, material = palette.blush })
  end,
})

return {
  bed = iso.model({
    turns = 4,
    footprint = { 2, 2 },
    params = { width = 1.35, headboard = 0.95, wood = palette.walnut, quilt = palette.madder },
    build = bedstead,
  }),
  cot = iso.model({
    turns = 4,
    footprint = { 1, 2 },
    params = { width = 0.7, headboard = 0.75, wood = palette.oak, quilt = palette.indigo },
    variants = { blue = {}, green = { quilt = palette.moss } },
    build = bedstead,
  }),
  cradle = cradle,
}
