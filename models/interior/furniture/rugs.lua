-- Rugs. They are flat, so scenes lay them on the floor, under everything else.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")

local LOOK = { outline = false, stamp = false, ground = false, rays = 16 }
local LAYER = 0.001

local function wool(material)
  return { from = material, pattern = { grain = 0.025, grain_size = 0.07 } }
end

local woven = iso.model({
  turns = 4,
  footprint = { 3, 2 },
  look = LOOK,
  params = { length = 2.66, width = 1.84, field = "#a03c38", border = "#34486e" },
  variants = { red = {}, green = { field = "#5f8c70", border = "#a85440" } },
  build = function(m, p)
    local borders = { { 0, palette.wine }, { 2, palette.mustard }, { 3, p.border }, { 7, "#dcc49c" }, { 8, p.field } }
    for i, border in ipairs(borders) do
      local inset = 2 * border[1] * palette.ALONG
      m:box({ size = { p.length - inset, p.width - inset, 0.01 + i * LAYER }, material = wool(border[2]) })
    end
    for x = -1, 1 do
      for i, material in ipairs({ "#dcc49c", p.border, palette.mustard }) do
        local size = (x == 0 and 0.75 or 0.375) * (1.35 - 0.35 * i)
        m:box({
          at = { x * 0.7, 0, 0 },
          size = { size, size, 0.02 + i * LAYER },
          material = wool(material),
        })
      end
    end
    for y = 0.08 - p.width / 2, p.width / 2, 3 * palette.ALONG do
      m:box({ at = { 0, y, 0 }, size = { p.length + 0.18, 0.06, 0.005 }, material = palette.linen })
    end
  end,
})

local braided = iso.model({
  footprint = { 2, 2 },
  look = LOOK,
  params = { radius = 0.95 },
  build = function(m, p)
    local coils = { "#3d6670", "#5f9090", "#e0d0a8", "#c8884a", "#5f9090", "#e0d0a8", "#b5544a" }
    for i, color in ipairs(coils) do
      local radius = p.radius * (1 - (i - 1) / (#coils + 0.5))
      m:disc({ radius = radius, thickness = 0.01 + i * LAYER, sides = 24, material = wool(color) })
    end
  end,
})

-- One tile of a carpet that runs along x.
local runner = iso.model({
  look = LOOK,
  build = function(m)
    for i, stripe in ipairs({ { 1, palette.wine }, { 0.84, palette.mustard }, { 0.75, "#a03c38" } }) do
      m:box({ size = { 1, stripe[1], 0.01 + i * LAYER }, material = wool(stripe[2]) })
    end
  end,
})

local doormat = iso.model({
  look = LOOK,
  build = function(m)
    m:box({ size = { 0.92, 0.58, 0.01 }, material = wool(palette.wine) })
    m:box({ size = { 0.76, 0.42, 0.01 + LAYER }, material = "wicker" })
  end,
})

return { doormat = doormat, rug = woven, rug_round = braided, runner = runner }
