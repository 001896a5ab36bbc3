--- Keeps arms, what they hold, wings and tails above the floor when a preset lowers or swings them. A limb gives way at
--- one joint and in one direction for the whole animation: choosing on each frame would flip a spear between frames.

local bodies = require("ops.rig.body")
local overlay = require("engine.overlay")
local pose = require("ops.rig.pose")
local shapes = require("ops.rig.shapes")

local STEP, MOST_TURN = 2, 90 -- degrees
local EASING = 150 -- degrees in a cycle: how fast it gives way
local ALLOWED = 0.1 -- pixels

--- How far each named bone turns, for each degree that the limb gives way.
---@alias gmm.RigWay table<string, number>

---@param changes gmm.RigChanges changed
---@param way gmm.RigWay
---@param degrees number
---@return gmm.RigChanges changes
local function give(changes, way, degrees)
  for name, share in pairs(way) do
    local change = changes[name] or {}
    changes[name] = overlay(change, { angle = (change.angle or 0) + share * degrees })
  end
  return changes
end

--- Any one joint may turn, or an inner one may while the last turns back, which lifts a spear without tilting it.
---@param joints gmm.Bone[]
---@return gmm.RigWay[]
local function ways_of(joints)
  local ways, last = {}, joints[#joints]
  for _, joint in ipairs(joints) do
    for sense = -1, 1, 2 do
      ways[#ways + 1] = { [joint.name] = sense }
      ways[#ways + 1] = joint ~= last and { [joint.name] = sense, [last.name] = -sense } or nil
    end
  end
  return ways
end

--- The least turn on each frame, begun early and ended late enough to be smooth. nil if some frame cannot be cleared.
---@param count integer frames, in a loop
---@param sinks fun(frame: integer, degrees: number): boolean
---@return number[]?
local function turns_for(count, sinks)
  local turns = {}
  for frame = 1, count do
    turns[frame] = 0
  end
  for frame = 1, count do
    local needed = 0
    while sinks(frame, needed) do
      needed = needed + STEP
      if needed > MOST_TURN then
        return nil
      end
    end
    for other = 1, needed > 0 and count or 0 do
      local apart = math.min((other - frame) % count, (frame - other) % count)
      turns[other] = math.max(turns[other], needed - EASING * apart / count)
    end
  end
  return turns
end

---@param limb gmm.RigSwinging
---@param floor number
---@param samples gmm.RigChanges[] changed
---@param poses table<string, gmm.Matrix>[]
local function lift(limb, floor, samples, poses)
  local plans = {}
  for _, way in ipairs(ways_of(limb.joints)) do
    local function sinks(frame, degrees)
      local matrices = pose.forward(limb.bones, give(overlay(samples[frame]), way, degrees), poses[frame])
      return bodies.lowest(limb.bones, matrices) > floor + ALLOWED
    end
    local turns, total = turns_for(#samples, sinks), 0
    for frame, degrees in ipairs(turns or {}) do
      total = total + (degrees > 0 and sinks(frame, degrees) and 10 * MOST_TURN or degrees)
    end
    if turns and total == 0 then
      return
    end
    plans[#plans + 1] = turns and { way = way, turns = turns, total = total }
  end
  local least = shapes.best(plans, function(plan)
    return -plan.total
  end) or { turns = {} }
  for frame, degrees in ipairs(least.turns) do
    give(samples[frame], least.way, degrees)
  end
end

---@param skeleton gmm.Skeleton
---@param body gmm.RigBody
---@param samples gmm.RigChanges[] changed
return function(skeleton, body, samples)
  local poses = {}
  for frame, changes in ipairs(samples) do
    poses[frame] = pose.forward(skeleton.bones, changes, {})
  end
  for _, limb in ipairs(body.swinging) do
    lift(limb, body.floor, samples, poses)
  end
end
