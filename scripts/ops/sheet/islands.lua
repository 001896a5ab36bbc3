--- The separate shapes of a keyed picture, with poses that touch each other parted.

local figure = require("native.figure")
local stats = require("ops.sheet.stats")

---@class gmm.PoseBox
---@field x integer
---@field y integer
---@field width integer
---@field height integer

---@class gmm.Extent
---@field left integer
---@field top integer
---@field right integer
---@field bottom integer

---@class gmm.Island: gmm.Extent
---@field id integer
---@field x number the centre of mass
---@field y number
---@field area number
---@field colors number[] the area of each of 27 colours

---@class gmm.Islands
---@field picture gmm.Image
---@field labels gmm.Image
---@field list gmm.Island[] largest first
---@field typical gmm.Island half of what is drawn lies in islands at least as large
---@field parted boolean whether poses touched

local islands = {}

local MOST_JOINED, MOST_STUDIED, MOST_SEEDS = 16, 64, 1024
local NECK = 0.45 -- poses touch over less than this share of their extent

---@param extents gmm.Extent[]
---@return gmm.PoseBox
function islands.box(extents)
  local left, top, right, bottom = math.maxinteger, math.maxinteger, 0, 0
  for _, it in ipairs(extents) do
    left, top = math.min(left, it.left), math.min(top, it.top)
    right, bottom = math.max(right, it.right), math.max(bottom, it.bottom)
  end
  return { x = left, y = top, width = right - left, height = bottom - top }
end

--- The pieces alone, in the box round them.
---@param found gmm.Islands
---@param pieces gmm.Island[]
---@return gmm.Image
function islands.cut(found, pieces)
  local ids = {}
  for i, piece in ipairs(pieces) do
    ids[i] = piece.id
  end
  return figure.cut(found.picture, found.labels, ids, islands.box(pieces))
end

--- The share of colours that two islands have in common.
---@param a gmm.Island
---@param b gmm.Island
---@return number
function islands.likeness(a, b)
  return stats.sum(a.colors, function(area, i)
    return math.min(area / a.area, b.colors[i] / b.area)
  end)
end

--- A bar or a lattice between the cells, which touches no pose.
---@param island gmm.Island
---@param picture gmm.Image
---@return boolean
local function is_divider(island, picture)
  local width, height = island.right - island.left, island.bottom - island.top
  local across, down = width > 0.85 * picture.width, height > 0.85 * picture.height
  return across and height < width / 30
    or down and width < height / 15
    or across and down and island.area < 0.1 * width * height
end

