--- Wall pieces. Each fills the +y side of its tile, with the room toward -y, and marks where it stops the sun.

local iso = require("gmm.iso")

local INSIDE, OUTSIDE = 0.375, 0.5
local MIDDLE = (INSIDE + OUTSIDE) / 2
local LOOK = { outline = false, antialias = false, reach = 0.4, rays = 16 }
local VOXEL = 1 / 16 -- of a scene's light volume

---@class kit.Opening
---@field width number
---@field sill number
---@field top number
---@field head? "round"|"pointed"|"circle" flat by default
---@field glass? kit.Glass[] in level bands, from the sill up

---@class kit.wall
local wall = { INSIDE = INSIDE, MIDDLE = MIDDLE, OUTSIDE = OUTSIDE }

--- The height at which an opening starts to narrow.
---@param opening kit.Opening
---@return number
local function spring(opening)
  local rise = { flat = 0, round = 0.5, circle = 0.5, pointed = math.sqrt(0.75) }
  return opening.top - opening.width * rise[opening.head or "flat"]
end

--- Half an opening's width at a height. A pointed head is two arcs, each centred on the other's foot.
---@param opening kit.Opening
---@param z number
---@return number
local function reach(opening, z)
  local half, above = opening.width / 2, z - spring(opening)
  if not opening.head or above <= 0 and opening.head ~= "circle" then
    return half
  end
  local radius = opening.head == "pointed" and opening.width or half
  return math.max(math.sqrt(math.max(radius * radius - above * above, 0)) - radius + half, 0)
end

--- The outline of the part of an opening between two heights, as { x, z } points.
---@param opening kit.Opening
---@param low number
---@param high number
---@return number[][]
local function outline(opening, low, high)
  local heights, start, points = { low }, spring(opening), {}
  for degrees = opening.head == "circle" and -75 or 0, 75, 15 do
    local z = start + (opening.top - start) * iso.vector.sincos(degrees)
    heights[#heights + 1] = z > low and z < high and z or nil
  end
  heights[#heights + 1] = high
  for i, z in ipairs(heights) do
    local x = reach(opening, z)
    table.insert(points, i, { math.max(x, 0.001), z })
    table.insert(points, i + 1, { -math.max(x, 0.001), z })
  end
  return points
end

--- The solid that fills an opening, or that does so with a margin all round.
---@param m gmm.Builder
---@param opening kit.Opening
---@param options { depth: number, margin?: number, material?: gmm.MaterialLike }
function wall.plug(m, opening, options)
  local margin = options.margin or 0
  local sill, top = math.max(opening.sill - margin, 0), opening.top + margin
  local grown = { width = opening.width + 2 * margin, sill = sill, top = top, head = opening.head }
  m:extrude({
    at = { 0, MIDDLE, 0 },
    axis = "y",
    outline = outline(grown, sill, top),
    length = options.depth,
    material = options.material,
  })
end

--- Draws solids with an opening cut through them, if there is one, and a frame round it.
---@param m gmm.Builder
---@param opening kit.Opening?
---@param frame { material: gmm.MaterialLike, width: number }
---@param draw fun(m: gmm.Builder)
function wall.pierce(m, opening, frame, draw)
  if not opening then
    return draw(m)
  end
  m:subtract(function()
    draw(m)
    wall.plug(m, opening, { depth = 0.22, margin = frame.width, material = frame.material })
  end, function()
    wall.plug(m, opening, { depth = 1, material = frame.material })
  end)
end

--- Fills an opening with its bands of glass. They are dull from outside, so a ghosted wall does not dazzle.
---@param m gmm.Builder
---@param opening kit.Opening
function wall.glaze(m, opening)
  local band = (opening.top - opening.sill) / #opening.glass
  for i, glass in ipairs(opening.glass) do
    local shape = outline(opening, opening.sill + band * (i - 1), opening.sill + band * i)
    local dull = { from = glass.material, tone = 0.6, specular = 0.3 }
    m:extrude({ at = { 0, MIDDLE - 0.025, 0 }, axis = "y", outline = shape, length = 0.05, material = glass.material })
    m:extrude({ at = { 0, MIDDLE + 0.025, 0 }, axis = "y", outline = shape, length = 0.05, material = dull })
  end
end

--- Marks a wall for scene lighting. The marks are boxes, so an arch becomes steps of one voxel.
---@param m gmm.Builder
---@param length number
---@param height number
---@param opening? kit.Opening
function wall.mark(m, length, height, opening)
  local function mark(left, right, low, high, glass)
    if high > low then
      m:mark({ from = { left, INSIDE, low }, to = { right, OUTSIDE, high }, glass = glass and glass.light })
    end
  end
  local function row(z)
    if not opening or z < opening.sill or z > opening.top then
      return 0
    end
    local bands = opening.glass or {}
    local band = math.ceil((z - opening.sill) / (opening.top - opening.sill) * #bands)
    return (reach(opening, z) / VOXEL + 0.5) // 1 * VOXEL, bands[band]
  end

  local low = 0
  for z = VOXEL, height + VOXEL, VOXEL do
    local half, glass = row(z - VOXEL / 2)
    local next_half, next_glass = row(z + VOXEL / 2)
    if half ~= next_half or glass ~= next_glass or z > height then
      local high = math.min(z, height)
      mark(-length / 2, half > 0 and -half or length / 2, low, high)
      if half > 0 then
        mark(half, length / 2, low, high)
      end
      if half > 0 and glass then
        mark(-half, half, low, high, glass)
      end
      low = high
    end
  end
end

--- A level band along the wall, which stands out into the room by `proud`.
---@param m gmm.Builder
---@param options { from: number, to: number, material: gmm.MaterialLike, proud?: number, length?: number }
function wall.course(m, options)
  local half, face = (options.length or 1) / 2, INSIDE - (options.proud or 0)
  m:box({ from = { -half, face, options.from }, to = { half, OUTSIDE, options.to }, material = options.material })
end

--- A wall piece. It has no outline, which would draw a line at every joint.
---@param role string
---@param build fun(m: gmm.Builder)
---@return gmm.Model
function wall.piece(role, build)
  return iso.model({ turns = 4, role = role, ghost = true, look = LOOK, build = build })
end

return wall
