--- Walkers: a round of waypoints becomes legs, each a straight line in space and time.

local OPTIONS = require("ops.scene.options")
local TURNS = require("ops.scene.looks").TURNS
local carried = require("ops.scene.carried")
local check = require("engine.check")
local route = require("ops.scene.route")
local step = require("native.step")

--- Internal.
---@class gmm.Leg
---@field from number[] x, y, z
---@field to number[]
---@field seconds number
---@field look string

--- Internal.
---@class gmm.Walker
---@field model string
---@field legs gmm.Leg[] they repeat
---@field period number the seconds that all the legs take
---@field phase number seconds into the round at which it starts
---@field height number
---@field lights? integer the most that it carries at once; nil if it has none, or they are out

--- Internal: a walker as it was asked for. Its legs have no z, and each starts at a waypoint.
---@class gmm.Round: gmm.Walker
---@field heights table<integer, number> those of the waypoints, by the legs that start there
---@field origin string

---@class gmm.scene.walkers
local walkers = {}

---@param dx number
---@param dy number
---@return number quarters
local function heading(dx, dy)
  return math.atan(-dx, dy) / (math.pi / 2)
end

---@param scene gmm.Scene
---@param model string
---@param waypoints gmm.Waypoint[]
---@param options? gmm.WalkerOptions
---@return gmm.Round
function walkers.new(scene, model, waypoints, options)
  options = OPTIONS.walker:read(options)
  local stops = {}
  for i, waypoint in ipairs(check.list(waypoints, "the waypoints", 1)) do
    local x, y = scene:middle(check.type(waypoint, "a waypoint", "table")[1], waypoint[2], "a waypoint")
    local named = {}
    for key, value in pairs(waypoint) do
      named[key] = key ~= 1 and key ~= 2 and value or nil
    end
    stops[i] = { at = { x, y }, options = OPTIONS.waypoint:read(named) }
  end

  local walker = { model = model, legs = {}, period = 0, phase = options.phase, heights = {}, origin = step.origin() }
  local function add(from, to, seconds, action, turn)
    if seconds > 0 then
      local look = scene.looks:facing(check.type(model, "the walker", "string") .. "/" .. action, turn)
      table.insert(walker.legs, { from = from, to = to, seconds = seconds, look = look.name })
      walker.period, walker.height = walker.period + seconds, walker.height or look.meta.bounds.max[3]
      local most = options.lit and select(2, carried.of_look(scene, look)) or 0
      walker.lights = most > (walker.lights or 0) and most or walker.lights
    end
  end
  for i, stop in ipairs(stops) do
    local last, here, following = stops[(i - 2) % #stops + 1].at, stop.at, stops[i % #stops + 1].at
    local turn = TURNS[stop.options.face] or heading(here[1] - last[1], here[2] - last[2])
    local wait = stop.options.wait or (stop.options.action or #stops == 1) and 3 or 0
    walker.heights[#walker.legs + 1] = stop.options.height or walker.heights[#walker.legs + 1]
    add(here, here, wait, stop.options.action or "idle", turn)
    local dx, dy = following[1] - here[1], following[2] - here[2]
    add(here, following, math.sqrt(dx * dx + dy * dy) / options.speed, "walk", heading(dx, dy))
  end
  if walker.period == 0 then
    check.fail("the walker neither moves nor waits")
  end
  return walker
end

---@param scene gmm.Scene
---@return { walkers: gmm.Walker[], leaps: table<integer, gmm.Leap> }
local function settle(scene)
  local settled, leaps = {}, {}
  for i, round in ipairs(scene.walkers) do
    local walker = { model = round.model, period = round.period, phase = round.phase, height = round.height }
    walker.legs, leaps[i] = route(scene, round --[[@as gmm.Round]])
    settled[i], walker.lights = walker, round.lights
  end
  return { walkers = settled, leaps = leaps }
end

--- A scene's walkers, on its ground as it now is.
---@param scene gmm.Scene
---@return gmm.Walker[]
function walkers.of(scene)
  return scene:derive("walkers", settle).walkers
end

--- The first cliff that each walker crosses, if any.
---@param scene gmm.Scene
---@return table<integer, gmm.Leap>
function walkers.leaps(scene)
  return scene:derive("walkers", settle).leaps
end

---@param walker gmm.Walker
---@param seconds number
---@return number x
---@return number y
---@return string look
---@return number z
function walkers.pose(walker, seconds)
  local left, index = (seconds + walker.phase) % walker.period, 1
  while index < #walker.legs and left >= walker.legs[index].seconds do
    left, index = left - walker.legs[index].seconds, index + 1
  end
  local leg = walker.legs[index]
  local from, to, part = leg.from, leg.to, left / leg.seconds
  local x, y = from[1] + (to[1] - from[1]) * part, from[2] + (to[2] - from[2]) * part
  return x, y, leg.look, from[3] + (to[3] - from[3]) * part
end

return walkers
