--- A baked sprite's ground plan: convex polygons of { x, y }, in tiles from its origin.

local boxes = require("ops.scene.boxes")
local check = require("engine.check")
local native = require("native.level")
local relief = require("ops.scene.relief")
local sprites = require("engine.set")

---@alias gmm.Polygon number[][]

---@class gmm.level.plan
local plan = {
  --- In the order of meta.corners: top, right, bottom and left on the screen.
  CORNERS = { { -0.5, -0.5 }, { 0.5, -0.5 }, { 0.5, 0.5 }, { -0.5, 0.5 } },
  --- The side that follows each corner, in the order of the bits of meta.cliff.sides, and the way out through it.
  SIDES = {
    { name = "-y", x = 0, y = -1 },
    { name = "+x", x = 1, y = 0 },
    { name = "+y", x = 0, y = 1 },
    { name = "-x", x = -1, y = 0 },
  },
}

local THICKNESS = 0.06

---@param set any
---@return gmm.Camera
function plan.camera_of(set)
  return sprites.is_set(set) and set.info.camera
    or check.fail(
      "this needs a set of sprites from gmm.iso.bake; merged bakes must share one tile, rise, yaw and pitch"
    )
end

--- A place on the ground, in pixels from the pivot.
---@param camera gmm.Camera
---@param point number[]
---@return number across
---@return number down
function plan.project(camera, point)
  return camera.right[1] * point[1] + camera.right[2] * point[2], camera.down[1] * point[1] + camera.down[2] * point[2]
end

---@param camera gmm.Camera
---@param least number the cosine of the angle that a side may be turned from the camera
---@return integer
local function sides_toward(camera, least)
  local x, y, sides = -camera.right[2], camera.right[1], 0
  for i, side in ipairs(plan.SIDES) do
    sides = sides | (side.x * x + side.y * y > least * math.sqrt(x * x + y * y) and 1 << i - 1 or 0)
  end
  return sides
end

--- The sides of a tile that face a camera, as bits.
---@param camera gmm.Camera
---@return integer
function plan.faced_sides(camera)
  return sides_toward(camera, 0.2)
end

--- Those too whose rocks show past the corner.
---@param camera gmm.Camera
---@return integer
function plan.seen_sides(camera)
  return sides_toward(camera, -0.35)
end

--- What reaches between two heights: from the stamp, or else the bounds within the footprint.
---@param meta table<string, any>
---@param above number
---@param below number
---@return gmm.Polygon[]
function plan.between(meta, above, below)
  if not meta.bounds or meta.bounds.max[3] <= above or meta.bounds.min[3] >= below then
    return {}
  elseif meta.stamp then
    return native.outline(meta.stamp, above, below)
  end
  local body = boxes.body_at(meta, { 0, 0, 0 })
  local x0, y0, x1, y1 = body.min[1], body.min[2], body.max[1], body.max[2]
  return { { { x0, y0 }, { x1, y0 }, { x1, y1 }, { x0, y1 } } }
end

--- The part of a tile at its solid corners, out to the middles of the sides.
---@param corners gmm.Terrain[]
---@return gmm.Polygon[]
local function solid_part(corners)
  local polygon = {}
  for i, here in ipairs(plan.CORNERS) do
    local after = i % 4 + 1
    polygon[#polygon + 1] = corners[i].solid and here or nil
    if corners[i].solid ~= corners[after].solid then
      table.insert(polygon, { (here[1] + plan.CORNERS[after][1]) / 2, (here[2] + plan.CORNERS[after][2]) / 2 })
    end
  end
  return { polygon[1] and polygon }
end

--- Each drop of a cliff or a slope as the screen shows it, on the plane of its top: the whole of a face that is seen,
--- and a strip along any other.
---@param tile gmm.CliffTile
---@param camera gmm.Camera
---@return gmm.Polygon[]
local function drops(tile, camera)
  local right, down, polygons, faced = camera.right, camera.down, {}, plan.faced_sides(camera)
  local scale = camera.rise / (right[1] * down[2] - right[2] * down[1])
  local way = tile.toward and relief.WAYS[tile.toward] or { 0, 0 }
  for i, side in ipairs(plan.SIDES) do
    local polygon, seen = {}, faced >> i - 1 & 1 == 1
    for j, corner in ipairs(tile.sides >> i - 1 & 1 == 1 and { i, i % 4 + 1, i % 4 + 1, i } or {}) do
      local x, y = table.unpack(plan.CORNERS[corner])
      local out, under = j > 2 and THICKNESS or -THICKNESS, (tile.rise or 0) * (0.5 - x * way[1] - y * way[2])
      under = seen and j > 2 and (tile.depth or tile.rise) or under
      polygon[j] = { x + out * side.x - under * scale * right[2], y + out * side.y + under * scale * right[1] }
    end
    polygons[#polygons + 1] = polygon[1] and polygon
  end
  return polygons
end

--- What stops a walker.
---@param meta table<string, any>
---@param camera gmm.Camera
---@return gmm.Polygon[]
function plan.collision(meta, camera)
  if meta.cliff then
    return drops(meta.cliff, camera)
  end
  return meta.corners and solid_part(meta.corners) or plan.between(meta, boxes.STEP, boxes.HEADROOM)
end

--- What stops the light of a carried lamp.
---@param meta table<string, any>
---@return gmm.Polygon[]
function plan.occluders(meta)
  return plan.between(meta, boxes.HEADROOM, boxes.HEADROOM)
end

return plan
