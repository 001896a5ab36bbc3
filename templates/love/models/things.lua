local iso = require("gmm.iso")

local polar = iso.vector.polar

local STONE, MOSS = { from = "ashlar", color = "#b8b0a8" }, { from = "leaf", color = "#5c9848" }

local function ivy(m, x, y, top)
  for i = 0, 6 do
    local at = { x + m.random:spread(0.16), y + m.random:spread(0.03), top - 0.14 * i }
    m:sphere({ at = at, radius = 0.17 - 0.015 * i, jitter = 0.2, material = MOSS })
  end
end

local function gate(m)
  m:mirror("x", function()
    m:box({ at = { 1, 0, 0 }, size = { 0.7, 0.7, 1.55 }, material = STONE, solid = true })
    m:box({ at = { 1, 0, 0 }, size = { 0.84, 0.84, 0.22 }, material = STONE })
    m:box({ at = { 1, 0, 1.5 }, size = { 0.82, 0.82, 0.12 }, material = STONE })
  end)
  for angle = 10, 170, 20 do
    local sine, cosine = iso.vector.sincos(angle)
    m:box({
      at = { 0.7 * cosine, 0, 1.6 + 0.7 * sine },
      rotate = { 0, 90 - angle, 0 },
      size = { 0.41, angle % 40 == 10 and 0.66 or 0.6, angle == 90 and 0.6 or 0.48 },
      material = angle % 40 == 10 and "#c0b8ac" or "#a8a4a0",
    })
  end
  m:floor({ from = { -0.58, -0.5, 0 }, to = { 0.58, 0.5, 0.001 } }) -- the way through
  ivy(m, -1.05, 0.38, 1.85)
  ivy(m, 0.55, 0.32, 2.6)
end

local function ruin(m, p)
  for i = -1, 1 do
    local height = 0.3 + 0.3 * p.variant + m.random:int(-1, 1) * 0.2
    m:box({ at = { i / 3, 0, 0 }, size = { 1 / 3, 0.45, height }, material = STONE })
  end
  m:sphere({ at = { m.random:spread(0.3), 0.28, 0.08 }, radius = 0.2, jitter = 0.2, material = MOSS })
end

local function campfire(m, p)
  m:disc({ radius = 0.36, thickness = 0.02, material = "soot" })
  for i = 1, 9 do
    m:rock({ at = polar(0.42, 40 * i, 0), radius = 0.12, material = "rock_light" })
  end
  for i, color in ipairs({ "#f05a24", "#ff9430", "#ffd860" }) do
    local sine, cosine = iso.vector.sincos(360 * (p.phase + i / 3))
    m:tube({ from = polar(0.3, 120 * i, 0.05), to = { 0, 0, 0.18 }, radius = 0.05, material = "bark" })
    m:tube({
      at = polar(0.08, 120 * i + 45, 0.1),
      path = { { 0, 0, 0 }, { 0, 0, 0.14 }, { 0.05 * cosine, -0.05 * cosine, 0.7 - 0.1 * i + 0.1 * sine } },
      radius = { 0.08, 0.12, 0.01 },
      material = { from = "flame", color = color, shadowless = true },
    })
  end
  m:light({ kind = "fire", at = { 0, 0, 0.7 }, color = "#ff8848", intensity = 5, radius = 7, by_day = 0.1 })
end

local function log(m)
  m:tube({ from = { -0.5, 0, 0.15 }, to = { 0.5, 0, 0.15 }, radius = 0.16, material = "bark_light", ends = "#e0bc80" })
end

local function lantern(m)
  m:lathe({ profile = { { 0.14, 0 }, { 0.06, 0.25 }, { 0.045, 1.3 }, { 0.13, 1.36 } }, material = "iron" })
  m:box({ at = { 0, 0, 1.36 }, size = { 0.2, 0.2, 0.26 }, material = { from = "glow", color = "#ffc860" } })
  m:roof({ at = { 0, 0, 1.62 }, kind = "pyramid", size = 0.22, height = 0.14, overhang = 0.04, material = "iron" })
  m:light({ kind = "lamp_post", color = "#ffa868", at = { 0, 0, 1.5 } })
end

return {
  gate = iso.model({ footprint = { 3, 1 }, build = gate }),
  ruin = iso.model({ variants = 3, build = ruin }),
  campfire = iso.model({ frames = 6, build = campfire }),
  log = iso.model({ build = log }),
  lantern = iso.model({ build = lantern }),
}
