local iso = require("gmm.iso")

local vector = iso.vector

--- A tongue of flame that stretches and sways once round the cycle.
local function flame(m, at, radius, height, cycle, color)
  local sine, cosine = vector.sincos(360 * cycle)
  local tall, sway = height * (1 + 0.2 * sine), 0.06 * cosine
  local path =
    { vector.ZERO, { 0, 0, tall * 0.25 }, vector.polar(-sway / 2, 135, tall * 0.6), vector.polar(sway, 135, tall) }
  m:tube({
    at = at,
    path = path,
    radius = { radius * 0.7, radius, radius * 0.55, 0.01 },
    sides = 6,
    material = { from = "flame", color = color },
  })
end

return iso.model({
  params = { stones = 9 },
  frames = 6,
  fps = 10,
  build = function(m, p)
    m:disc({ radius = 0.38, material = "soot" })
    m:disc({ radius = 0.22, thickness = 0.04, material = "ember" })
    for i = 1, p.stones do
      m:rock({
        at = vector.polar(0.41, 360 * i / p.stones),
        radius = 0.125,
        sides = 5,
        rings = 2,
        material = i % 2 == 0 and "rock" or "rock_light",
      })
    end
    for angle = 0, 270, 90 do
      m:tube({
        from = vector.polar(0.32, angle, 0.07),
        to = { 0, 0, 0.2 },
        radius = 0.06,
        material = "bark_light",
        ends = "#e6c58a",
      })
    end
    flame(m, { -0.1, 0.08, 0.12 }, 0.1, 0.42, p.phase + 0.33, "#f05a24")
    flame(m, { 0.08, -0.1, 0.12 }, 0.1, 0.46, p.phase + 0.67, "#f05a24")
    flame(m, { 0, 0, 0.12 }, 0.16, 0.66, p.phase, "#ff9430")
    flame(m, { 0.09, 0.09, 0.2 }, 0.09, 0.38, p.phase + 0.17, "#ffe070")
    m:box({ at = vector.polar(0.1, 360 * p.phase, 0.75 + 0.4 * p.phase), size = 0.04, material = "flame" })
    m:light({ kind = "fire", at = { 0, 0, 0.5 } })
  end,
})