---@param picture gmm.Image
---@param seeds gmm.PoseBox[]
---@param ruled boolean
---@return gmm.Islands
local function survey(picture, seeds, ruled)
  local all, labels = figure.islands(picture, seeds, ruled)
  local list, rest = {}, 0
  for id, island in ipairs(all) do
    if not (ruled and all[3] and is_divider(island, picture)) then
      island.id, list[#list + 1], rest = id, island, rest + island.area / 2
    end
  end
  list = stats.sorted(list, function(island)
    return -island.area
  end)
  local found = { picture = picture, labels = labels, list = list, parted = #seeds > 0 }
  for _, island in ipairs(list) do
    found.typical, rest = rest > 0 and island or found.typical, rest - island.area
  end
  return found
end

--- Where a profile falls into so many lobes of like area, with a neck between each two; nil if it does not.
---@param profile number[]
---@param count integer
---@return integer[]? edges from 0 to the profile's length
local function lobes(profile, count)
  local edges, pitch, least, most = { 0 }, #profile / count, math.huge, 0
  for i = 1, count - 1 do
    local neck = math.floor(i * pitch)
    for at = math.ceil((i - 0.3) * pitch), math.floor((i + 0.3) * pitch) do
      neck = profile[at] < profile[neck] and at or neck
    end
    edges[i + 1] = neck
  end
  edges[count + 1] = #profile
  for i = 1, count do
    local area, peak = 0, 0
    for at = edges[i] + 1, edges[i + 1] do
      area, peak = area + profile[at], math.max(peak, profile[at])
    end
    if math.max(i > 1 and profile[edges[i]] or 0, i < count and profile[edges[i + 1]] or 0) > NECK * peak then
      return nil
    end
    least, most = math.min(least, area), math.max(most, area)
  end
  return least > 0.65 * most and edges or nil
end

--- The finest such division.
---@param profile number[]
---@param narrowest number
---@return integer[] edges
local function divide(profile, narrowest)
  for count = math.min(math.floor(#profile / math.max(narrowest, 8)), MOST_JOINED), 2, -1 do
    local edges = lobes(profile, count)
    if edges then
      return edges
    end
  end
  return { 0, #profile }
end

--- Adds the middle of each cell of a grid.
---@param seeds gmm.PoseBox[]
---@param corner gmm.Extent
---@param xs integer[]
---@param ys integer[]
local function sow(seeds, corner, xs, ys)
  for row = 2, #ys do
    for column = 2, #seeds < MOST_SEEDS - #xs and #xs or 0 do
      local width, height = xs[column] - xs[column - 1], ys[row] - ys[row - 1]
      local x, y = corner.left + xs[column - 1] + width // 3, corner.top + ys[row - 1] + height // 4
      seeds[#seeds + 1] = { x = x, y = y, width = width // 3 + 1, height = height // 2 + 1 }
    end
  end
end

--- How near each other the islands stand, but for one; 0 if there are too few to tell.
---@param list gmm.Island[]
---@param except gmm.Island
---@return number
local function spacing(list, except)
  local nearest, couples = math.huge, 0
  for i, one in ipairs(list) do
    for j = 1, i - 1 do
      local other = list[j]
      if one ~= except and other ~= except then
        nearest, couples =
          math.min(nearest, math.max(math.abs(one.x - other.x), math.abs(one.y - other.y))), couples + 1
      end
    end
  end
  return couples >= 6 and nearest or 0
end

--- A head on a neck makes two lobes too. So lobes are poses only if one as large stands alone, if they make a long
--- row, or if the user counts more poses than there are islands.
---@param found gmm.Islands
---@param count? integer
---@return gmm.PoseBox[]
local function seeds_at_lobes(found, count)
  local seeds, large = {}, {}
  for i, island in ipairs(found.list) do
    large[i] = i <= MOST_STUDIED and island.area >= found.list[1].area / (1.5 * MOST_JOINED) and island or nil
  end
  local too_few = count
    and count
      > stats.sum(large, function(island)
        return island.area > 0.3 * found.typical.area and 1 or 0
      end)
  for _, island in ipairs(large) do
    local columns, rows = figure.profile(islands.cut(found, { island }))
    local xs, ys = divide(columns, #rows / 5), divide(rows, #columns / 5)
    for _, way in ipairs({ { xs, ys }, { xs, { 0, #rows } }, { { 0, #columns }, ys } }) do
      local across, down = #way[1] - 1, #way[2] - 1
      local _, misfit = stats.least(large, function(other)
        local ratio = other.area * across * down / island.area
        local tall = (other.bottom - other.top) * down / #rows
        return islands.likeness(island, other) > 0.7 and math.max(ratio, 1 / ratio, tall, 1 / tall) or math.huge
      end)
      local long = down == 1 and across >= 3 and #columns > 0.3 * found.picture.width and #columns > 1.5 * #rows
      -- The posts of an arch are far nearer each other than poses are.
      local fits = misfit < 1.25 and math.max(#columns / across, #rows / down) >= 0.65 * spacing(large, island)
      if across * down > 1 and (fits or long or too_few and down == 1) then
        sow(seeds, island, way[1], way[2])
        break
      end
    end
  end
  return seeds
end

--- The middles of a grid's cells that an island covers, if it covers several.
---@param from integer
---@param to integer
---@param pitch number
---@return integer[] edges from `from`
local function covered(from, to, pitch)
  local edges = {}
  for cell = math.ceil(from / pitch - 0.4), math.floor(to / pitch + 0.4) do
    edges[#edges + 1] = math.floor(cell * pitch) - from
  end
  return #edges > 2 and edges or { 0, to - from }
end

---@param found gmm.Islands
---@param grid integer[]
---@return gmm.PoseBox[]
local function seeds_in_cells(found, grid)
  local seeds, share = {}, stats.sum(found.list, function(island)
    return island.area / (grid[1] * grid[2])
  end)
  for _, island in ipairs(found.list) do
    local xs = covered(island.left, island.right, found.picture.width / grid[1])
    local ys = covered(island.top, island.bottom, found.picture.height / grid[2])
    if #xs + #ys > 4 and island.area > 1.5 * share then
      sow(seeds, island, xs, ys)
    end
  end
  return seeds
end

---@param picture gmm.Image keyed
---@param count? integer of poses
---@param grid? integer[] columns and rows
---@return gmm.Islands
function islands.find(picture, count, grid)
  local found = survey(picture, {}, true)
  if not found.list[2] or found.list[2].area < found.list[1].area / 50 then
    local whole = survey(picture, {}, false)
    -- With one figure, a line from edge to edge is its spear or its staff.
    if not found.list[1] or not (count or grid or seeds_at_lobes(found)[1]) then
      return whole
    end
  end
  local seeds = grid and seeds_in_cells(found, grid) or seeds_at_lobes(found, count)
  return seeds[1] and survey(picture, seeds, true) or found
end

return islands
