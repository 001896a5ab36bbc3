--- Checks walkers' rounds for cliffs, and for pieces that swallow them.

local boxes = require("ops.scene.boxes")
local describe = require("ops.scene.plan.describe")
local footing = require("ops.scene.footing")
local walkers = require("ops.scene.walkers")

local STRETCH = 8 -- tiles of a leg for which pieces are looked up at once
local CORNERS = { { -1, -1 }, { 1, -1 }, { -1, 1 }, { 1, 1 } }

--- Internal: x0, y0, x1, y1, z0 and z1.
---@alias gmm.Solid { [integer]: number, piece: gmm.Piece }

--- What is solid in an area, floors too.
---@param scene gmm.Scene
---@param known table<string, table<gmm.Look, gmm.Box[]>> the boxes of each kind of piece and look so far
---@param ... number x0, y0, x1 and y1
---@return gmm.Solid[]
local function solids_in(scene, known, ...)
  local solids = {}
  for _, piece in ipairs(footing.pieces(scene, ...)) do
    if piece.solid and not piece.overlap then
      local by_look, x, y, z = known[piece.kind], table.unpack(piece.at)
      by_look[piece.look] = by_look[piece.look] or boxes.solids(piece)
      for _, list in ipairs({ by_look[piece.look], piece.look.meta.floors }) do
        for _, box in ipairs(list) do
          local min, max = box.min, box.max
          solids[#solids + 1] =
            { x + min[1], y + min[2], x + max[1], y + max[2], z + min[3], z + max[3], piece = piece }
        end
      end
    end
  end
  return solids
end

--- Whether every corner of a body is in something solid. Less than that is a graze.
---@param solids gmm.Solid[]
---@param at number[]
---@return boolean
local function is_buried(solids, at)
  for _, corner in ipairs(CORNERS) do
    local x, y, within = at[1] + corner[1] * boxes.RADIUS, at[2] + corner[2] * boxes.RADIUS, false
    for _, box in ipairs(solids) do
      within = within
        or box[1] <= x and x <= box[3] and box[2] <= y and y <= box[4] and boxes.stops(box[5], box[6], at[3])
    end
    if not within then
      return false
    end
  end
  return true
end

--- The first piece that a leg is buried in. Each is tried half way through.
---@param scene gmm.Scene
---@param known table
---@param leg gmm.Leg
---@return gmm.Piece?
local function burial_of(scene, known, leg)
  local from, to, reach = leg.from, leg.to, boxes.RADIUS
  local way = { to[1] - from[1], to[2] - from[2], to[3] - from[3] }
  local function point_at(part)
    return { from[1] + way[1] * part, from[2] + way[2] * part, from[3] + way[3] * part }
  end
  local count = math.max(math.ceil(math.max(math.abs(way[1]), math.abs(way[2])) / STRETCH), 1)
  for stretch = 1, count do
    local first, last = (stretch - 1) / count, stretch / count
    local a, b = point_at(first), point_at(last)
    local x0, y0, x1, y1 = math.min(a[1], b[1]), math.min(a[2], b[2]), math.max(a[1], b[1]), math.max(a[2], b[2])
    local solids = solids_in(scene, known, x0 - reach, y0 - reach, x1 + reach, y1 + reach)
    for _, box in ipairs(solids) do
      local enters, leaves = boxes.crossing(box, from, way)
      enters, leaves = math.max(enters, first), math.min(leaves, last)
      local at = enters <= leaves and point_at((enters + leaves) / 2)
      if at and boxes.stops(box[5], box[6], at[3]) and is_buried(solids, at) then
        return box.piece
      end
    end
  end
end

---@param scene gmm.Scene
---@param report gmm.Report
return function(scene, report)
  local known = { wall = {}, object = {}, decal = {} }
  for i, walker in ipairs(walkers.of(scene)) do
    local origin, leap, piece = (scene.walkers[i] --[[@as gmm.Round]]).origin, walkers.leaps(scene)[i], nil
    if leap then
      local format = 'the walker "%s" goes %s a cliff of %.4g at (%.4g, %.4g)'
      local x, y, way = leap.at[1] - 0.5, leap.at[2] - 0.5, leap.rise > 0 and "up" or "down"
      report("cliff", origin, format, walker.model, way, math.abs(leap.rise), x, y)
    end
    for _, leg in ipairs(walker.legs) do
      piece = piece or burial_of(scene, known, leg)
    end
    if piece then
      local format = 'the walker "%s" is buried in %s; walkers stand only on the ground and on floors'
      report("buried", origin, format, walker.model, describe(piece))
    end
  end
end
