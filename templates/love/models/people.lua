local iso = require("gmm.iso")

local SKIN, BOOTS = { color = "#ffcc9c", translucency = 1 }, "#6a4630"

local function torch(m, hand, phase)
  local sway = iso.vector.sincos(720 * phase)
  m:group({ at = hand }, function()
    m:tube({ from = { 0, -0.03, -0.12 }, to = { 0, 0.06, 0.34 }, radius = { 0.025, 0.045 }, material = "bark" })
    m:tube({
      path = { { 0, 0.06, 0.33 }, { 0, 0.06, 0.43 }, { 0.04 * sway, 0.03, 0.66 + 0.04 * sway } },
      radius = { 0.05, 0.09, 0.01 },
      material = { from = "flame", color = "#ffa030" },
    })
    m:light({ kind = "fire", at = { 0, 0.06, 0.5 }, color = "#ff9050", intensity = 4, by_day = 0.1 })
  end)
end

--- Unturned, a model faces +y.
local function build(m, p)
  local sine, cosine = iso.vector.sincos(360 * p.phase)
  local stride = p.action == "walk" and 1 or 0
  local bob = stride * 0.03 * math.abs(sine) + (1 - stride) * 0.015 * sine
  for side = -1, 1, 2 do
    local swing = side * stride * cosine
    local foot = { 0.09 * side, 0.18 * swing, stride * 0.08 * math.max(-side * sine, 0) }
    m:tube({
      from = { 0.08 * side, 0, 0.4 },
      to = { foot[1], foot[2], foot[3] + 0.06 },
      radius = 0.06,
      material = "#4a4458",
    })
    m:box({ at = { foot[1], foot[2] + 0.03, foot[3] }, size = { 0.12, 0.19, 0.1 }, material = BOOTS })
    local raised = p.torch and side == -1
    local hand = raised and { -0.3, 0.2, 0.68 + bob } or { 0.26 * side, -0.16 * swing, 0.42 + bob }
    m:tube({ from = { 0.15 * side, 0, 0.7 + bob }, to = hand, radius = 0.06, material = p.cloak })
    m:sphere({ at = hand, radius = 0.06, material = SKIN })
    if raised then
      torch(m, hand, p.phase)
    end
  end
  m:group({ at = { 0, 0, bob } }, function()
    m:lathe({ profile = { { 0.24, 0.27 }, { 0.18, 0.52 }, { 0.17, 0.7 }, { 0.08, 0.8 } }, material = p.cloak })
    m:cylinder({ at = { 0, 0, 0.47 }, radius = 0.2, top = 0.19, height = 0.06, material = BOOTS })
    m:sphere({ at = { 0, 0.03, 0.94 }, radius = 0.18, material = SKIN })
    m:sphere({ at = { 0, -0.04, 0.97 }, radius = 0.195, material = p.hair })
    m:mirror("x", function()
      m:box({ at = { 0.07, 0.185, 0.9 }, size = { 0.04, 0.04, 0.07 }, material = "#33222c" })
    end)
    m:lathe({
      at = { 0, -0.04, 1.07 },
      rotate = { 14, 0, 0 },
      profile = { { p.brim, 0 }, { 0.17, 0.05 }, { 0.1, 0.17 }, { 0, p.peak } },
      material = p.hat,
    })
  end)
end

local function person(params)
  local actions = { idle = { frames = 4, fps = 5 }, walk = { frames = 8, fps = 12 } }
  return iso.model({ params = params, turns = 8, actions = actions, build = build })
end

return {
  hero = person({ cloak = "#d8483c", hair = "#a05a30", hat = "#e8c060", brim = 0.29, peak = 0.2, torch = false }),
  watchman = person({ cloak = "#4868b0", hair = "#d8d8e0", hat = "#405090", brim = 0.26, peak = 0.42, torch = true }),
}
