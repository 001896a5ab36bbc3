local iso = require("gmm.iso")

local polar = iso.vector.polar

local GRASS = { from = "grass", color = "#78a04e", pattern = { grain = 0.03, grain_size = 0.2 }, bump = 0.05 }
local BLADES, PETALS = { "#588e42", "#8abc5a" }, { "#fff4e0", "#f8d050", "#c8a0f0" }

--- Ground has hard edges that meet, and casts no shadow.
local function tile(variants, decorate)
  return iso.model({
    variants = variants,
    look = { outline = false, stamp = false, ground = false, reach = 0.15 },
    build = function(m)
      m:box({ from = { -0.5, -0.5, -0.4 }, to = { 0.5, 0.5, 0 }, material = GRASS, faces = { sides = "soil" } })
      decorate(m, m.random)
    end,
  })
end

local function grass(m, random)
  for _ = 1, random:int(1, 5) do
    local x, y, color = random:spread(0.4), random:spread(0.4), { color = random:pick(BLADES), translucency = 1 }
    for lean = -0.04, 0.04, 0.08 do
      m:tube({ from = { x, y, 0 }, to = { x + lean, y - lean, 0.09 }, radius = { 0.025, 0.01 }, material = color })
    end
  end
end

local function road(m, random)
  for i = 0, 8 do
    m:disc({
      at = { (i % 3 - 1) * 0.32 + random:spread(0.04), (i // 3 - 1) * 0.32 + random:spread(0.04), 0 },
      radius = random:float(0.11, 0.18),
      thickness = 0.02,
      sides = 6,
      rotate = random:float(0, 60),
      material = random:pick({ "#b8b0a0", "#a8a498", "#c8bca4" }),
    })
  end
end

local function leaves(color)
  return { from = "leaf", color = color }
end

local function oak(m, p)
  local random = m.random
  m:lathe({ profile = { { 0.3, 0 }, { 0.17, 0.25 }, { 0.14, 1.7 } }, sides = 8, material = "bark_light" })
  for i = 1, 4 do
    m:tube({ from = { 0, 0, 1.1 }, to = polar(0.6, 90 * i, 1.9), radius = { 0.09, 0.04 }, material = "bark_light" })
  end
  for i = 1, 46 do
    local up = i / 46
    local at = polar(0.95 * math.sqrt(1 - up * up), 137.5 * i, 1.85 + 1.05 * up + random:spread(0.08))
    m:sphere({ at = at, radius = random:float(0.24, 0.38), jitter = 0.15, material = leaves(p.leaves[i % 2 + 1]) })
  end
end

local function pine(m, p)
  m:group({ scale = 0.7 + 0.15 * p.variant }, function()
    m:cylinder({ radius = 0.14, height = 1, material = "bark_light" })
    for tier = 0, 4 do
      local r = 0.95 - 0.17 * tier
      m:lathe({
        at = { 0, 0, 0.75 + 0.5 * tier },
        rotate = 25 * tier,
        profile = { { 0, 0.1 }, { r, 0 }, { r * 0.5, 0.4 }, { 0, 0.95 } },
        sides = 9,
        jitter = 0.12,
        smooth = false,
        material = leaves(tier % 2 == 0 and "#337058" or "#40845c"),
      })
    end
  end)
end

--- Thin stalks, which part no way for a walker: each pixel is before or behind them.
local function barley(m)
  for i = 0, 24 do
    local x, y = (i % 5 - 2) * 0.2 + m.random:spread(0.07), (i // 5 - 2) * 0.2 + m.random:spread(0.07)
    local top, color = m.random:float(0.5, 0.68), m.random:pick({ "#e8c860", "#d8b050", "#f0dc88" })
    m:tube({
      path = { { x, y, 0 }, { x, y, top - 0.2 }, { x + 0.02, y, top - 0.14 }, { x + 0.07, y - 0.03, top } },
      radius = { 0.014, 0.014, 0.036, 0.015 },
      sides = 4,
      material = { color = color, translucency = 1 },
    })
  end
end

local function flowers(m, p)
  for i = 1, 8 do
    local at = polar(0.15 * math.sqrt(i), 137.5 * i, m.random:float(0.14, 0.26))
    m:tube({ from = { at[1], at[2], 0 }, to = at, radius = 0.018, material = BLADES[1] })
    m:sphere({ at = at, radius = 0.05, height = 0.06, material = { color = PETALS[p.variant], translucency = 1 } })
  end
end

local CROWNS = { green = { leaves = { "#58a048", "#70b450" } }, gold = { leaves = { "#d88c38", "#e8ac44" } } }

return {
  grass = tile(6, grass),
  road = tile(4, road),
  oak = iso.model({ params = CROWNS.green, variants = CROWNS, build = oak }),
  pine = iso.model({ variants = 3, build = pine }),
  barley = iso.model({ variants = 3, look = { outline = false }, build = barley }),
  flowers = iso.model({ variants = #PETALS, look = { outline = false }, build = flowers }),
}
