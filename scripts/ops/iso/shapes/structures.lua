--- Shapes for building with, made of the primitives. Each runs along x; turn it with rotate.

local OPTIONS = require("ops.iso.shapes.options")
local check = require("engine.check")
local shapes = require("ops.iso.shapes")
local vector = require("ops.iso.vector")

---@class gmm.Builder
local Builder = require("ops.iso.builder").Builder

--- A roof's slopes as lists of corners, and the section of the wall under it, if any. x and y are the half sizes of
--- the walls, top the height, and over the overhang.
---@type table<string, fun(x: number, y: number, top: number, over: number): gmm.Vec3[][], number[][]?>
local ROOFS = {}

function ROOFS.gable(x, y, top, over)
  local far, wide, eave, slopes = x + over, y + over, -over * top / y, {}
  for i, side in ipairs({ wide, -wide }) do
    slopes[i] = { { -far, side, eave }, { far, side, eave }, { far, 0, top }, { -far, 0, top } }
  end
  return slopes, { { -y, 0 }, { y, 0 }, { 0, top } }
end

function ROOFS.shed(x, y, top, over)
  local far, wide, drop = x + over, y + over, over * top / (2 * y)
  local slope = { { -far, wide, -drop }, { far, wide, -drop }, { far, -wide, top + drop }, { -far, -wide, top + drop } }
  return { slope }, { { -y, 0 }, { y, 0 }, { -y, top } }
end

--- Four slopes, each through the top of its wall, that climb over run_x and run_y to a ridge or a point.
---@param x number
---@param y number
---@param top number
---@param over number
---@param run_x number
---@param run_y number
---@return gmm.Vec3[][]
local function hipped(x, y, top, over, run_x, run_y)
  local beyond, ridge_x, ridge_y = over / math.max(run_x, run_y), x - run_x, y - run_y
  local far, wide, eave, slopes = x + beyond * run_x, y + beyond * run_y, -beyond * top, {}
  for _, side in ipairs({ 1, -1 }) do
    local along_x = { { -far, side * wide, eave }, { far, side * wide, eave }, { ridge_x, side * ridge_y, top } }
    along_x[4] = ridge_x > 0 and { -ridge_x, 0, top } or nil
    local along_y = { { side * far, -wide, eave }, { side * far, wide, eave }, { side * ridge_x, ridge_y, top } }
    along_y[4] = ridge_y > 0 and { 0, -ridge_y, top } or nil
    table.insert(slopes, along_x)
    table.insert(slopes, along_y)
  end
  return slopes
end

function ROOFS.hip(x, y, top, over)
  return hipped(x, y, top, over, math.min(x, y), math.min(x, y))
end

function ROOFS.pyramid(x, y, top, over)
  return hipped(x, y, top, over, x, y)
end

--- A roof on walls whose top is at `at`.
---@type fun(m: gmm.Builder, options: gmm.RoofOptions)
Builder.roof = shapes.define(OPTIONS.roof, function(m, o, at)
  local x, y = shapes.size(o.size)
  check.number(math.min(x, y), "a roof's size", 0.001, 1e6)
  local slopes, wall = ROOFS[o.kind](x / 2, y / 2, o.height, o.overhang)
  if wall and o.gable then
    m:extrude({ at = at, axis = "x", outline = wall, length = x, material = o.gable, fit = o.fit })
  end
  for _, slope in ipairs(slopes) do
    for i, corner in ipairs(slope) do
      slope[i] = vector.add(corner, at)
    end
    m.mesh:prism(o, m:material(o.edge or o.material), m:material(o.material), slope, { 0, 0, o.thickness })
  end
end)

--- A barrel vault.
---@type fun(m: gmm.Builder, options: gmm.VaultOptions)
Builder.vault = shapes.define(OPTIONS.vault, function(m, o, at)
  local radius, sides, outline = o.radius, o.sides, {}
  local height, inset = o.height or radius, o.thickness
  check.number(inset or 0, "thickness", 0, math.min(radius, height))
  for i = 0, sides do
    local sine, cosine = vector.sincos(180 * i / sides)
    outline[i + 1] = { radius * cosine, height * sine }
    outline[2 * sides + 2 - i] = inset and { (radius - inset) * cosine, (height - inset) * sine }
  end
  m:extrude({
    at = at,
    axis = "x",
    outline = outline,
    length = o.length,
    material = o.material,
    ends = o.ends,
    fit = o.fit,
  })
end)

--- Steps that climb toward -y.
---@type fun(m: gmm.Builder, options: gmm.StairsOptions)
Builder.stairs = shapes.define(OPTIONS.stairs, function(m, o, at)
  local x, y, z = shapes.size(o.size)
  local steps = check.integer(o.steps or math.max(math.floor(z / 0.2 + 0.5), 1), "steps", 1, 1000)
  for i = 1, steps do
    local from, to = { -x / 2, y / 2 - y * i / steps, 0 }, { x / 2, y / 2 - y * (i - 1) / steps, z * i / steps }
    m:box({ at = at, from = from, to = to, material = o.material, faces = { top = o.tread }, fit = o.fit })
  end
end)

--- Posts and rails.
---@type fun(m: gmm.Builder, options: gmm.FenceOptions)
Builder.fence = shapes.define(OPTIONS.fence, function(m, o, at)
  local span, height, posts, rails, pickets = o.length, o.height, o.posts, o.rails, o.pickets
  for i = 1, posts do
    local x = posts > 1 and span * ((i - 1) / (posts - 1) - 0.5) or 0
    m:box({
      at = vector.add(at, { x, 0, 0 }),
      size = { 0.125, 0.125, height },
      material = o.post or o.material,
      fit = o.fit,
    })
  end
  for i = 1, rails do
    local z = height * (i - 0.25) / (rails + 0.3)
    m:box({
      at = vector.add(at, { 0, 0, z - 0.045 }),
      size = { span, 0.0625, 0.09 },
      material = o.material,
      fit = o.fit,
    })
  end
  local picket = { { -0.05, 0.05 }, { 0.05, 0.05 }, { 0.05, height - 0.08 }, { 0, height }, { -0.05, height - 0.08 } }
  for i = 1, pickets do
    local place = vector.add(at, { span * ((i - 0.5) / pickets - 0.5), 0.05, 0 })
    m:extrude({ at = place, axis = "y", outline = picket, length = 0.04, material = o.material, fit = o.fit })
  end
end)
