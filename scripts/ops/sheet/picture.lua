--- Turns a picture of poses, in a strip or a grid, into a sheet's rows.

local check = require("engine.check")
local figure = require("native.figure")
local footing = require("ops.sheet.footing")
local islands = require("ops.sheet.islands")
local key = require("ops.key")
local outputs = require("engine.outputs")
local poses = require("ops.sheet.poses")
local stats = require("ops.sheet.stats")
local step = require("native.step")

---@class gmm.CutPose: gmm.Silhouette
---@field box gmm.PoseBox where it was in the picture
---@field pieces gmm.PoseBox[] its body, and what is loose
---@field area number
---@field number? integer in reading order

---@class gmm.sheet.picture
local picture = {}

local MOST_FRAMES, SKETCH = 64, 64
local DISTINCT, SIMILAR = 1.6, 1.35 -- how much more lines differ from each other than the poses in one

---@param source gmm.Image
---@return string
local function label_of(source)
  local label = step.label(source)
  return label ~= "" and label or "the picture"
end

---@param found gmm.Islands
---@param count? integer
---@param grid? integer[]
---@param doubt gmm.Doubt
---@param label string
---@return gmm.DrawnPose[][]
local function lines_in(found, count, grid, doubt, label)
  if not found.typical then
    check.fail("%s: there is nothing but screen", label)
  end
  local lines = grid and poses.in_grid(found, grid) or poses.find(found, count, doubt)
  local total = stats.sum(lines, function(line)
    return #line
  end)
  if total < (count or 1) then
    check.fail("%s has %d separate poses, too few for %d frames", label, total, count)
  end
  return lines
end

--- Says what suggests that the picture was cut wrongly.
---@param lines gmm.DrawnPose[][]
---@param found gmm.Islands
---@param doubt gmm.Doubt
local function review(lines, found, doubt)
  local typical, whole = found.typical, found.picture
  if found.parted then
    doubt("some poses touch, and were parted where they are thinnest")
  elseif not lines[2] and not lines[1][2] and typical.right - typical.left > 2.5 * (typical.bottom - typical.top) then
    doubt("found one wide pose, which may be several that overlap")
  end
  for i, line in ipairs(lines) do
    if #line > #lines[1] or #line < #lines[1] and i < #lines then
      doubt("its lines have different numbers of poses")
    end
    for _, pose in ipairs(line) do
      local usual = stats.median(line, function(other)
        return other.area
      end)
      local wide = (pose.right - pose.left)
        / stats.median(line, function(other)
          return other.right - other.left
        end)
      if #line > 2 and pose.area > 1.75 * usual and wide > 1.6 and islands.likeness(pose, line[1]) > 0.8 then
        doubt("one pose is twice as large as the others, and may be two that overlap")
      end
      if
        (lines[2] or line[2])
        and pose.right - pose.left > 0.9 * whole.width
        and pose.bottom - pose.top > 0.9 * whole.height
      then
        doubt("one shape spans the whole picture, and may be what is left of the backdrop")
      end
    end
  end
end

