-- Films the villager before an uneven green screen, then recovers sheets from the footage.
--   gmm build pipelines/greenscreen.lua               writes clips/*.gif
--   gmm build pipelines/greenscreen.lua -D clips=assets/greenscreen/clips -o assets/sheets
local gmm = require("gmm")

local WIDTH, HEIGHT, TURNS = 224, 256, 48
local clips = gmm.param("clips", "")
local FACINGS = { S = 0, SE = 7, E = 6, NE = 5, N = 4 } -- in eighths of a turn; the west side is mirrored

if clips ~= "" then
  local walks = {}
  for name in pairs(FACINGS) do
    walks[name] = ("%s/walk_%s.gif"):format(clips, name)
  end
  local walk = gmm.sheet(walks, { cell = 128 })
  gmm.output("walk", walk)
  gmm.output("walk_atlas", gmm.pack(walk:sprites()))
  gmm.output("walk_pixels", gmm.sheet(walks, { cell = 48, pixel_art = true }))
  gmm.output("turn", gmm.sheet.turn(clips .. "/turn.gif", { cell = 128 }))
  return
end

local screen = gmm.image
  .new(WIDTH // 8, HEIGHT // 8, function(x, y)
    return 20 + x, 235 - 2 * y - x // 2, 45
  end)
  :resize({ scale = 8, filter = "smooth" })

local function bake(turns)
  local look = { tile = 150, yaw = 90, pitch = 10, turns = turns, antialias = true, rays = 16, stamp = false }
  return gmm.iso.bake(gmm.iso.load("models/people/villager.lua"), look)
end

---@param set gmm.Set
---@param names string[]
---@param drift number pixels a frame
local function film(set, names, drift)
  local frames = {}
  for i, name in ipairs(names) do
    local sprite = set:get(name)
    frames[i] = screen:blit(sprite, WIDTH // 2 - sprite.pivot_x + math.floor(drift * i), HEIGHT - 24 - sprite.pivot_y)
  end
  return gmm.image.gif(frames, { fps = 10 })
end

-- Each walk stands still for a moment, takes five steps, and drifts.
for name, turn in pairs(FACINGS) do
  gmm.output(("clips/walk_%s.gif"):format(name), function()
    local names = {}
    for i = 1, 24 do
      names[i] = i <= 4 and ("villager/idle#%d/0"):format(turn) or ("villager/walk#%d/%d"):format(turn, (i - 5) % 8)
    end
    return film(bake(8), names, 0.5)
  end)
end

-- The turn hesitates after a quarter.
gmm.output("clips/turn.gif", function()
  local names = {}
  for turn = 0, TURNS do
    for _ = 1, turn == TURNS // 4 and 10 or 1 do
      names[#names + 1] = ("villager/idle#%d/0"):format(turn % TURNS)
    end
  end
  return film(bake(TURNS), names, 0)
end)
