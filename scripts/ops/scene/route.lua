--- Lays a walker's round on the ground and the floors. A walker keeps to its level: it takes the highest surface that
--- is at most a step above its feet.

local boxes = require("ops.scene.boxes")
local footing = require("ops.scene.footing")
local relief = require("ops.scene.relief")

local STRETCH = 8 -- tiles of a leg for which floors are looked up at once
local HAIR = 1e-6

--- Internal: where a walker rises or drops by more than a step.
---@class gmm.Leap
---@field at number[] x, y
---@field rise number

--- Internal: a part of a leg on one plane.
---@class gmm.Span
---@field first number how far along the leg it starts, from 0 to 1
---@field last number
---@field from number the height at its start
---@field to number

---@param leg gmm.Leg
---@param part number
---@return number x
---@return number y
local function point_on(leg, part)
  local from, to = leg.from, leg.to
  if part == 1 then
    return to[1], to[2]
  end
  return from[1] + (to[1] - from[1]) * part, from[2] + (to[2] - from[2]) * part
end

--- Whether all the tiles of an area are level, at one height.
---@param scene gmm.Scene
---@param low number[] x, y
---@param high number[]
---@return boolean
local function is_level(scene, low, high)
  local heights, slopes, width, z = scene.heights, scene.slopes, scene.size[1], nil
  local left, back = footing.tile(scene, low[1], low[2])
  local right, front = footing.tile(scene, high[1], high[2])
  for row = back, front do
    for index = left + row * width + 1, right + row * width + 1 do
      z = z or heights[index] or 0
      if (heights[index] or 0) ~= z or slopes[index] then
        return false
      end
    end
  end
  return true
end

