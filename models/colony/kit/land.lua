--- The land under the colony: terraces, a river, tracks, and what grows wild.
local gmm = require("gmm")
local outline = require("models.colony.kit.outline")

local land = { SIZE = 48 }

-- stylua: ignore
local TERRACES = {
  { height = 1, { 8, 34 }, { 14.5, 34 }, { 14.5, 36.5 }, { 12, 38 }, { 9, 43 }, { 5, 45 } },
  { height = 1, { 33.5, 22 }, { 33.5, 25.5 }, { 36.5, 25.5 }, { 37.5, 22 } },
  { height = 1, { 36, 18.5 }, { 42.5, 18.5 }, { 44, 14 }, { 48, 12 }, { 48, 5 } },
  { height = 1, { 40, 48 }, { 38, 42 }, { 41, 37 }, { 45, 35 }, { 48, 36 }, { 48, 48 } },
  { height = 2, { -1, -1 }, { 48, -1 }, { 48, 9 }, { 42, 11 }, { 39.5, 14.5 }, { 37.5, 15.5 }, { 37.5, 21.5 },
    { 35.5, 23.5 }, { 33.5, 23.5 }, { 33.5, 26.5 }, { 28.5, 26.5 }, { 27.5, 25 }, { 27.5, 22 }, { 28.5, 18 },
    { 27, 15.5 }, { 22, 15.5 }, { 20.5, 18 }, { 21.5, 22 }, { 21.5, 27 }, { 20.5, 28 }, { 20.5, 32.5 },
    { 18.5, 32.5 }, { 17.5, 34.5 }, { 11, 34.5 }, { 9, 37 }, { 6, 42 }, { -1, 44 } },
  { height = 3.5, { -1, -1 }, { 41, -1 }, { 37, 4 }, { 31, 7 }, { 28.5, 9 }, { 27, 15.5 }, { 22, 15.5 },
    { 20.5, 14.5 }, { 16, 14.5 }, { 12, 16 }, { 10.5, 20 }, { 10.5, 25 }, { 8, 28 }, { 7, 33 }, { -1, 36 } },
  { height = 5.5, { -1, -1 }, { 30, -1 }, { 26, 4 }, { 19, 6 }, { 14, 9 }, { 9, 11 }, { 5, 15 }, { 3.5, 21 },
    { 3, 27 }, { -1, 30 } },
}

-- stylua: ignore
local WATERS = {
  { { 22.5, 10, 1.7 }, { 24, 13, 0.8 }, { 24, 16, 0.8 }, { 24.3, 18, 1.7 }, { 25, 22, 0.9 }, { 25.3, 27, 1 },
    { 26, 31, 1.3 }, { 26.5, 35.5, 3.4 }, { 24, 41, 3.6 }, { 25, 48, 2 } },
  { { 27, 36, 3 }, { 30, 38.5, 2 } },
}

-- stylua: ignore
local TRACKS = {
  { { 33, 20, 1 }, { 31.5, 23.5, 1 }, { 31.5, 31, 0.9 }, { 35, 31, 1.6 }, { 38.5, 27.5, 1.5 }, { 40.5, 23.5, 2.2 } },
  { { 31.5, 23.5, 0.9 }, { 17, 23.5, 0.9 }, { 19, 20, 0.7 }, { 18.5, 13, 0.7 }, { 14, 13, 0.7 }, { 9, 19, 0.7 } },
  { { 19, 24, 0.7 }, { 19, 30, 0.7 }, { 15.5, 33, 0.8 }, { 15.5, 38, 0.9 }, { 19.5, 35.5, 0.9 }, { 22, 32, 0.9 },
    { 22.5, 29, 0.9 } },
  { { 22.7, 29, 0 }, { 22.7, 20, 0 } },
  { { 33, 18, 0.8 }, { 33, 14, 1.2 } },
}

--- From wet to dry. Each has a border with the next.
local TERRAINS = { "deeps", "shallows", "moss", "dust", "sand" }

---@param x number
---@param y number
---@return number
local function height_at(x, y)
  local height = 0
  for _, terrace in ipairs(TERRACES) do
    height = outline.holds(terrace, x, y) and terrace.height or height
  end
  return height
end

--- The place in TERRAINS that suits a corner. Moss fills the valley, and lies in patches above it.
---@param x number
---@param y number
---@return integer
local function dryness_at(x, y)
  local water, track = outline.distance(WATERS, x, y), outline.distance(TRACKS, x, y)
  local highest = 0
  for corner = 0, 3 do
    highest = math.max(highest, height_at(x - 0.5 + corner % 2, y - 0.5 + corner // 2))
  end
  local waver = outline.waver(0.6 * x + 3, 0.6 * y)
  if water < 0 then
    return water < -1.6 and 1 or 2
  elseif highest == 0 then
    return track < 0 and 4 or 3
  end
  return track < 0 and 5 or (track > 1.5 and waver - water / 12 > -0.05) and 3 or waver < -0.45 and 5 or 4
end

--- Raises the terraces and paints the ground.
---@param s gmm.Scene
function land.shape(s)
  local wanted = {}
  -- A tile joins two terrains at most, so a corner may be only one step drier than its neighbours.
  local function terrain_at(x, y)
    local dryness = #TERRAINS
    for dy = -3, 3 do
      for dx = -3, 3 do
        local key = x + dx + 100 * (y + dy)
        wanted[key] = wanted[key] or dryness_at(x + dx, y + dy)
        dryness = math.min(dryness, wanted[key] + math.max(math.abs(dx), math.abs(dy)))
      end
    end
    return TERRAINS[dryness]
  end
  s:terrain(terrain_at, { height = height_at, cliff = "rock" })
end

--- What grows on each terrain, by its place in TERRAINS, and what lies under a cliff.
local WILD = {
  [2] = { chance = 0.16, names = { "lilies_*" } },
  [3] = { chance = 0.6, names = { "frond_*", "frond_*", "frond_*", "frond_*", "bulbs_*", "coral_*", "boulder_1" } },
  [4] = { chance = 0.12, names = { "boulder_1", "boulder_2", "boulder_1", "frond_3", "crater_*" } },
  scree = { chance = 0.6, solid = true, names = { "crag_*", "crag_*", "crag_*", "boulder_3" } },
}

--- Scatters plants and rocks, clear of the tracks and of what has been built.
---@param s gmm.Scene
---@param paved number[][] the first and last tile of each area, as { x0, y0, x1, y1 }
function land.overgrow(s, paved)
  local data, taken = s:data(), {}
  for _, boxes in ipairs({ data.obstacles, data.floors, paved }) do
    for _, box in ipairs(boxes) do
      for y = math.floor(box[2] - 0.3), math.floor(box[4] + 0.3) do
        for x = math.floor(box[1] - 0.3), math.floor(box[3] + 0.3) do
          taken[x + 100 * y] = true
        end
      end
    end
  end
  for y = 1, land.SIZE - 2 do
    for x = 1, land.SIZE - 2 do
      local random, water = gmm.random.new(x + 100 * y), outline.distance(WATERS, x, y)
      local under_cliff = water > 0 and math.max(height_at(x - 1, y), height_at(x, y - 1)) > height_at(x, y) + 1
      local wild = WILD[under_cliff and "scree" or dryness_at(x, y)]
      local free = not taken[x + 100 * y] and outline.distance(TRACKS, x, y) > 0.7 and math.abs(water) > 0.6
      if wild and free and random:chance(wild.chance) then
        local options = { overlap = true, solid = wild.solid == true }
        s:place(random:pick(wild.names), x + random:spread(0.25), y + random:spread(0.25), options)
      end
    end
  end
end

return land
