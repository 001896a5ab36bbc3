--- Checks how pieces stand on raised ground, and where slopes lead.

local boxes = require("ops.scene.boxes")
local describe = require("ops.scene.plan.describe")
local level = require("ops.level.plan")
local relief = require("ops.scene.relief")

local OVERHANG = 0.15 -- how far a piece may reach past a cliff or a ceiling
local TOP = 20 -- the highest point that a G-buffer holds
local HAIR = 1e-6

--- The heights of the ground under a piece. Each tile is taken where it is nearest, so that a slope is no fault.
---@param scene gmm.Scene
---@param piece gmm.Piece
---@param area number[] x0, y0, x1 and y1 about the piece's origin
---@return number lowest
---@return number highest
local function ground_under(scene, piece, area)
  local x, y, lowest, highest = piece.at[1], piece.at[2], piece.ground, piece.ground
  local floor, min, max = math.floor, math.min, math.max
  for row = max(floor(y + area[2] + OVERHANG), 0), min(floor(y + area[4] - OVERHANG), scene.size[2] - 1) do
    for column = max(floor(x + area[1] + OVERHANG), 0), min(floor(x + area[3] - OVERHANG), scene.size[1] - 1) do
      local z = relief.on_tile(scene, column, row, min(max(x, column), column + 1), min(max(y, row), row + 1))
      lowest, highest = min(lowest, z), max(highest, z)
    end
  end
  return lowest, highest
end

--- The part of a sprite's footprint in which it comes within a step of the ground.
---@param meta table<string, any>
---@return number[] area
local function foot_of(meta)
  local x, y = meta.footprint[1] / 2, meta.footprint[2] / 2
  local x0, y0, x1, y1 = x, y, -x, -y
  for _, polygon in ipairs(level.between(meta, -boxes.STEP, boxes.STEP)) do
    for _, point in ipairs(polygon) do
      x0, y0, x1, y1 = math.min(x0, point[1]), math.min(y0, point[2]), math.max(x1, point[1]), math.max(y1, point[2])
    end
  end
  return { math.max(x0, -x), math.max(y0, -y), math.min(x1, x), math.min(y1, y) }
end

--- Pieces that reach into a cliff or out over one. A crown or eaves may do either, so only the foot counts.
---@param scene gmm.Scene
---@param report gmm.Report
local function check_feet(scene, report)
  local feet = {}
  for _, piece in ipairs(scene.pieces) do
    local meta = piece.look.meta
    if not (piece.overlap or piece.height or piece.support or meta.floors and meta.floors[1]) then
      local x, y = meta.footprint[1] / 2, meta.footprint[2] / 2
      local lowest, highest = ground_under(scene, piece, { -x, -y, x, y })
      if highest - lowest > boxes.STEP then -- only these wait for their stamps
        feet[meta] = feet[meta] or foot_of(meta)
        lowest, highest = ground_under(scene, piece, feet[meta])
      end
      local depth, drop = highest - math.max(piece.ground, piece.at[3]), piece.ground - lowest
      if depth > boxes.STEP + HAIR then
        report("buried", piece.origin, "%s is buried in ground that is %.4g higher", describe(piece), depth)
      elseif drop > boxes.STEP + HAIR and piece.lift <= 0 then
        report("overhang", piece.origin, "%s hangs over a drop of %.4g", describe(piece), drop)
      end
    end
  end
end

--- Pieces that are too tall for where they have been raised to.
---@param scene gmm.Scene
---@param report gmm.Report
local function check_tops(scene, report)
  for _, piece in ipairs(scene.pieces) do
    local top = piece.at[3] + piece.look.meta.bounds.max[3]
    if top > TOP and (piece.height or piece.ground) > 0 then
      local format = "%s reaches up to %.4g, and a picture holds nothing over %d"
      report("height", piece.origin, format, describe(piece), top, TOP)
    elseif scene.ceiling and piece.kind == "object" and not piece.overlap then
      local limit = scene.ceiling + OVERHANG
      if top > limit and top - piece.ground <= limit then
        report("ceiling", piece.origin, "%s reaches up to %.4g, through the ceiling", describe(piece), top)
      end
    end
  end
end

--- Ramps and stairs that no longer meet the ground, since its height was set after them. One warning to a line.
---@param scene gmm.Scene
---@param report gmm.Report
local function check_slopes(scene, report)
  local told, width = {}, scene.size[1]
  for index, slope in pairs(scene.slopes) do
    local tile, up = { (index - 1) % width, (index - 1) // width }, relief.WAYS[slope.toward]
    for sign = -1, slope.origin and 1 or -2, 2 do
      local own = scene.heights[index] + sign * slope.rise / 2
      local past = relief.past(scene, tile, tile, { sign * up[1], sign * up[2] }) or own
      if math.abs(past - own) > boxes.STEP + HAIR and not told[slope.origin] then
        local format = "the slope at (%d, %d) ends at %.4g, but the ground there is at %.4g; set the heights first"
        report("cliff", slope.origin, format, tile[1], tile[2], own, past)
        told[slope.origin] = true
      end
    end
  end
end

---@param scene gmm.Scene
---@param report gmm.Report
return function(scene, report)
  if scene.hilly then
    check_slopes(scene, report)
    check_feet(scene, report)
  end
  check_tops(scene, report)
end
