--- The farmhouse upstairs: a nursery and a study, round the head of the stairs.
local gmm = require("gmm")

---@param s gmm.Scene
local function stairwell(s)
  s:ground(false, { from = { 0, 1 }, to = { 0, 2 } })
  s:place("stairs_head", 0, 1, { overlap = true })
  s:wall("banister", 0, 1, "+x")
  s:wall("banister", 0, 2, "+x")
  s:wall("banister", 0, 2, "+y")
  s:hang("sconce", 0, 0, "-y")
  s:door(0, 0, "ground_floor")
end

---@param s gmm.Scene
local function nursery(s)
  s:place("wardrobe", 2, 0)
  s:place("vase", 3, -0.1, { on = s:place("drawers", 3, 0) })
  s:hang("picture", 3, 0, "-y", { lift = 0.2 })
  s:place("cot_blue", 4.2, 0)
  s:hang("curtain", 5, 0, "-y", { lift = -0.05 })
  s:place("candle", 5.1, -0.1, { on = s:place("nightstand", 5.1, 0) })
  s:place("cot_green", 6, 0)
  s:hang("shelf", 6.1, 0, "-y")
  s:place("chest", 7.1, 0)
  s:place("plant", 7.9, 0.1)
  s:place("rug_red", 3.8, 2.2)
  s:place("cradle", 6.9, 2.6)
  s:place("rocker", 7.6, 1.7)
end

---@param s gmm.Scene
local function study(s)
  s:place("bookshelf", 0, 3.05, { face = "+x" })
  s:place("table_lamp", -0.05, 4.05, { on = s:place("desk", 0, 4.1, { face = "+x" }) })
  s:place("chair", 0.7, 4.6, { face = "-x" })
  s:place("rug_round", 2.2, 4.3)
  s:place("armchair", 2.6, 4.4)
  s:place("floor_lamp", 2.2, 5.2)
end

---@param s gmm.Scene
local function lumber(s)
  local crate = s:place("crate", 7.9, 5.9)
  s:place("basket", 7.9, 5.9, { on = crate })
  s:place("sack", 7.1, 5.9)
  s:place("lantern", 5.6, 5, { on = s:place("table", 5.6, 5) })
  s:place("stool", 4.9, 5.1)
end

return function(sprites)
  local s = gmm.scene.new(
    sprites.interior,
    { size = { 9, 7 }, ceiling = 2.2, title = "Loft", building = "farmhouse", storey = 1 }
  )
  s:ground("floor_wood_*")
  s:walls("loft_wall", {
    ["-x"] = { [1] = "loft_porthole", [5] = "loft_porthole" },
    ["-y"] = { [5] = "loft_window", [7] = "loft_porthole" },
    ["+x"] = { [2] = "loft_window", [4] = "loft_window" },
    ["+y"] = { [2] = "loft_window", [4] = "loft_window", [6] = "loft_window" },
  })
  stairwell(s)
  nursery(s)
  study(s)
  lumber(s)
  s:walker("villager", { { 3, 2.3, wait = 2, face = "+y" }, { 6.1, 2.7, wait = 4, face = "+x" } })
  return s
end
