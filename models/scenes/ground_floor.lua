--- The farmhouse downstairs. Tall furniture lines the two far walls; the near ones are mostly glass, for the sun.
local gmm = require("gmm")

---@param s gmm.Scene
local function kitchen(s)
  s:ground("floor_tile", { from = { 0, 0 }, to = { 4, 1 } })
  s:place("fruit_bowl", 1, 0, { on = s:place("counter", 1, 0) })
  s:place("sink", 2, 0)
  s:place("stove", 3, 0)
  s:place("dresser", 4, 0)
  s:hang("herbs", 1, 0, "-y")

  s:place("rug_green", 2.1, 3)
  local board = s:place("table_long", 2.6, 3.4)
  s:place("supper", 2.7, 3.4, { on = board })
  s:place("candle", 3.3, 3.4, { on = board })
  s:place("vase", 3.75, 3.35, { on = board })
  s:place("chair", 2.65, 2.7)
  s:place("chair", 3.55, 2.7)
  s:place("bench", 2.6, 4.25)
end

---@param s gmm.Scene
local function fireside(s)
  s:place("firewood", 5, 0)
  s:place("fireplace", 6, 0)
  s:place("fire", 6, 0, { overlap = true })
  s:place("cauldron", 5.3, 0.8)
  s:place("rug_red", 5.6, 1.4)
  s:place("cat", 6.6, 1.75)
  s:place("armchair", 5.5, 2, { face = "+x" })
  s:place("rocker", 7.9, 1.9, { face = "-x" })

  s:place("clock", 8, 0)
  s:hang("curtain", 9, 0, "-y")
  s:place("chest", 9, 0)
  s:place("bookshelf", 9.9, 0)
  s:place("rug_round", 8.4, 3.7)
  s:place("armchair", 8.7, 3.7)
  s:place("table_lamp", 9.6, 3.8, { on = s:place("table_round", 9.6, 3.8) })
  s:place("stool", 8.7, 4.5)
  s:place("plant", 9.9, 5.9)
end

---@param s gmm.Scene
local function bedroom(s)
  s:place("wardrobe", 0, 4, { face = "+x" })
  s:hang("curtain", 0, 5, "-x")
  s:place("vase", -0.1, 5.2, { on = s:place("nightstand", 0, 5.2, { face = "+x" }) })
  s:place("bed", 0, 5.9, { face = "+x" })
  s:hang("picture", 0, 6.4, "-x")
  s:place("chest", 1.9, 6.4, { face = "+x" })
  s:place("table_lamp", -0.1, 7.6, { on = s:place("nightstand", 0, 7.6, { face = "+x" }) })
end

---@param s gmm.Scene
local function porch(s)
  s:ground("floor_stone_*", { from = { 4, 7 }, to = { 10, 8 } })
  s:wall("knee_wall", 4, 7, "-x")
  s:wall("knee_wall", 4, 8, "-x")
  for x = 7, 10 do
    s:wall("knee_wall", x, 7, "-y")
  end
  s:place("coat_rack", 4.1, 7.8)
  s:place("pantry", 9, 7)
  s:place("lantern", 9.9, 7.9, { on = s:place("cask", 9.9, 7.9) })
  s:place("crate", 9.9, 7)
  s:place("sack", 8.2, 7)
  s:place("basket", 9.2, 7.9)
  s:place("churn", 7.4, 7)
end

return function(sprites)
  local s =
    gmm.scene.new(sprites.interior, { size = { 11, 9 }, ceiling = 2.2, title = "Farmhouse", building = "farmhouse" })
  s:ground("floor_wood_*")
  s:walls("wall", {
    ["-x"] = { [3] = "window_arch", [5] = "window" },
    ["-y"] = { [2] = "window_arch", [9] = "window" },
    ["+x"] = { [1] = "window_tall", [3] = "window_tall", [5] = "window_tall" },
    ["+y"] = { [1] = "window_tall", [3] = "window_tall", [5] = "door", [7] = "window_tall" },
  })
  kitchen(s)
  fireside(s)
  bedroom(s)
  porch(s)

  s:place("doormat", 5, 8)
  s:door(5, 8, "farm")
  s:place("stairs", 0.03, 0.05)
  s:hang("sconce", 0, 2, "-x", { lift = 0.35, overlap = true })
  s:door(0, 3.1, "loft")
  s:walker(
    "villager",
    { { 6, 5 }, { 4.7, 3 }, { 4.4, 1.4 }, { 2, 1, wait = 4, face = "-y" }, { 1.4, 3 }, { 1.8, 5.3 } }
  )
  return s
end
