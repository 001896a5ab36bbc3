--- The farm: a clearing in a forest. Every door faces +y, so the lanes run along x in front of the buildings.

local border = require("models.kit.border")
local gmm = require("gmm")

local SIDE = 64

--- Straight stretches, each { x, y, x, y }. One along the middle of tiles is two wide; one along their edge is one.
local LANES = {
  { 0, 31, 63, 31 }, -- the road
  { 29.5, 31, 29.5, 41.5 }, -- down to the camp
  { 30.5, 41.5, 30.5, 47.5 },
  { 33.5, 19.5, 33.5, 31 }, -- up to the hamlet
  { 18.5, 19.5, 41.5, 19.5 },
  { 28, 28, 28, 31 }, -- to each door
  { 37.5, 28, 38.5, 31 },
  { 20.5, 28, 20.5, 31 },
  { 15.5, 28, 15.5, 31 },
  { 18.5, 17, 18.5, 19.5 },
  { 26.5, 16, 26.5, 19.5 },
  { 31.5, 46.5, 34.5, 49.5 }, -- the camp
  { 27.5, 38.5, 29.5, 38.5 }, -- to the field
  { 44.5, 26.5, 45.5, 27.5 }, -- the hens' run
  { 37.5, 31, 37.5, 33.5 }, -- to the jetty
}
local POND = { x = 37, y = 38.5, radii = { 5.6, 4.2 } }
local FIELD =
  { "wheat", "wheat", "corn", "corn", "tomato", "pumpkin", "pumpkin", "potato", "turnip", "carrot", "carrot" }
local RIPENESS = { 1, 2, 3, 3, 4, 4, 5, 5, 5 }
local PINEWOOD = { "pine_*", "pine_*", "birch" }
local OAKWOOD = { "oak_*", "oak_*", "birch", "autumn_tree" }
local UNDERGROWTH = { "bush_*", "bush_*", "rock_*", "stump" }

---@param x number
---@param y number
---@param margin? number
---@return boolean
local function on_lane(x, y, margin)
  margin = margin or 0.5
  for _, lane in ipairs(LANES) do
    if x >= lane[1] - margin and y >= lane[2] - margin and x <= lane[3] + margin and y <= lane[4] + margin then
      return true
    end
  end
  return false
end

---@param x number
---@param y number
---@param margin? number
---@return boolean
local function in_pond(x, y, margin)
  local u, v = (x - POND.x) / POND.radii[1], (y - POND.y) / POND.radii[2]
  return math.sqrt(u * u + v * v) + 0.1 * math.sin(3 * math.atan(v, u) + 1) < 0.95 + (margin or 0)
end

--- Smooth patches, from -1 to 1, so that flowers and kinds of tree grow in drifts.
---@param x number
---@param y number
---@return number
local function drift(x, y)
  return math.sin(0.43 * x + 2 * math.sin(0.21 * y)) * math.sin(0.37 * y + 2 * math.sin(0.17 * x))
end

--- Places a list of { name, x, y, turn }.
---@param s gmm.Scene
---@param list table[]
local function furnish(s, list)
  for _, it in ipairs(list) do
    s:place(it[1], it[2], it[3], { turn = it[4] })
  end
end

--- Fences the tiles on the rim of a rectangle, but for one, which is a gate.
---@param s gmm.Scene
---@param name string
---@param from integer[]
---@param to integer[]
---@param gate { [1]: number, [2]: number, name: string }
local function enclose(s, name, from, to, gate)
  local function piece(x, y, turn)
    local is_gate = x == gate[1] and y == gate[2]
    s:place(is_gate and gate.name or name, x, y, { turn = turn, overlap = true })
  end
  for x = from[1] + 0.5, to[1] do
    piece(x, from[2], 0)
    piece(x, to[2], 0)
  end
  for y = from[2] + 0.5, to[2] do
    piece(from[1], y, 1)
    piece(to[1], y, 1)
  end
end

---@param s gmm.Scene
local function land(s)
  s:ground(function(x, y)
    return drift(x, y) + math.random() > 1.1 and "meadow_*" or "grass_*"
  end)
  s:ground(border.region(on_lane, "path_*", "verge"))
  s:ground(border.region(in_pond, "water_*", "shore"), { solid = true })
end

