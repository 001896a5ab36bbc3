--- The chapel. The altar is at -x, and the side aisles are left bare for the windows to colour.
local gmm = require("gmm")

local MIDDLE = 5 -- the row that the nave is centred on

---@param x integer
---@param y integer
---@return string
local function paving(x, y)
  if math.abs(y - MIDDLE) > 2 then
    return "floor_stone_*"
  elseif x < 4 then
    return "floor_mosaic"
  end
  return (x + y) % 2 == 0 and "floor_marble_light" or "floor_marble_dark"
end

---@param s gmm.Scene
local function chancel(s)
  s:place("altar", 0.8, MIDDLE - 1, { face = "+x" })
  for side = -1, 1, 2 do
    s:place("candelabra", 0.8, MIDDLE + 2.1 * side, { face = "+x" })
    s:hang("banner", 0, MIDDLE + 2 * side, "-x", { lift = 0.3 })
    s:place("plant", 0.3, MIDDLE + 4.7 * side)
    s:place("vase", 0.3, MIDDLE + 3.2 * side, { on = s:place("table_round", 0.3, MIDDLE + 3.2 * side) })
  end
  -- Candles are faint by day, so a steady glow keeps the altar the brightest place.
  s:light("hearth", 2.2, MIDDLE, 2, { color = "#ffe0b0", intensity = 1.2, flicker = 0 })
  s:place("lectern", 3.3, MIDDLE - 1.7, { face = "-x" })
end

---@param s gmm.Scene
local function nave(s)
  for x = 5, 9.5, 1.5 do
    s:place("pew", x, MIDDLE - 2.1, { face = "-x" })
    s:place("pew", x, MIDDLE + 1.1, { face = "-x" })
  end
  for x = 2, 11 do
    s:place("runner", x, MIDDLE)
  end
  for x = 6, 12, 3 do
    s:place("column", x, MIDDLE - 3)
    s:place("column", x, MIDDLE + 3)
  end
  s:place("font", 12.6, MIDDLE)
  s:place("candelabra", 6, 0.7)
  s:place("candelabra", 12, 0.7)
  s:hang("banner", 13.3, 0, "-y", { lift = 0.3 })
  s:place("bench", 12.7, 0)
end

return function(sprites)
  local s = gmm.scene.new(sprites.interior, { size = { 15, 11 }, ceiling = 4.2, title = "Chapel" })
  local lancet, great, bays = "chapel_lancet", "chapel_great", { [1] = "chapel_lancet", [12] = "chapel_pier" }
  for x = 3, 9, 3 do
    bays[x], bays[x + 1], bays[x + 2] = "chapel_pier", lancet, lancet
  end
  s:ground(paving)
  s:walls("chapel_wall", {
    ["-x"] = { [1] = lancet, [4] = false, [5] = "chapel_rose", [6] = false, [9] = lancet },
    ["-y"] = bays,
    ["+x"] = { [1] = great, [4] = great, [6] = great, [9] = great },
    ["+y"] = { [2] = great, [5] = great, [8] = great, [11] = great, [13] = "chapel_door" },
  })
  chancel(s)
  nave(s)
  s:place("doormat", 13, 10)
  s:door(13, 10, "farm")
  s:walker("villager", { { 4, MIDDLE, wait = 5, face = "-x" }, { 10.8, MIDDLE, wait = 2 } }, { speed = 0.8 })
  return s
end
