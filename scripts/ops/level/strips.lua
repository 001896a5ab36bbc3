--- Upright strips, for engines that sort by y. In each column of pixels a model stands on a span of ground. Whoever
--- is in front of it stands below that span on the screen, and whoever is behind stands above, so any y within the
--- span sorts that column rightly. A strip is a run of columns that one y serves.

local check = require("engine.check")
local overlay = require("engine.overlay")
local plan = require("ops.level.plan")
local scales = require("engine.scales")
local sprites = require("engine.set")
local text = require("native.text")

local LOWEST, TALLEST = 0.03, 1.25 -- the heights of what a walker goes round
local SLACK = 0.06 -- how far a sort origin may stray, in tiles' heights on the screen

---@class gmm.level.Strip
---@field left integer its first column, from the pivot
---@field right integer the one after its last
---@field low number the least y that serves
---@field high number

--- The far and near end of the span in each column that has one.
---@param polygons gmm.Polygon[]
---@param camera gmm.Camera
---@return table<integer, number[]>
local function spans_of(polygons, camera)
  local spans = {}
  for _, polygon in ipairs(polygons) do
    for i, point in ipairs(polygon) do
      local x0, y0 = plan.project(camera, point)
      local x1, y1 = plan.project(camera, polygon[i % #polygon + 1])
      for column = math.ceil(math.min(x0, x1) - 0.5), math.ceil(math.max(x0, x1) - 0.5) - 1 do
        local y = y0 + (y1 - y0) * (column + 0.5 - x0) / (x1 - x0)
        local span = spans[column] or { y, y }
        spans[column] = { math.min(span[1], y), math.max(span[2], y) }
      end
    end
  end
  return spans
end

--- Keeps to the middle half of each span, which leaves room for walkers wider than their feet.
---@param polygons gmm.Polygon[]
---@param camera gmm.Camera
---@return gmm.level.Strip[]
local function divide(polygons, camera)
  local strips, slack = {}, math.max(SLACK * camera.tile[2], 0.5)
  for column, span in pairs(spans_of(polygons, camera)) do
    local inset, strip = (span[2] - span[1]) / 4 - slack, strips[#strips]
    local low, high = span[1] + inset, span[2] - inset
    if strip and low <= strip.high and high >= strip.low then
      strip.right, strip.low, strip.high = column + 1, math.max(strip.low, low), math.min(strip.high, high)
    else
      table.insert(strips, { left = column, right = column + 1, low = low, high = high })
    end
  end
  return strips
end

---@param set gmm.Set
---@param frames string[] that are cut alike
---@return gmm.level.Strip[]
local function strips_of(set, frames)
  local polygons = {}
  for _, frame in ipairs(frames) do
    local found = plan.between(select(2, set:get(frame)), LOWEST, TALLEST)
    table.move(found, 1, #found, #polygons + 1, polygons)
  end
  return divide(polygons, set.info.camera)
end

--- The place on the ground that shows at a pixel.
---@param camera gmm.Camera
---@param across number
---@param down number
---@return number[]
local function on_ground(camera, across, down)
  local r, d = camera.right, camera.down
  local area = r[1] * d[2] - r[2] * d[1]
  return { (across * d[2] - down * r[2]) / area, (down * r[1] - across * d[1]) / area, 0 }
end

---@param name string
---@param index integer
---@return string
local function strip_name(name, index)
  return ("%s.%d.strip"):format(name, index)
end

--- At another scale, a sprite is cut at the same places from its pivot.
---@param image gmm.Image
---@param left integer
---@param right integer
---@return gmm.Image
local function columns_of(image, left, right)
  return scales.follow(image, function(whole, scale)
    local function place(x)
      local from_pivot = math.floor((x - image.pivot_x) * scale + 0.5)
      return x <= 0 and 0 or x >= image.width and whole.width or math.floor(whole.pivot_x) + from_pivot
    end
    local from, to = scale == 1 and left or place(left), scale == 1 and right or place(right)
    -- One that has shrunk to nothing is a clear column.
    return whole:crop(to > from and from or -1, 0, math.max(to - from, 1), whole.height)
  end)
end

---@param result gmm.Set
---@param set gmm.Set
---@param name string
---@param strips gmm.level.Strip[]
local function add_strips(result, set, name, strips)
  local image, meta = set:get(name)
  local pivot, left = math.floor(image.pivot_x or 0), 0
  for i, strip in ipairs(strips) do
    local right = strips[i + 1] and pivot + (strip.right + strips[i + 1].left) // 2 or math.max(image.width, left + 1)
    left = math.min(left, right - 1)
    local origin = on_ground(set.info.camera, (strip.left + strip.right) // 2, (strip.low + strip.high + 1) // 2)
    -- What is said of the whole model is said once.
    local own = overlay(i == 1 and meta or { category = meta.category, origin = meta.origin })
    own.strip_of, own.box = name, meta.box and strip_name(meta.box .. "#" .. (meta.turn or 0), i)
    own.points = overlay(own.points, { sort_origin = origin })
    result:add(strip_name(name, i), columns_of(image, left, right), own)
    left = right
  end
end

--- Cuts sprites into upright strips, NAME.1.strip and so on, which keep the pivot and each have a sort origin.
---@param set gmm.Set
---@param names? string a glob of the sprites to cut; by default, those whose footprint is over one tile
---@return gmm.Set
return function(set, names)
  if plan.camera_of(set).tile[2] == 0 then
    check.fail("a view from the side has no y to sort by")
  end
  local cuts, together, result = {}, {}, sprites.new()
  for _, animation in pairs(set:start().animations) do
    for _, frame in ipairs(animation.frames) do
      together[frame] = animation.frames
    end
  end
  for _, name in ipairs(set.names) do
    local footprint = select(2, set:get(name)).footprint
    local large = footprint and math.max(footprint[1], footprint[2]) > 1
    if
      cuts[name] == nil
      and (names and text.matches(check.type(names, "the names", "string"), name) or not names and large)
    then
      local strips = strips_of(set, together[name] or { name })
      for _, frame in ipairs(together[name] or { name }) do
        cuts[frame] = strips[1] ~= nil and strips
      end
    end
  end
  for _, name in ipairs(set.names) do
    if cuts[name] then
      add_strips(result, set, name, cuts[name])
    else
      result:add(name, set:get(name))
    end
  end
  for name, animation in pairs(set.animations) do
    local strips = cuts[animation.frames[1]]
    for i in ipairs(strips or {}) do
      local frames = {}
      for j, frame in ipairs(animation.frames) do
        frames[j] = strip_name(frame, i)
      end
      result.animations[strip_name(name, i)] = overlay(animation, { frames = frames })
    end
    result.animations[name] = not strips and animation or nil
  end
  result.info = overlay(set.info)
  return result
end