---@param s gmm.Scene
local function yard(s)
  s:place("farmhouse", 25, 23)
  s:place("porch", 27.75, 26.875, { overlap = true, solid = false })
  s:door(28, 28, "ground_floor")
  -- stylua: ignore
  furnish(s, {
    { "barn", 36, 22 }, { "coop", 43, 24.5 }, { "greenhouse", 19.5, 24 }, { "shed", 14.5, 26 },
    { "well", 31.4, 33.4 }, { "mailbox", 26.3, 29.5 }, { "flower_pot", 25.2, 28.1 }, { "flowers_2", 26.2, 28.2 },
    { "flowers_1", 29.9, 28.3 }, { "flowers_2", 30.8, 28.3 }, { "bush_2", 32.2, 25.8 }, { "apple_barrel", 32.2, 24 },
    { "hay_bale", 40.2, 28.4 }, { "hay_bale", 41.3, 26.9 }, { "hay_bale", 41.3, 25.9 }, { "barrel", 36.3, 28.2 },
    { "sacks", 35.2, 28.1 }, { "crate", 22.7, 27.2 }, { "flower_pot", 21.7, 28.3 }, { "wheelbarrow", 18.4, 28.9 },
    { "compost", 17.9, 26.6 }, { "trough", 46.3, 25.5 }, { "sign", 28.2, 32.7 }, { "cherry", 12.3, 27.8 },
    { "lamp_post", 23.8, 29.7 }, { "lamp_post", 34.9, 29.7 }, { "lamp_post", 41.5, 32.4 },
    { "hen_white", 44.2, 27.3 }, { "hen_brown", 45.6, 27.5, 3 }, { "hen_white", 46.6, 26.8, 1 },
    { "hen_brown", 42, 29.6 },
  })
  enclose(s, "picket_fence", { 42.5, 23.5 }, { 47.5, 28.5 }, { 44, 28.5, name = "gate" })
end

---@param s gmm.Scene
local function hamlet(s)
  s:place("chapel", 40, 10)
  s:door(42, 17, "chapel")
  s:ground("flagstone_*", { from = { 41, 17 }, to = { 43, 19 } })
  -- stylua: ignore
  furnish(s, {
    { "cottage_thatched", 24.5, 13 }, { "cottage_stone", 17.5, 13 }, { "cherry", 36.5, 15.5 },
    { "birch", 47, 10.5 }, { "clothesline", 30.5, 14.5 }, { "oak_1", 32, 11 }, { "autumn_tree", 22, 11.5 },
    { "lamp_post", 39.7, 18.2 }, { "lamp_post", 21.8, 18.3 }, { "log_pile", 21, 15 }, { "birdhouse", 34, 15.5 },
    { "flower_pot", 19.8, 17.2 }, { "bush_2", 44.3, 17.2 }, { "flowers_3", 45.2, 14 }, { "flowers_1", 45.2, 12.3 },
  })
  for x = 0, 5 do
    s:place("hedge", x < 3 and 23 + x or 25 + x, 18)
  end
end

