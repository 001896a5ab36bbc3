--- Key poses of a figure, and the poses between them.

local OPTIONS = require("ops.iso.keys.options")
local check = require("engine.check")
local easing = require("engine.easing")
local parcel = require("native.parcel")
local rotation = require("ops.iso.keys.rotation")
local vector = require("ops.iso.vector")

---@class gmm.Builder
local Builder = require("ops.iso.builder").Builder

--- A value for each key: a vector, or a rotation.
---@alias gmm.KeyChannel number[][]

---@class gmm.Keys
--- Internal:
---@field figure gmm.Figure
---@field loop boolean
---@field times number[]
---@field curves (string|number[])[]
---@field moves table<string, { at: gmm.KeyChannel, turn: gmm.KeyChannel, scale: gmm.KeyChannel }>
---@field reaches { joint: string, depth: integer, target: gmm.KeyChannel, bend: gmm.KeyChannel }[] root first
local Keys = { __name = "a figure's keys" }
Keys.__index = Keys

---@param placements table<string, gmm.Placement>[] for each key
---@return table
local function moves_of(placements)
  local moves = {}
  for _, by_joint in ipairs(placements) do
    for name in pairs(by_joint) do
      moves[name] = { at = {}, turn = {}, scale = {} }
    end
  end
  for name, channels in pairs(moves) do
    for i, by_joint in ipairs(placements) do
      local placement = by_joint[name] or {}
      local scale = placement.scale or 1
      channels.at[i], channels.turn[i] = placement.at or vector.ZERO, rotation.of(placement.rotate)
      channels.scale[i] = type(scale) == "table" and scale or { scale, scale, scale }
    end
  end
  return moves
end

--- A key that gives a joint no target or no bend has those of its own pose.
---@param figure gmm.Figure
---@param keys gmm.PoseKey[]
---@return table[]
local function reaches_of(figure, keys)
  local reaches, seen = {}, {}
  for _, key in ipairs(keys) do
    for name in pairs(key.bend or {}) do
      if not (key.reach and key.reach[name]) then
        check.fail('the key at %g has a bend for "%s", but no reach', key.time, name)
      end
    end
    for name in pairs(key.reach or {}) do
      local depth, joint = 0, check.member(figure.joints, name, "joint")
      while joint.parent do
        depth, joint = depth + 1, figure.joints[joint.parent]
      end
      reaches[#reaches + 1] = not seen[name] and { joint = name, depth = depth, target = {}, bend = {} } or nil
      seen[name] = true
    end
  end
  table.sort(reaches, function(a, b)
    return a.depth < b.depth
  end)
  for i, key in ipairs(reaches[1] and keys or {}) do
    local pose = figure:pose(key.pose)
    for _, reach in ipairs(reaches) do
      local name = reach.joint
      reach.target[i] = key.reach and key.reach[name] or pose:position(name)
      reach.bend[i] = key.bend and key.bend[name] or pose:bend(name)
      pose:place(name, reach.target[i], reach.bend[i])
    end
  end
  return reaches
end

---@param figure gmm.Figure
---@param list gmm.PoseKey[]
---@param options? gmm.KeysOptions
---@param placements_of fun(figure: gmm.Figure, moves?: table): table<string, gmm.Placement>
---@return gmm.Keys
local function new(figure, list, options, placements_of)
  local read = OPTIONS.keys:read(options)
  local self, keys, placements = { figure = figure, loop = read.loop, times = {}, curves = {} }, {}, {}
  for i, given in ipairs(check.list(list, "the keys", 1, 1024)) do
    local key = OPTIONS.key:read(check.type(given, "a key", "table"))
    if i > 1 and key.time <= self.times[i - 1] then
      check.fail("keys go in order of time, but the one at %g follows one at %g", key.time, self.times[i - 1])
    elseif self.loop and key.time == 1 and self.times[1] == 0 then
      check.fail("a loop returns to its first key by itself: leave out the key at 1, or give loop = false")
    end
    keys[i], placements[i] = key, placements_of(figure, key.pose)
    self.times[i], self.curves[i] = key.time, key.curve or read.curve
  end
  self.moves, self.reaches = moves_of(placements), reaches_of(figure, keys)
  return setmetatable(self, Keys)
end

--- Counting on past either end: round again for a loop, and otherwise holding the end.
---@param self gmm.Keys
---@param index integer
---@return integer key
---@return number time
local function key_at(self, index)
  local count = #self.times
  local key = self.loop and (index - 1) % count + 1 or math.max(1, math.min(index, count))
  return key, self.times[key] + (index - 1) // count
end

--- The speed through a key that never overshoots those beside it (Fritsch and Butland, 1984).
---@param before number
---@param after number
---@return number
local function speed_between(before, after)
  return before * after > 0 and 2 * before * after / (before + after) or 0
end

--- Returns a function that gives a channel's value at a moment.
---@param self gmm.Keys
---@param phase number
---@return fun(channel: gmm.KeyChannel): number[]
local function sampler(self, phase)
  phase = self.loop and phase % 1 or math.max(self.times[1], math.min(phase, self.times[#self.times]))
  local from, keys, times = 0, {}, {}
  while from < #self.times and self.times[from + 1] <= phase + 1e-9 do
    from = from + 1
  end
  for i = 1, 4 do
    keys[i], times[i] = key_at(self, from + i - 2)
  end
  local curve, span = self.curves[keys[2]], times[3] - times[2]
  local t = math.max(phase - times[2], 0) / span
  local share = t > 0 and easing.ease(easing.curve(curve), t) or 0

  return function(channel)
    local a, b, c, d, value = channel[keys[1]], channel[keys[2]], channel[keys[3]], channel[keys[4]], {}
    local first, second = 1 - share, share
    if b[4] then
      a, c = rotation.toward(a, b), rotation.toward(c, b)
      d, first, second = rotation.toward(d, c), rotation.weights(b, c, share)
    end
    for i = 1, #b do
      if curve == "spline" then
        local speed = (c[i] - b[i]) / span
        local leaves = speed_between((b[i] - a[i]) / (times[2] - times[1]), speed)
        local arrives = speed_between(speed, (d[i] - c[i]) / (times[4] - times[3]))
        value[i] = b[i] + span * t * (speed * t * (3 - 2 * t) + (1 - t) * (leaves * (1 - t) - arrives * t))
      else
        value[i] = b[i] * first + c[i] * second
      end
    end
    return value
  end
end

--- A new pose, at a share of the whole. A loop goes round again past 1; otherwise the ends are held.
---@param phase number
---@return gmm.Pose
function Keys:pose(phase)
  check.self(self, Keys)
  local sample, pose = sampler(self, check.number(phase, "the phase")), self.figure:pose()
  for name, move in pairs(self.moves) do
    local at = vector.add(sample(move.at), self.figure.joints[name].at)
    pose.locals[name] = rotation.transform(sample(move.turn), sample(move.scale), at)
  end
  for _, reach in ipairs(self.reaches) do
    pose:place(reach.joint, sample(reach.target), sample(reach.bend))
  end
  return pose
end

--- The pose for the frame being drawn. Keys that do not loop show their end in the last frame.
---@param keys gmm.Keys
---@return gmm.Pose
function Builder:pose(keys)
  check.self(self, Builder)
  if getmetatable(keys) ~= Keys then
    check.fail("m:pose takes the result of figure:keys()")
  end
  local picture = self.picture
  return keys:pose(picture.phase or picture.frame / math.max(picture.frames - (keys.loop and 0 or 1), 1))
end

parcel.share("ops.iso.keys", { Keys = Keys })

return { new = new }
