--- Every door must be reached from the start, and indoors so must every tile that is clear.

local boxes = require("ops.scene.boxes")
local door_of = require("ops.scene.doors")
local footing = require("ops.scene.footing")
local native = require("native.level")

--- The search is more lenient than a visitor's feet. Its cells lie between theirs, so it may meet two steps at once.
local RADIUS, FLOOR_STEP = 0.1, 2 * boxes.STEP
local SHOWN = 8

---@param scene gmm.Scene
---@return table
local function map_of(scene)
  local firm, heights = {}, scene.heights
  local highest = scene.ceiling and math.max(scene.ceiling - boxes.HEADROOM, 0)
  for index = 1, scene.size[1] * scene.size[2] do
    firm[index] = footing.is_firm(scene, index) and not (highest and (heights[index] or 0) > highest)
  end
  return {
    width = scene.size[1],
    depth = scene.size[2],
    firm = firm,
    heights = heights,
    slopes = scene.slopes,
    floors = footing.all_floors(scene),
    obstacles = footing.obstacles(scene),
    step = boxes.STEP,
    floor_step = FLOOR_STEP,
    headroom = boxes.HEADROOM,
    radius = RADIUS,
  }
end

--- As for a visitor: at the height of a door there, or else on the highest floor.
---@param scene gmm.Scene
---@param doors number[][]
---@return number[]
local function start_of(scene, doors)
  local start = scene.start or doors[1]
  local levels = footing.levels(scene, start)
  for _, door in ipairs(doors) do
    if math.max(math.abs(door[1] - start[1]), math.abs(door[2] - start[2])) <= 0.5 then
      return { start[1], start[2], footing.nearest(levels, door[3]) }
    end
  end
  return { start[1], start[2], levels[#levels] }
end

---@param scene gmm.Scene
---@param report gmm.Report
return function(scene, report)
  if not (scene.doors[1] or scene.start and scene.ceiling) then
    return
  end
  local doors = {}
  for i, door in ipairs(scene.doors) do
    doors[i] = { door.at[1], door.at[2], door_of(scene, door).z or 0 }
  end
  local reached, lost = native.paths(map_of(scene), start_of(scene, doors), doors)
  for i, door in ipairs(scene.doors) do
    if not reached[i] then
      report("unreachable", door.origin, 'the door to "%s" cannot be reached', door.to)
    end
  end
  if scene.ceiling and lost[1] then
    local shown = {}
    for i = 1, math.min(#lost, SHOWN) do
      shown[i] = ("(%d, %d)"):format(lost[i] % scene.size[1], lost[i] // scene.size[1])
    end
    local more = lost[SHOWN + 1] and " and more" or ""
    report("unreachable", scene.origin, "no path leads from the door to %s%s", table.concat(shown, ", "), more)
  end
end