--- Whether the picture's edge runs through a body.
---@param found gmm.Islands
---@param pose gmm.DrawnPose
---@return boolean
local function is_cropped(found, pose)
  local whole = found.picture
  if pose.left > 0 and pose.top > 0 and pose.right < whole.width then
    return false
  end
  local columns, rows = figure.profile(islands.cut(found, { pose }))
  return pose.left == 0 and columns[1] > 0.08 * #rows
    or pose.right == whole.width and columns[#columns] > 0.08 * #rows
    or pose.top == 0 and rows[1] > 0.08 * #columns
end

--- In its own box. It stands under its body or, if it is all in pieces, under those.
---@param found gmm.Islands
---@param pose gmm.DrawnPose
---@return gmm.CutPose
local function silhouette(found, pose)
  local box, pieces = islands.box(pose.pieces), {}
  local cut = islands.cut(found, pose.pieces)
  local centre, feet = pose, pose.bottom
  local area = stats.sum(pose.pieces, function(piece)
    pieces[#pieces + 1] = piece.area > pose.area / 100 and islands.box({ piece }) or nil
    return piece.area
  end)
  if pose.area < area / 2 then
    centre, feet = figure.read_measure(figure.measure(cut)), box.y + box.height
    centre.x, centre.y = centre.x + box.x, centre.y + box.y
  end
  return {
    image = cut,
    box = box,
    area = area,
    pieces = pieces,
    left = 0,
    top = 0,
    right = box.width,
    bottom = box.height,
    x = centre.x - box.x,
    y = feet - box.y,
    mass_y = centre.y - box.y,
  }
end

---@param all gmm.CutPose[]
---@return fun(a: gmm.CutPose, b: gmm.CutPose): number
local function distances(all)
  local side, sketches = 1, {}
  for _, pose in ipairs(all) do
    side = math.max(side, pose.right, pose.bottom)
  end
  for i, pose in ipairs(all) do
    sketches[i] = pose.image:crop(0, 0, side, side):resize({ width = SKETCH, height = SKETCH, filter = "smooth" })
    pose.number = i
  end
  local rows = figure.compare(sketches)
  return function(a, b)
    return rows[a.number][b.number]
  end
end

--- How much more each line differs from the next than its poses do from each other.
---@param lines gmm.CutPose[][]
---@param distance fun(a: gmm.CutPose, b: gmm.CutPose): number
---@return number
local function distinctness(lines, distance)
  local function mean(first, second)
    return stats.sum(first, function(a)
      return stats.sum(second, function(b)
        return distance(a, b)
      end)
    end) / math.max(#first * (#second - (first == second and 1 or 0)), 1)
  end
  local between, within = 0, 1e-3
  for i = 2, #lines do
    between = between + mean(lines[i - 1], lines[i])
    within = within + (mean(lines[i - 1], lines[i - 1]) + mean(lines[i], lines[i])) / 2
  end
  return between / within
end

--- Whether each line is an action or a direction of its own, and not the next part of one.
---@param lines gmm.CutPose[][]
---@param total integer
---@param distance fun(a: gmm.CutPose, b: gmm.CutPose): number
---@param options gmm.SpriteSheetOptions
---@param doubt gmm.Doubt
---@return boolean
local function lines_are_rows(lines, total, distance, options, doubt)
  if options.rows then
    return #options.rows > 1
  elseif options.frames or total > MOST_FRAMES then
    return total ~= options.frames
  elseif #lines < 2 or #lines[1] < 3 then
    return false
  end
  local ratio = distinctness(lines, distance)
  if #lines > 2 and ratio < DISTINCT or #lines == 2 and ratio > SIMILAR then
    doubt(("its %d lines were read as one action; if each is its own, name them with rows"):format(#lines))
  end
  return #lines > 2 and ratio >= DISTINCT
end

--- One row, or one for each line of poses.
---@param source gmm.Image
---@param options gmm.SpriteSheetOptions
---@return gmm.Row[]
function picture.rows(source, options)
  local label, doubts, count, grid = label_of(source), {}, options.frames, options.grid
  local function doubt(message)
    doubts[message] = true
  end
  local keyed = key(figure.unrule(source), options.key)
  local found = islands.find(keyed, count, grid)
  local screened = found.typical and key.report(keyed).color
  local drawn, lines, all = lines_in(found, count, grid, doubt, label), {}, {}
  if not (count or grid) then
    review(drawn, found, doubt)
  end
  for row, line in ipairs(drawn) do
    lines[row] = {}
    for i, pose in ipairs(line) do
      if screened and is_cropped(found, pose) then
        doubt("a pose runs off the edge of the picture")
      end
      lines[row][i] = silhouette(found, pose)
      table.insert(all, lines[row][i])
    end
  end
  local distance = distances(all)
  local apart, rows = lines_are_rows(lines, #all, distance, options, doubt), {}
  local origin = { name = label, picture = source }
  local facts =
    { picture = source, distance = distance, doubt = doubt, grounded = options.grounded, grid = grid ~= nil }
  for i = 1, apart and #lines or 1 do
    rows[i] = { poses = footing(apart and { lines[i] } or lines, facts), fps = 10, origin = origin }
  end
  origin.doubts = check.keys(doubts)
  for _, message in ipairs(origin.doubts) do
    outputs.warn(("%s: %s. The sheet's page shows how it was cut"):format(label, message))
  end
  return rows
end

return picture
