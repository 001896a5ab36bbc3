--- Finds the point that each pose of a picture stands on, so that the motion drawn in it survives.

local figure = require("native.figure")
local stats = require("ops.sheet.stats")
local step = require("native.step")

local WOBBLE = 0.03 -- of the figure's height; feet that are nearer the ground were meant to be on it
local AIRBORNE = 0.15

---@param lines gmm.CutPose[][]
---@return gmm.CutPose[]
local function flat(lines)
  local all = {}
  for _, line in ipairs(lines) do
    table.move(line, 1, #line, #all + 1, all)
  end
  return all
end

--- The upright poses with the least added to them: no beam, blade or outstretched wing.
---@param poses gmm.CutPose[]
---@return gmm.CutPose[]
local function plainest(poses)
  local plain, tall = {}, stats.median(poses, function(pose)
    return pose.bottom
  end)
  for _, pose in
    ipairs(stats.sorted(poses, function(it)
      return it.area
    end))
  do
    plain[#plain + 1] = pose.bottom >= 0.75 * tall and pose.area < 1.3 * (plain[1] or pose).area and pose or nil
  end
  return plain
end

--- Lays each pose over the most usual plain one. A limb that reaches out then leaves the body where it was.
---@param poses gmm.CutPose[]
---@param distance fun(a: gmm.CutPose, b: gmm.CutPose): number
local function line_up(poses, distance)
  local plain, matches = plainest(poses), {}
  local model = stats.least(plain, function(pose)
    return stats.sum(poses, function(other)
      return distance(pose, other)
    end)
  end)
  for _, pose in ipairs(poses) do
    matches[pose] = figure.match(model.image, pose.image)
    step.start(matches[pose])
  end
  local middle = stats.median(plain, function(pose)
    return figure.read_match(matches[pose]).x + pose.x
  end)
  for _, pose in ipairs(poses) do
    pose.x = middle - figure.read_match(matches[pose]).x
  end
end

--- Where most poses stand at one place in even cells, the picture is exact, and the others were moved on purpose.
---@param lines gmm.CutPose[][]
---@param width integer the picture's
---@return boolean exact
local function keep_even_cells(lines, width)
  local poses, places, pitch = flat(lines), {}, width / #lines[1]
  for _, line in ipairs(lines) do
    for column, pose in ipairs(line) do
      table.insert(places, pose.box.x + pose.x - column * pitch)
    end
  end
  local usual = stats.median(places)
  local agreeing = stats.sum(places, function(place)
    return math.abs(place - usual) < 1 and 1 or 0
  end)
  local exact = agreeing >= 3 and agreeing > #poses / 2
  for i, pose in ipairs(exact and poses or {}) do
    pose.x = pose.x + usual - places[i]
  end
  return exact
end

---@param pose gmm.CutPose
---@return number
local function feet(pose)
  return pose.box.y + pose.y
end

---@param pose gmm.CutPose
---@return number
local function centre(pose)
  return pose.box.y + pose.mass_y
end

--- How much a level wavers along the lines.
---@param lines gmm.CutPose[][]
---@param level fun(pose: gmm.CutPose): number
---@return number
local function wavering(lines, level)
  return stats.sum(lines, function(line)
    local usual = stats.median(line, level)
    return stats.sum(line, function(pose)
      return math.abs(level(pose) - usual)
    end)
  end)
end

---@class gmm.FootingFacts
---@field picture gmm.Image
---@field distance fun(a: gmm.CutPose, b: gmm.CutPose): number
---@field doubt gmm.Doubt
---@field grounded? boolean
---@field grid boolean whether the cells were said to be even

--- The first or the last line may be in the air, if it is high in its cell. But image models often draw the last line
--- high, so there it takes exact cells, or a jump in some line, to suggest that.
---@param levels number[] the lowest feet of each line
---@param lines gmm.CutPose[][]
---@param tall number
---@param exact boolean
---@param facts gmm.FootingFacts
local function lower_end_lines(levels, lines, tall, exact, facts)
  local pitch, lowest, jumps = facts.picture.height / #lines, -math.huge, false
  for i, line in ipairs(lines) do
    lowest = math.max(lowest, levels[i] - i * pitch)
    for _, pose in ipairs(line) do
      jumps = jumps or levels[i] - feet(pose) > AIRBORNE * tall
    end
  end
  exact = exact and pitch % 1 == 0
  for i, name in pairs({ [1] = "first", [#lines] = "last" }) do
    if lowest + i * pitch - levels[i] > AIRBORNE * tall and (exact or jumps or i == 1) then
      if exact or facts.grid then
        levels[i] = lowest + i * pitch
      else
        facts.doubt(("its %s line was put on the ground; if all of it is in the air, give grid"):format(name))
      end
    end
  end
end

--- The ground under each line: its lowest feet, unless the whole line is in the air.
---@param lines gmm.CutPose[][]
---@param tall number
---@param exact boolean
---@param facts gmm.FootingFacts
---@return number[]
local function grounds(lines, tall, exact, facts)
  local levels = {}
  for i, line in ipairs(lines) do
    levels[i] = feet((stats.least(line, function(pose)
      return -feet(pose)
    end)))
  end
  lower_end_lines(levels, lines, tall, exact, facts)
  for i = 2, #lines - 1 do
    local even = levels[1] + (levels[#lines] - levels[1]) * (i - 1) / (#lines - 1)
    levels[i] = even - levels[i] > AIRBORNE * tall and even or levels[i]
  end
  return levels
end

--- Poses keep the heights that they were drawn at. Lines are joined by their ground or, if what they show floats or
--- bursts, by its centre.
---@param lines gmm.CutPose[][]
---@param exact boolean
---@param facts gmm.FootingFacts
local function level(lines, exact, facts)
  local poses = flat(lines)
  local tall = stats.median(poses, function(pose)
    return pose.y
  end)
  local floats = wavering(lines, centre) < wavering(lines, feet) / 3
  local levels = floats and {} or grounds(lines, tall, exact, facts)
  for i, line in ipairs(lines) do
    for _, pose in ipairs(line) do
      local ground = floats and stats.median(line, centre) or levels[i]
      if floats or exact or ground - feet(pose) > WOBBLE * tall then
        pose.y = ground - pose.box.y
      end
    end
  end
end

--- Moves x and y of each pose of one action, which start at its body's centre of mass and its lowest point.
---@param lines gmm.CutPose[][]
---@param facts gmm.FootingFacts
---@return gmm.CutPose[] poses in reading order
return function(lines, facts)
  local poses = flat(lines)
  if poses[2] then
    line_up(poses, facts.distance)
  end
  local exact, below = keep_even_cells(lines, facts.picture.width), -math.huge
  if not facts.grounded then
    level(lines, exact, facts)
  end
  -- A cell has no room under the ground.
  for _, pose in ipairs(poses) do
    below = math.max(below, pose.bottom - pose.y)
  end
  for _, pose in ipairs(poses) do
    pose.y = pose.y + below
  end
  return poses
end
