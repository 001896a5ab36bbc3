--- The plan checker: mistakes in a layout that a picture can hide.

local boxes = require("ops.scene.boxes")

local GRAZE = 0.1 -- pieces may reach this far into each other
local CELLS, WALKER_RADIUS = 4, 0.1 -- of the search for paths

---@class gmm.Problem
---@field kind "overlap"|"unreachable"|"window"|"blocked"|"ceiling"
---@field message string
---@field origin string

---@alias gmm.Report fun(kind: string, origin: string, format: string, ...: any)

---@param piece gmm.Piece
---@return string
local function describe(piece)
  local footprint = piece.look.meta.footprint
  return ('"%s" at (%.4g, %.4g)'):format(piece.name, piece.at[1] - footprint[1] / 2, piece.at[2] - footprint[2] / 2)
end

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
    space.min[3], space.max[3] = 0, 1.5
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

--- Only pieces that touch the same tile are compared, so the work grows with their number.
---@param scene gmm.Scene
---@param report gmm.Report
local function check_pieces(scene, report)
  local on_tile = {}
  for index, piece in ipairs(scene.pieces) do
    if piece.kind ~= "decal" and not piece.overlap then
      local body, met = boxes.body(piece), {}
      local reach = piece.kind == "wall" and 0.4 or 0
      for y = math.floor(body.min[2] - reach), math.floor(body.max[2] + reach) do
        for x = math.floor(body.min[1] - reach), math.floor(body.max[1] + reach) do
          local tile = x + y * 1024
          on_tile[tile] = on_tile[tile] or {}
          for _, other in ipairs(on_tile[tile]) do
            if not met[other] then
              met[other] = true
              check_pair(scene.pieces[other], piece, report)
            end
          end
          table.insert(on_tile[tile], index)
        end
      end
    end
  end
end

---@param scene gmm.Scene
---@param report gmm.Report
local function check_ceiling(scene, report)
  local top
  for _, piece in ipairs(scene.pieces) do
    local solid = piece.kind == "wall" and boxes.of_marks(piece, "solid")
    top = solid and math.max(top or 0, math.min(solid.max[3], piece.look.meta.bounds.max[3])) or top
  end
  if top and math.abs(top - scene.ceiling) > 0.02 then
    report("ceiling", scene.origin, "the ceiling is at %g, but the walls are %.4g high", scene.ceiling, top)
  end
end

--- The cells in which a walker can stand, by x + y * columns.
---@param scene gmm.Scene
---@return table<integer, boolean>
local function free_cells(scene)
  local free, columns = {}, scene.size[1] * CELLS
  for y = 0, scene.size[2] - 1 do
    local first = y * CELLS * columns
    for x = 0, columns - 1 do
      local tile = scene.tiles[x // CELLS + y * scene.size[1] + 1]
      free[first + x] = tile ~= nil and not tile.solid
    end
    for row = 1, CELLS - 1 do
      table.move(free, first, first + columns - 1, first + row * columns)
    end
  end
  local function span(low, high, margin, cells)
    return math.max(math.ceil((low - margin) * CELLS - 0.5), 0),
      math.min(math.floor((high + margin) * CELLS - 0.5), cells - 1)
  end
  local function fill(areas, margin, value)
    for _, box in ipairs(areas) do
      local x0, x1 = span(box[1], box[3], margin, columns)
      local y0, y1 = span(box[2], box[4], margin, scene.size[2] * CELLS)
      for y = y0, y1 do
        for x = x0, x1 do
          free[x + y * columns] = value
        end
      end
    end
  end
  fill(boxes.floors(scene.pieces), 0, true)
  fill(boxes.obstacles(scene.pieces), WALKER_RADIUS, false)
  return free
end

--- Reaches the rows of free cells that these lie in, and returns a cell of each such row that they touch.
---@param cells integer[]
---@param free table<integer, boolean>
---@param reached table<integer, boolean>
---@param columns integer
---@return integer[]
local function spread(cells, free, reached, columns)
  local around = {}
  for _, cell in ipairs(cells) do
    if free[cell] and not reached[cell] then
      local first, last, row = cell, cell, cell - cell % columns
      while first > row and free[first - 1] do
        first = first - 1
      end
      while last < row + columns - 1 and free[last + 1] do
        last = last + 1
      end
      local above, below = false, false
      for at = first, last do
        local up, down = free[at - columns], free[at + columns]
        if up and not above then
          around[#around + 1] = at - columns
        end
        if down and not below then
          around[#around + 1] = at + columns
        end
        reached[at], above, below = true, up, down
      end
    end
  end
  return around
end

--- Every door must be reached from the first, and indoors so must every tile that is clear.
---@param scene gmm.Scene
---@param report gmm.Report
local function check_paths(scene, report)
  local start = scene.start or scene.doors[1] and scene.doors[1].at
  if not start then
    return
  end
  local free, columns, reached = free_cells(scene), scene.size[1] * CELLS, {}
  for cell = 1, #free do
    reached[cell] = false -- a list, which fills much faster than a hash
  end
  local function middle_cells(at)
    local cell = math.floor(at[1] * CELLS - 0.5) + math.floor(at[2] * CELLS - 0.5) * columns
    return { cell, cell + 1, cell + columns, cell + columns + 1 }
  end
  local function count(cells, at)
    local a, b, c, d = table.unpack(middle_cells(at))
    return (cells[a] and 1 or 0) + (cells[b] and 1 or 0) + (cells[c] and 1 or 0) + (cells[d] and 1 or 0)
  end
  local function all_doors_reached()
    for _, door in ipairs(scene.doors) do
      if count(reached, door.at) == 0 then
        return false
      end
    end
    return true
  end
  local front = middle_cells(start)
  while front[1] and (scene.ceiling or not all_doors_reached()) do
    front = spread(front, free, reached, columns)
  end

  for _, door in ipairs(scene.doors) do
    if count(reached, door.at) == 0 then
      report("unreachable", door.origin, 'the door to "%s" cannot be reached', door.to)
    end
  end
  local lost = {}
  for index = 0, scene.ceiling and scene.size[1] * scene.size[2] - 1 or -1 do
    local x, y = index % scene.size[1], index // scene.size[1]
    if count(free, { x + 0.5, y + 0.5 }) == 4 and count(reached, { x + 0.5, y + 0.5 }) == 0 then
      lost[#lost + 1] = ("(%d, %d)"):format(x, y)
    end
  end
  if lost[1] then
    local shown = table.concat(lost, ", ", 1, math.min(#lost, 8)) .. (lost[9] and " and more" or "")
    report("unreachable", scene.origin, "no path leads from the door to %s", shown)
  end
end

--- What looks wrong in the plan, such as a blocked door.
---@param scene gmm.Scene
---@return gmm.Problem[]
return function(scene)
  local problems = {}
  local function report(kind, origin, format, ...)
    problems[#problems + 1] = { kind = kind, origin = origin, message = format:format(...) }
  end
  check_pieces(scene, report)
  check_paths(scene, report)
  if scene.ceiling then
    check_ceiling(scene, report)
  end
  return problems
end
