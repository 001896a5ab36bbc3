--- Finds the eight directions in the keyed frames of a turn, which count from 0.

local measures = require("ops.sheet.distance")

local distances, typical_step = measures.between, measures.typical_step

local HALF = 48 -- views in half a turn

--- Whether a frame shows what an earlier one did.
---@param distance fun(a: integer, b: integer): number
---@param frame integer
---@param within number
---@return boolean
local function retraces(distance, frame, within)
  for earlier = 0, frame - 2 do
    if distance(earlier, frame) < within then
      return true
    end
  end
  return false
end

--- How far each frame has turned, in no unit. Pauses add nothing, and turning back takes away.
---@param distance fun(a: integer, b: integer): number
---@param count integer
---@return number[] progress
---@return integer sense 1 if the face first moves to the right
local function progress_of(distance, count)
  local usual, strides, ways, lean = typical_step(distance, 0, count - 1, 0.7), {}, {}, 0
  for i = 1, count - 1 do
    local flow = 0
    for near = math.max(i - 1, 1), math.min(i + 1, count - 1) do
      flow = flow + distance(count, near)
    end
    -- Some views change faster than others at one speed, hence the low power.
    local change = distance(i - 1, i) / usual
    strides[i], ways[i] = change < 0.25 and 0 or change ^ 0.35, flow < 0 and -1 or 1
    lean = lean + strides[i] * ways[i]
  end
  local sense, progress = lean < 0 and -1 or 1, { [0] = 0 }
  for i = 1, count - 1 do
    -- Flow misleads on plain surfaces, so it takes both signs of turning back.
    local back = ways[i] ~= sense and retraces(distance, i, 0.6 * math.max(distance(i - 1, i), usual))
    progress[i] = progress[i - 1] + (back and -strides[i] or strides[i])
  end
  return progress, sense
end

---@param count integer
---@param cost fun(frame: integer): number
---@return integer
local function cheapest(count, cost)
  local best = 0
  for frame = 1, count - 1 do
    best = cost(frame) < cost(best) and frame or best
  end
  return best
end

--- Pairs two runs of views in order, by dynamic time warping, and keeps near the diagonal where they all look alike.
---@param mismatch fun(a: integer, b: integer): number for a and b from 0 to HALF
---@return number[] partners for each a, the mean b that it pairs with
---@return number[] inverse for each b, the mean a
---@return number cost
local function align(mismatch)
  local totals, from, detour = { [0] = 0 }, {}, 0
  for a = 0, HALF do
    detour = detour + 0.2 * mismatch(a, a) / HALF
  end
  for cell = 1, (HALF + 1) * (HALF + 1) - 1 do
    local a, b = cell // (HALF + 1), cell % (HALF + 1)
    totals[cell] = math.huge
    for _, move in ipairs({ { 1, 1 }, { 1, 0 }, { 0, 1 } }) do
      local before = cell - move[1] * (HALF + 1) - move[2]
      if a >= move[1] and b >= move[2] then
        local total = totals[before] + (move[1] == move[2] and 2 * mismatch(a, b) or mismatch(a, b) + detour)
        if total < totals[cell] then
          totals[cell], from[cell] = total, before
        end
      end
    end
  end
  local partners, inverse, last_b, last_a, cell = {}, {}, {}, {}, #totals
  while cell do
    local a, b = cell // (HALF + 1), cell % (HALF + 1)
    last_b[a], last_a[b] = last_b[a] or b, last_a[b] or a
    partners[a], inverse[b], cell = (last_b[a] + b) / 2, (last_a[b] + a) / 2, from[cell]
  end
  return partners, inverse, totals[#totals]
end

--- Evens out changes of speed. A figure's silhouette is the mirror image of the one half a turn on and, if it is
--- symmetrical, of the one as far round the other way. So four places in the turn tell each angle.
---@param views integer[] frames at even steps of progress, from 0 to 2 * HALF
---@param mirrored fun(a: integer, b: integer): number
---@return number[] angles of the views, in those steps
local function angles_of(views, mirrored)
  local opposite, opposite_back, opposite_cost = align(function(a, b)
    return mirrored(views[a], views[HALF + b])
  end)
  local twin, twin_back, twin_cost = align(function(a, b)
    return mirrored(views[a], views[2 * HALF - b])
  end)
  local function at(list, place)
    return (list[math.floor(place)] + list[math.ceil(place)]) / 2
  end
  local angles, symmetry = {}, math.max(0, math.min(1, 2 * (1.3 - twin_cost / (opposite_cost + 1e-3))))
  for i = 0, HALF do
    angles[i] = (i + opposite[i] + symmetry * (twin[i] + HALF - at(twin_back, HALF - opposite[i]))) / (2 + 2 * symmetry)
    local first = opposite_back[i]
    angles[HALF + i] = HALF
      + (i + first + symmetry * (at(twin, first) + HALF - twin_back[HALF - i])) / (2 + 2 * symmetry)
  end
  angles[0], angles[HALF] = 0, HALF
  return angles
end

--- The frame for each direction, in one full turn that starts facing south.
---@param frames gmm.Image[]
---@return table<string, integer>
return function(frames)
  local count, distance, mirrored = #frames, distances(frames), distances(frames, true)
  local progress, sense = progress_of(distance, count)
  local total = progress[count - 1]
  local home = cheapest(count, function(frame)
    return progress[frame] >= 0.75 * total and distance(0, frame) or math.huge
  end)
  -- Seen from behind, any figure has the mirror image of its silhouette from the front.
  local back = cheapest(count, function(frame)
    return math.abs(progress[frame] - progress[home] / 2) <= 0.12 * total and mirrored(0, frame) or math.huge
  end)
  ---@param place number from 0 to 2 * HALF
  local function frame_at(place)
    local target = place <= HALF and progress[back] * place / HALF
      or progress[back] + (progress[home] - progress[back]) * (place - HALF) / HALF
    return cheapest(count, function(frame)
      return math.abs(progress[frame] - target)
    end)
  end
  local views, picks = {}, {}
  for place = 0, 2 * HALF do
    views[place] = frame_at(place)
  end
  local angles = angles_of(views, mirrored)
  for i, name in ipairs({ "S", "SE", "E", "NE", "N", "NW", "W", "SW" }) do
    local target = sense * (i - 1) % 8 * HALF / 4
    picks[name] = views[cheapest(2 * HALF, function(place)
      return math.abs(angles[place] - target)
    end)]
  end
  return picks
end
