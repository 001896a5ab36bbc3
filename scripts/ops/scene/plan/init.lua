--- The plan checker: mistakes in a layout that a picture can hide.

local boxes = require("ops.scene.boxes")
local check_heights = require("ops.scene.plan.heights")
local check_paths = require("ops.scene.plan.paths")
local check_walkers = require("ops.scene.plan.walkers")
local describe = require("ops.scene.plan.describe")
local relief = require("ops.scene.relief")

local GRAZE = 0.1 -- pieces may reach this far into each other
local RIVALS = 32 -- a piece is compared with this many of those that came before it on a tile
local ROW, HAIR = 1 << 12, 1e-6

--- How far from its body a piece looks for others. A wall keeps the space before it clear.
local REACH = { wall = 0.45, hanging = 0, object = -GRAZE / 2 }

---@class gmm.Problem
---@field kind "overlap"|"unreachable"|"window"|"blocked"|"ceiling"|"cliff"|"buried"|"overhang"|"height"
---@field message string
---@field origin string

---@alias gmm.Report fun(kind: string, origin: string, format: string, ...: any)

--- A hanging is given some depth, since it may be thinner than a graze.
---@param piece gmm.Piece
---@return gmm.Box
local function body_of(piece)
  local body = boxes.body(piece)
  if piece.kind == "hanging" then
    local across = piece.side:find("x") and 1 or 2
    body.min[across], body.max[across] = body.min[across] - GRAZE / 2, body.max[across] + GRAZE / 2
  end
  return body
end

--- The space before a wall piece's window or doorway, which should stay clear.
---@param wall gmm.Piece
---@return gmm.Box? space
---@return string? opening
local function clearance(wall)
  local space, opening = boxes.of_marks(wall, "glass"), "window"
  local across = wall.side:find("x") and 1 or 2
  if not space and (wall.look.meta.role == "door" or wall.name:find("door")) then
    space, opening = boxes.body(wall), "door"
    space.min[3 - across], space.max[3 - across] = wall.at[3 - across] - 0.3, wall.at[3 - across] + 0.3
    space.min[3], space.max[3] = wall.at[3], wall.at[3] + 1.5
  end
  if space then
    space.min[across], space.max[across] = space.min[across] - 0.45, space.max[across] + 0.45
  end
  return space, opening
end

---@param a gmm.Piece
---@param b gmm.Piece
---@param report gmm.Report
local function check_pair(a, b, report)
  if b.kind == "wall" then
    a, b = b, a
  end
  if b.kind == "wall" then
    if a.side == b.side and a.at[1] == b.at[1] and a.at[2] == b.at[2] then
      report("overlap", a.origin, "%s overlaps %s", describe(a), describe(b))
    end
    return
  end
  local body = body_of(b)
  if a.kind == "wall" then
    local space, opening = clearance(a)
    if space and boxes.overlap(space, body) > GRAZE then
      local curtain = b.look.meta.role == "curtain" or b.name:find("curtain")
      if b.kind == "hanging" and a.side == b.side and not curtain then
        return report("window", b.origin, "%s hangs on a %s", describe(b), opening)
      elseif b.kind == "object" and (opening == "door" or body.max[3] > (space.min[3] + space.max[3]) / 2) then
        return report("blocked", b.origin, "%s blocks the %s of %s", describe(b), opening, describe(a))
      end
    end
  end
  if boxes.overlap(a.kind == "wall" and boxes.of_marks(a, "solid") or body_of(a), body) > GRAZE then
    report("overlap", b.origin, "%s overlaps %s", describe(b), describe(a))
  end
end

--- Seen from above, where a piece could be at fault with another: x0, y0, x1 and y1 about its origin.
---@param piece gmm.Piece
---@return number[]
local function range_of(piece)
  local body, reach = boxes.body_at(piece.look.meta, { 0, 0, 0 }), REACH[piece.kind]
  return { body.min[1] - reach, body.min[2] - reach, body.max[1] + reach, body.max[2] + reach }
end

--- Only pieces that touch the same tile are compared, so the work grows with their number.
---@param scene gmm.Scene
---@param report gmm.Report
local function check_overlaps(scene, report)
  local on_tile, met, ranges, floor = {}, {}, { wall = {}, object = {}, hanging = {} }, math.floor
  for index, piece in ipairs(scene.pieces) do
    if piece.kind ~= "decal" and not piece.overlap then
      local known, at = ranges[piece.kind], piece.at
      local range = known[piece.look] or range_of(piece)
      known[piece.look] = range
      for y = floor(at[2] + range[2]), floor(at[2] + range[4]) do
        for x = floor(at[1] + range[1]), floor(at[1] + range[3]) do
          local others = on_tile[x + y * ROW] or {}
          for i = math.max(#others - RIVALS + 1, 1), #others do
            if met[others[i]] ~= index then
              met[others[i]] = index
              check_pair(scene.pieces[others[i]], piece, report)
            end
          end
          on_tile[x + y * ROW], others[#others + 1] = others, index
        end
      end
    end
  end
end

--- A room's walls stand at 0, so raised ground may cover their openings.
---@param scene gmm.Scene
---@param report gmm.Report
local function check_openings(scene, report)
  for _, piece in ipairs(scene.pieces) do
    if piece.kind == "wall" then
      local space, opening = clearance(piece)
      local way = relief.WAYS[piece.side]
      local column, row = math.floor(piece.at[1]), math.floor(piece.at[2])
      local z = relief.on_tile(scene, column, row, column + (1 + way[1]) / 2, row + (1 + way[2]) / 2)
      if
        space and z > (opening == "door" and space.min[3] + boxes.STEP + HAIR or (space.min[3] + space.max[3]) / 2)
      then
        report("blocked", piece.origin, "ground that is %.4g high blocks the %s of %s", z, opening, describe(piece))
      end
    end
  end
end

---@param scene gmm.Scene
---@param report gmm.Report
local function check_ceiling(scene, report)
  local top, highest = nil, 0
  for _, piece in ipairs(scene.pieces) do
    local solid = piece.kind == "wall" and boxes.of_marks(piece, "solid")
    top = solid and math.max(top or 0, math.min(solid.max[3], piece.look.meta.bounds.max[3])) or top
  end
  if top and math.abs(top - scene.ceiling) > 0.02 then
    report("ceiling", scene.origin, "the ceiling is at %g, but the walls are %.4g high", scene.ceiling, top)
  end
  for index = 1, scene.hilly and scene.size[1] * scene.size[2] or 0 do
    highest = math.max(highest, scene.heights[index] or 0)
  end
  if highest > scene.ceiling + 0.02 then
    report("ceiling", scene.origin, "the ceiling is at %g, but the ground rises to %.4g", scene.ceiling, highest)
  end
end

--- What looks wrong in the plan, such as a blocked door.
---@param scene gmm.Scene
---@return gmm.Problem[]
return function(scene)
  scene:settled()
  local problems = {}
  local function report(kind, origin, format, ...)
    problems[#problems + 1] = { kind = kind, origin = origin, message = format:format(...) }
  end
  check_overlaps(scene, report)
  if scene.hilly then
    check_openings(scene, report)
  end
  check_heights(scene, report)
  check_paths(scene, report)
  check_walkers(scene, report)
  if scene.ceiling then
    check_ceiling(scene, report)
  end
  return problems
end