--- The floors that a stretch of a leg crosses, and the parts of the leg at which a floor or a plane may end, in order.
---@param scene gmm.Scene
---@param leg gmm.Leg
---@param first number
---@param last number
---@return { enters: number, leaves: number, top: number }[] crossed
---@return number[] cuts
local function cuts_of(scene, leg, first, last)
  local from, way = leg.from, { leg.to[1] - leg.from[1], leg.to[2] - leg.from[2] }
  local crossed, cuts, low, high = {}, { last }, {}, {}
  for axis = 1, 2 do
    local a, b = from[axis] + way[axis] * first, from[axis] + way[axis] * last
    low[axis], high[axis] = math.min(a, b), math.max(a, b)
  end
  for axis = 1, is_level(scene, low, high) and 0 or 2 do
    for line = math.floor(low[axis]) + 1, math.ceil(high[axis]) - 1 do
      cuts[#cuts + 1] = (line - from[axis]) / way[axis]
    end
  end
  for _, floor in ipairs(footing.floors(scene, low[1], low[2], high[1], high[2])) do
    local enters, leaves = boxes.crossing(floor, from, way)
    if math.max(enters, first) < math.min(leaves, last) then
      crossed[#crossed + 1] = { enters = enters, leaves = leaves, top = floor[5] }
      cuts[#cuts + 1] = math.max(enters, first)
      cuts[#cuts + 1] = math.min(leaves, last)
    end
  end
  table.sort(cuts)
  return crossed, cuts
end

--- Adds to a leg's spans, or lengthens the last one if the new one goes straight on.
---@param spans gmm.Span[]
---@param first number
---@param last number
---@param from number
---@param to number
local function extend(spans, first, last, from, to)
  local span = spans[#spans]
  local ahead = span and span.to + (span.to - span.from) * (last - first) / (span.last - span.first)
  if span and math.abs(span.to - from) < HAIR and math.abs(ahead - to) < HAIR then
    span.last, span.to = last, to
  else
    spans[#spans + 1] = { first = first, last = last, from = from, to = to }
  end
end

--- Walks a part of a leg that lies on one plane of the ground, and on the same floors throughout.
---@param scene gmm.Scene
---@param leg gmm.Leg
---@param spans gmm.Span[]
---@param crossed { enters: number, leaves: number, top: number }[]
---@param first number
---@param last number
---@param z number the height before it
---@return number z after it
local function cross_tile(scene, leg, spans, crossed, first, last, z)
  local middle, width = (first + last) / 2, scene.size[1]
  local column, row = footing.tile(scene, point_on(leg, middle))
  local from = relief.on_tile(scene, column, row, point_on(leg, first))
  local to = relief.on_tile(scene, column, row, point_on(leg, last))
  local top
  for _, floor in ipairs(crossed) do
    local offered = floor.enters < middle and middle < floor.leaves and floor.top <= z + boxes.STEP + HAIR
    top = offered and math.max(top or floor.top, floor.top) or top
  end
  if top and (from - top) * (to - top) < -HAIR then -- a slope passes through the floor
    local meets = first + (last - first) * (top - from) / (to - from)
    extend(spans, first, meets, math.max(from, top), top)
    first, from = meets, top
  end
  local sunken = from == 0 and to == 0 and not footing.is_firm(scene, column + row * width + 1)
  if top and (sunken or top > (from + to) / 2) then
    from, to = top, top
  end
  extend(spans, first, last, from, to)
  return to
end

---@param scene gmm.Scene
---@param leg gmm.Leg
---@param z number the height at which it is begun
---@return gmm.Span[]
local function spans_of(scene, leg, z)
  local length = math.max(math.abs(leg.to[1] - leg.from[1]), math.abs(leg.to[2] - leg.from[2]))
  if length < 1e3 * HAIR or not scene.hilly and not footing.all_floors(scene)[1] then
    return { { first = 0, last = 1, from = z, to = z } }
  end
  local spans, count, reached = {}, math.ceil(length / STRETCH), 0
  for stretch = 1, count do
    local crossed, cuts = cuts_of(scene, leg, (stretch - 1) / count, stretch / count)
    for _, cut in ipairs(cuts) do
      if (cut - reached) * length > HAIR then
        z, reached = cross_tile(scene, leg, spans, crossed, reached, cut, z), cut
      end
    end
  end
  spans[#spans].last = 1
  return spans
end

--- The levels at a waypoint. Since walkers may swim, water counts where a floor lies high above it.
---@param scene gmm.Scene
---@param at number[]
---@return number[]
local function levels_at(scene, at)
  local levels, ground = footing.levels(scene, at), relief.at(scene, at[1], at[2])
  levels[#levels + 1] = levels[1] - ground >= boxes.HEADROOM and ground or nil
  return levels
end

--- The first leg that starts where there is no doubt of the level, and that level. Failing that, it is the lowest.
---@param scene gmm.Scene
---@param round gmm.Round
---@return integer
---@return number z
local function anchor_of(scene, round)
  for i, leg in ipairs(round.legs) do
    local levels = levels_at(scene, leg.from)
    if round.heights[i] or not levels[2] then
      return i, footing.nearest(levels, round.heights[i] or 0)
    end
  end
  return 1, footing.levels(scene, round.legs[1].from)[1]
end

---@param scene gmm.Scene
---@param round gmm.Round
---@return gmm.Leg[] legs straight in x, y and z
---@return gmm.Leap? leap the first
return function(scene, round)
  local anchor, z = anchor_of(scene, round)
  local count, spans = #round.legs, {}
  for turn = 0, count - 1 do
    local i = (anchor - 1 + turn) % count + 1
    local leg, height = round.legs[i], round.heights[i]
    spans[i] = spans_of(scene, leg, height and footing.nearest(levels_at(scene, leg.from), height) or z)
    z = spans[i][#spans[i]].to
  end

  local legs, leap = {}, nil
  z = spans[count][#spans[count]].to
  for i, leg in ipairs(round.legs) do
    for _, span in ipairs(spans[i]) do
      local from, to = { point_on(leg, span.first) }, { point_on(leg, span.last) }
      from[3], to[3] = span.from, span.to
      legs[#legs + 1] = { from = from, to = to, seconds = leg.seconds * (span.last - span.first), look = leg.look }
      leap = leap or math.abs(span.from - z) > boxes.STEP + HAIR and { at = from, rise = span.from - z } or nil
      z = span.to
    end
  end
  return legs, leap
end
