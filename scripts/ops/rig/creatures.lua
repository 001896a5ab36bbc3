--- The presets as bodies that are not upright bipeds play them: those on four legs, with no arms, or on the wing.

local curves = require("ops.rig.curves")
local overlay = require("engine.overlay")
local presets = require("ops.rig.presets")
local shapes = require("ops.rig.shapes")

local cos, sin, step, through = curves.cos, curves.sin, curves.step, curves.through

---@return number, number
local function at_rest()
  return 0, 0
end

--- A preset with some of its posture changed.
---@param preset gmm.Preset
---@param change fun(t: number, body: gmm.RigBody, posture: gmm.Posture): table
---@return gmm.Preset
local function varied(preset, change)
  return overlay(preset, {
    at = function(t, body)
      local posture = preset.at(t, body)
      return overlay(posture, change(t, body, posture))
    end,
  })
end

---@type table<string, gmm.Preset>
local FOUR_LEGS = {}

FOUR_LEGS.idle = varied(presets.idle, function(t)
  return { y = -0.02 * (1 - cos(t)) / 2, lean = 0, crane = 2.5 * (cos(0.1) - cos(t - 0.1)), flutter = 5 }
end)

--- Four even beats: a hind foot, the fore foot of its side, and then the other side.
FOUR_LEGS.walk = {
  duration = presets.walk.duration,
  pace = 2 * 0.3 / 0.65,
  at = function(t)
    return {
      y = -0.05 - 0.012 * cos(2 * t),
      pitch = -0.012 * cos(2 * t),
      crane = 2 + 3 * cos(2 * (t - 0.33)),
      nod = -1.5 * cos(2 * (t - 0.4)),
      sway = t,
      flutter = 5,
      arm = at_rest,
      leg = function(leg)
        local phase = (t - (leg.fore and 0.25 or 0) - (leg.far and 0.5 or 0)) % 1
        local stride, lift = step(phase, 0.65)
        return 0.3 * stride, 0.15 * lift, through(phase, { 0.52, 0, 0.75, 40, 1, 0 })
      end,
    }
  end,
}

--- A gallop: the hind feet push, the fore feet catch, and then all are gathered in the air.
FOUR_LEGS.run = {
  duration = presets.run.duration,
  pace = 2 * 0.42 / 0.3,
  at = function(t)
    return {
      y = -0.06 + 0.08 * cos(t - 0.92),
      pitch = -0.09 * cos(t - 0.12),
      crane = 6 - 6 * cos(t - 0.2),
      nod = -4 + 5 * cos(t - 0.15),
      sway = t,
      flutter = 7,
      trail = 8,
      arm = at_rest,
      leg = function(leg)
        local phase = (t - (leg.fore and 0.42 or 0) - (leg.far and 0.11 or 0)) % 1
        local stride, lift = step(phase, 0.3)
        return 0.42 * stride + (leg.fore and 0.06 or -0.06), 0.34 * lift, through(phase, { 0.2, 0, 0.5, 60, 0.95, 0 })
      end,
    }
  end,
}

--- It leaves by its hind legs and lands on its fore legs, stretched out between.
FOUR_LEGS.jump = varied(presets.jump, function(t, _, posture)
  local pitch = through(t, { 0.18, 0, 0.34, -0.22, 0.68, 0.18, 0.8, 0 })
  local stretch = through(t, { 0.28, 0, 0.46, 1, 0.6, 1, 0.74, 0 })
  local clear = math.max(posture.y + math.abs(pitch), 0)
  return {
    y = posture.y + math.abs(pitch),
    pitch = pitch,
    lean = 0,
    crane = through(t, { 0, 0, 0.19, 10, 0.34, 0, 0.68, -10, 0.84, 6, 1, 0 }),
    leg = function(leg)
      local lift = math.max(clear + (leg.fore and -pitch or pitch) + math.min(posture.y, 0), 0)
      return (leg.fore and 0.4 or -0.45) * stretch, lift + 0.16 * stretch, 35 * stretch
    end,
  }
end)

