-- The hero, whose tunic takes a team's colour and who has gear, and a watchman with a torch.
local iso = require("gmm.iso")

local SKIN = { color = "#ffcc9c", translucency = 1 }
local ACTIONS = { idle = { frames = 2, fps = 2 }, walk = { frames = 6, fps = 10 } }

--- Draws someone who faces +y. `outfit` is drawn with the body, and is given the place of the right hand.
local function person(m, p, tunic, outfit)
  local swing = p.action == "walk" and iso.vector.sincos(360 * p.phase) or 0
  local bob = p.action == "walk" and 0.04 * (1 - math.abs(swing)) or 0.03 * p.frame
  for side = -1, 1, 2 do
    local foot = { 0.09 * side, 0.17 * side * swing, 0.06 }
    m:tube({ from = { 0.08 * side, 0, 0.4 }, to = foot, radius = 0.065, material = "#54486c" })
    m:box({ at = { foot[1], foot[2] + 0.03, 0 }, size = { 0.13, 0.2, 0.1 }, material = "#84583a" })
  end
  m:group({ at = { 0, 0, bob } }, function()
    m:lathe({ profile = { { 0.22, 0.28 }, { 0.16, 0.48 }, { 0.18, 0.66 }, { 0.08, 0.75 } }, material = tunic })
    m:cylinder({ at = { 0, 0, 0.44 }, radius = 0.18, height = 0.05, material = "#6a4428" })
    m:sphere({ at = { 0, 0.02, 0.9 }, radius = 0.2, material = SKIN })
    m:sphere({ at = { 0, -0.05, 0.95 }, radius = 0.21, material = "#8c4c28" })
    local hands = { { 0.26, -0.15 * swing, 0.42 }, { -0.28, 0.18, 0.52 } }
    for i, side in ipairs({ 1, -1 }) do
      m:sphere({ at = { 0.08 * side, 0.195, 0.9 }, radius = 0.03, material = "#33222c" })
      m:tube({ from = { 0.16 * side, 0, 0.66 }, to = hands[i], radius = 0.055, material = tunic })
      m:sphere({ at = hands[i], radius = 0.06, material = SKIN })
    end
    outfit(hands[2])
  end)
end

local people = {}

people.hero = iso.model({
  name = "hero",
  turns = 8,
  actions = ACTIONS,
  build = function(m, p)
    person(m, p, { color = "#ffffff", mask = 1 }, function(hand)
      m:part("hat", function()
        m:lathe({ at = { 0, 0, 1.05 }, profile = { { 0.3, 0 }, { 0.17, 0.05 }, { 0, 0.36 } }, material = "#f0cc74" })
      end)
      m:part("staff", function()
        m:cylinder({ at = { hand[1], hand[2], 0.05 }, radius = 0.03, height = 1.2, material = "#b98f5c" })
        m:sphere({ at = { hand[1], hand[2], 1.3 }, radius = 0.08, material = { from = "glow", color = "#90e0ff" } })
        m:light({ kind = "candle", color = "#90d0ff", flicker = 0, at = { hand[1], hand[2], 1.3 } })
      end)
    end)
  end,
})

people.watchman = iso.model({
  name = "watchman",
  turns = 4,
  actions = ACTIONS,
  build = function(m, p)
    person(m, p, "#4868a8", function(hand)
      m:lathe({ at = { 0, 0, 1 }, profile = { { 0.27, 0 }, { 0.19, 0.05 }, { 0.1, 0.2 } }, material = "steel_dark" })
      m:group({ at = hand }, function()
        m:tube({ from = { 0.06, 0, -0.15 }, to = { -0.3, 0, 0.75 }, radius = 0.035, material = "#6a4428" })
        m:cone({ at = { -0.3, 0, 0.75 }, radius = 0.11, height = 0.28 + 0.05 * (p.frame % 2), material = "flame" })
        m:light({ kind = "fire", at = { -0.3, 0, 0.95 }, intensity = 2.4 })
      end)
    end)
  end,
})

return people