--- Each row of the field is one crop, riper as it goes.
---@param s gmm.Scene
local function fields(s)
  s:ground("tilled_*", { from = { 18, 34 }, to = { 26, 44 } })
  for row, crop in ipairs(FIELD) do
    for column = 0, 8 do
      local name = row == 7 and column == 4 and "scarecrow" or crop .. "_" .. RIPENESS[column + 1]
      s:place(name, 18 + column, 33 + row, { solid = false, overlap = true })
    end
  end
  enclose(s, "fence", { 17, 33 }, { 27, 45 }, { 27, 38.5, name = "gate_open" })

  s:ground("dirt_*", { from = { 45, 34 }, to = { 48, 37 } })
  for i = 0, 15 do
    local crop = i < 8 and "strawberry_" or "turnip_"
    s:place(crop .. math.random(4, 5), 45 + i % 4, 34 + i // 4, { solid = false, overlap = true })
  end
  enclose(s, "picket_fence", { 44.25, 33.25 }, { 49.25, 38.25 }, { 46.75, 33.25, name = "gate_open" })
  for i = 0, 5 do
    s:place("cherry", 42.5 + i % 3 * 3.3, 46.5 + i // 3 * 3.3)
  end
  furnish(s, { { "beehive", 44.6, 40 }, { "beehive", 46.2, 40.2 }, { "flowers_3", 45.6, 41.2 } })
end

---@param s gmm.Scene
local function waterside(s)
  for _, at in ipairs({ { 34, 38 }, { 34, 39 }, { 35, 39 }, { 40, 38 }, { 39, 40 }, { 40, 39 } }) do
    s:ground("lilies_*", { from = at, solid = true })
  end
  for degrees = 0, 359, 9 do
    local x, y, step = POND.x, POND.y, gmm.iso.vector.polar(0.1, degrees)
    while in_pond(x, y) do
      x, y = x + step[1], y + step[2]
    end
    if degrees % 120 > 80 then
      s:place("reeds", x, y, { lift = -0.1, overlap = true })
    end
  end
  -- stylua: ignore
  furnish(s, {
    { "jetty", 37.5, 34 }, { "boat", 36.3, 35.8 }, { "rock_1", 31.2, 40 }, { "rock_3", 42.8, 41.4 },
    { "campfire", 33, 48 }, { "log_pile", 33, 46.4 }, { "stump", 34.7, 48 }, { "stump", 32.6, 49.7 },
    { "dead_tree", 27.5, 49 },
  })
end

--- The forest round the clearing, and what grows wild within it, wherever nothing else is.
---@param s gmm.Scene
local function wilds(s)
  local taken = {}
  for _, piece in ipairs(s.pieces) do
    local x, y, size = piece.at[1], piece.at[2], piece.look.meta.footprint
    for j = math.floor(y - size[2] / 2 - 0.3), math.floor(y + size[2] / 2 + 0.3) do
      for i = math.floor(x - size[1] / 2 - 0.3), math.floor(x + size[1] / 2 + 0.3) do
        taken[i + j * SIDE] = true
      end
    end
  end
  for tile = 0, SIDE * SIDE - 1 do
    local x, y, luck = tile % SIDE, tile // SIDE, math.random()
    local u, v = (x - 31.5) ^ 2, (y - 30.5) ^ 2
    local depth = math.sqrt(math.sqrt(u * u + v * v)) - 22 + 1.5 * drift(y, x) -- into the forest
    local name
    if depth > 0 and x % 2 == 0 and (y + x // 2) % 2 == 0 then
      local kinds = drift(x / 2, y / 2) > 0 and PINEWOOD or OAKWOOD
      name = luck < 0.6 + depth / 20 and not on_lane(x, y, 2) and kinds
    elseif depth > -3 and depth < 1.5 then
      name = luck < 0.12 and UNDERGROWTH
    elseif depth < 0 then
      name = luck < 0.3 * drift(x, y) and "flowers_*"
    end
    if name and not (taken[tile] or on_lane(x, y, 1) or in_pond(x, y, 0.15)) then
      local dx, dy = math.random() * 0.7 - 0.35, math.random() * 0.7 - 0.35
      s:place(name, x + dx, y + dy, { overlap = true, solid = name ~= "flowers_*" })
    end
  end
end

---@param s gmm.Scene
local function people(s)
  s:walker("villager", { { 28, 29, wait = 2 }, { 28, 31 }, { 38, 31 }, { 38, 29, wait = 2 }, { 38, 31 }, { 28, 31 } })
  s:walker("villager", { { 25, 41.5, action = "hoe", wait = 5 }, { 20, 41.5, action = "hoe", wait = 5 } })
  s:walker("villager", { { 45, 35.5, action = "water" }, { 48, 35.5, action = "harvest" } })
  s:walker("villager", { { 33.5, 31 }, { 33.5, 19.5 }, { 42, 19.5, wait = 4, face = "-y" }, { 33.5, 19.5 } })
  s:walker("villager", { { 29.5, 36 }, { 29.5, 31 }, { 20.5, 31 }, { 20.5, 29, wait = 3 }, { 20.5, 31 }, { 29.5, 31 } })
end

return function(sprites)
  local s = gmm.scene.new(sprites.outdoor, { size = { SIDE, SIDE }, title = "Farm", look_at = { 29, 30 } })
  for _, lay_out in ipairs({ land, yard, hamlet, fields, waterside, wilds, people }) do
    lay_out(s)
  end
  return s
end