--- It lifts a fore paw and wags its tail.
local PAW = varied(presets.wave, function(t, body)
  local raised = through(t, { 0, 0, 0.2, 1, 0.82, 1, 1, 0 })
  return {
    y = -0.04 * raised,
    pitch = -0.04 * raised,
    lean = 0,
    crane = -8 * raised,
    sway = 3 * t,
    flutter = 10,
    leg = function(leg)
      local up = leg == body.leading and raised or 0
      return (0.6 + 0.12 * sin(3 * t)) * up, (0.5 + 0.14 * sin(3 * t)) * up, (10 - 20 * sin(3 * t - 0.15)) * up
    end,
  }
end)

local WAVE_A_WING = varied(presets.wave, function(t, body)
  local raised = through(t, { 0, 0, 0.2, 1, 0.82, 1, 1, 0 })
  local _, nearest = shapes.best(body.wings, function(wing)
    return wing.depth == 1 and wing.bone.shape.z
  end)
  return {
    wing = function(wing)
      local waves = wing.depth == 1 and wing.bone.shape.z == nearest
      local lift = math.min(math.max(45 - wing.raised, 0), 90)
      return (waves and lift + 18 * sin(3 * t) or 5 * sin(3 * t - 0.15)) * raised
    end,
  }
end)

--- With no arm to strike with, it draws back, gapes, and lunges to bite or butt.
local BITE = varied(presets.attack, function(t, body)
  local drawn = through(t, { 0, 0, 0.3, 1, 0.34, 1, 0.5, 0 })
  local struck = through(t, { 0.34, 0, 0.5, 1, 0.68, 0.94, 1, 0 })
  return {
    x = 0.3 * struck - 0.16 * drawn,
    y = -0.06 * drawn - 0.13 * struck,
    pitch = body.legs[3] and 0.05 * (struck - drawn) or 0,
    crane = 22 * struck - 20 * drawn,
    nod = -4 * drawn - 14 * struck,
    gape = through(t, { 0.1, 0, 0.4, 22, 0.46, 22, 0.54, -3, 0.8, 0 }),
    wing = function()
      return 22 * drawn - 20 * struck
    end,
  }
end)

--- With wings and no legs, it never lands.
---@param preset gmm.Preset
---@param beats integer in a cycle
---@param lean number
---@return gmm.Preset
local function hovering(preset, beats, lean)
  return varied(preset, function(t, body, posture)
    local flying = presets.fly.at(beats * t % 1, body)
    local leap = preset == presets.jump and posture.y or 0
    return { aloft = true, y = flying.y + leap, lean = posture.lean + lean, wing = flying.wing }
  end)
end

--- The wingbeats in each preset, and how much further it leans.
local HOVERS = { idle = { 2, 0 }, walk = { 1, 5 }, run = { 1, 6 }, wave = { 2, 0 }, jump = { 2, 0 }, attack = { 1, 0 } }

--- The preset of that name that suits a body, if there is one.
---@param name string
---@param body gmm.RigBody
---@return gmm.Preset?
return function(name, body)
  local legs, armless, winged = #body.legs, not body.arms[1], body.wings[1] ~= nil
  local preset = name ~= "NAMES" and presets[name] or nil
  if name == "attack" and armless and body.head then
    preset = BITE
  elseif name == "wave" and armless then
    preset = legs > 2 and PAW or winged and WAVE_A_WING or preset
  end
  if legs == 0 and winged and HOVERS[name] then
    return hovering(preset --[[@as gmm.Preset]], table.unpack(HOVERS[name]))
  end
  -- More than four legs keep the gaits in which every other leg steps together.
  return (legs == 3 or legs == 4 or legs > 4 and not (preset and preset.pace)) and FOUR_LEGS[name] or preset
end
