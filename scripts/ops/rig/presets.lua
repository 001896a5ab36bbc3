--- The stock motions, as postures of an upright body. t runs from 0 to 1. Angles are degrees and distances are leg
--- lengths; positive is forward or up, so nothing here knows which way the character faces.

local curves = require("ops.rig.curves")

local cos, sin, step, through = curves.cos, curves.sin, curves.step, curves.through

---@class gmm.Posture
---@field x? number of the hips
---@field y? number
---@field lean? number of the torso
---@field nod? number of the head, against the torso
---@field pitch? number how far the whole body's front is below level, and its rear above
---@field crane? number of the neck
---@field gape? number of the jaw
---@field aloft? boolean whether a body with no legs is clear of the ground
---@field wing? fun(wing: gmm.RigWing): number, number? how far it is raised, and the share of its length that shows
---@field rise? number how far the chest lifts
---@field sway number the phase of what hangs loose, in turns
---@field flutter number how far it swings
---@field trail? number how far it is lifted by the wind
---@field acting? gmm.RigArm the arm whose gesture this is
---@field leg? fun(leg: gmm.RigLeg): number, number, number the ankle's stride, the sole's lift, and toes down
---@field arm fun(arm: gmm.RigArm): number, number, number? the swing of the shoulder, the elbow and the wrist

---@class gmm.Preset
---@field duration number
---@field pace? number leg lengths covered in a cycle; with one, feet come in under the hips
---@field at fun(t: number, body: gmm.RigBody): gmm.Posture

local presets = { NAMES = { "idle", "walk", "run", "wave", "jump", "attack", "fly" } }

---@type gmm.Preset
presets.idle = {
  duration = 1.6,
  at = function(t)
    local breath = (1 - cos(t)) / 2
    return {
      y = -0.012 * breath,
      rise = -0.012 * breath,
      lean = 1.5 * breath,
      nod = 1.6 * (cos(0.12) - cos(t - 0.12)) - 1.5 * breath,
      sway = t,
      flutter = 3,
      arm = function(arm)
        return 3 * arm.outward * breath, 2.5 * (cos(0.1) - cos(t - 0.1))
      end,
    }
  end,
}

---@type gmm.Preset
presets.walk = {
  duration = 0.8,
  pace = 2 * 0.38 / 0.55,
  at = function(t)
    return {
      y = -0.042 - 0.034 * cos(2 * (t - 0.04)),
      lean = 3 + 1.2 * cos(2 * (t - 0.1)),
      nod = -2 + 1.5 * cos(2 * (t - 0.2)),
      sway = 2 * t,
      flutter = 4,
      trail = 3,
      leg = function(leg)
        local phase = (t + leg.phase) % 1
        local stride, lift = step(phase, 0.55)
        return 0.38 * stride, 0.13 * lift, through(phase, { 0, -16, 0.13, 0, 0.34, 0, 0.64, 34, 1, -16 })
      end,
      arm = function(arm)
        local phase = t + arm.phase
        return 22 * cos(phase) - 3, 16 + 12 * cos(phase - 0.08), 6 * cos(phase - 0.18)
      end,
    }
  end,
}

---@type gmm.Preset
presets.run = {
  duration = 0.5,
  pace = 2 * 0.48 / 0.34,
  at = function(t)
    return {
      y = -0.075 - 0.075 * cos(2 * (t - 0.14)),
      lean = 12 + 2 * cos(2 * (t - 0.2)),
      nod = -8 + 2 * cos(2 * (t - 0.3)),
      sway = 2 * t,
      flutter = 6,
      trail = 12,
      leg = function(leg)
        local phase = (t + leg.phase) % 1
        local stride, lift = step(phase, 0.34)
        local toes = through(phase, { 0, -8, 0.08, 0, 0.18, 0, 0.52, 80, 0.92, -12, 1, -8 })
        return 0.48 * stride - 0.06, 0.34 * lift, toes
      end,
      arm = function(arm)
        local phase = t + arm.phase + 0.06
        return 42 * cos(phase) - (arm.lower and 8 or -8), math.max(70 - arm.bent, 0) + 18 * cos(phase - 0.06)
      end,
    }
  end,
}

---@type gmm.Preset
presets.wave = {
  duration = 1.2,
  at = function(t, body)
    local raised = through(t, { 0, 0, 0.2, 1, 0.82, 1, 1, 0 })
    local side = body.waving and body.waving.outward or 1
    return {
      y = -0.012 * raised,
      lean = -3 * side * raised,
      nod = (-4 * side + 1.2 * sin(3 * t)) * raised,
      sway = 2 * t,
      flutter = 5,
      acting = body.waving,
      arm = function(arm)
        if arm ~= body.waving then
          return 5 * arm.outward * raised, 6 * raised
        elseif not arm.lower then
          return (side * (122 + 16 * sin(3 * t)) - arm.hangs) * raised, 0
        end
        local elbow = side * (48 + 26 * sin(3 * t - 0.04)) - arm.bent
        return (side * (92 + 5 * sin(3 * t)) - arm.hangs) * raised,
          elbow * raised,
          side * 14 * sin(3 * t - 0.15) * raised
      end,
    }
  end,
}

local TAKE_OFF, LANDING = 0.3, 0.74

---@type gmm.Preset
presets.jump = {
  duration = 1,
  at = function(t, body)
    local flight = math.max(0, math.min(1, (t - TAKE_OFF) / (LANDING - TAKE_OFF)))
    local air = 4 * flight * (1 - flight)
    local crouch = through(t, { 0, 0, 0.19, 1, TAKE_OFF + 0.02, 0, LANDING - 0.02, 0, 0.82, 0.9, 1, 0 })
    local height = 0.24 * body.height / body.unit * air
    local tuck = through(flight, { 0.1, 0, 0.55, 1, 0.95, 0 })
    return {
      x = -0.05 * crouch,
      y = height - 0.22 * crouch,
      lean = 14 * crouch - 4 * air,
      nod = through(t, { 0, 0, 0.2, 2, 0.38, -7, 0.7, 3, 0.84, 2, 1, 0 }),
      sway = 2 * t,
      flutter = 3,
      trail = through(t, { 0, 0, 0.2, 6, 0.38, -12, 0.72, 20, 0.88, -6, 1, 0 }),
      wing = function(wing)
        local raised, spread = curves.beat(through(t, { 0.2, 0, 0.45, 0.5, 0.75, 1 }), wing)
        local open = through(t, { 0, 0, 0.2, 1, 0.8, 1, 1, 0 })
        return raised * open, spread
      end,
      leg = function(leg)
        local front = 1 - 4 * leg.phase
        local toes = through(flight, { 0, 0, 0.2, 35, 0.6, 25, 1, 0 })
        return 0.13 * front * tuck, height + (0.18 + 0.07 * front) * tuck, toes
      end,
      arm = function(arm)
        local spread = arm.outward * through(t, { 0.22, 0, 0.42, 72, 0.68, 58, 0.86, 8, 1, 0 })
        return spread - 32 * through(t, { 0, 0, 0.19, 1, 0.34, 0 }), 22 * crouch + 24 * arm.outward * air
      end,
    }
  end,
}

--- Directions of the upper arm and bends of the elbow and wrist: drawn back, then struck home.
local CHOP, PUNCH = { 86, 22, -34, 46, 4, -52 }, { -45, 110, 0, 86, 2, 0 }

---@type gmm.Preset
presets.attack = {
  duration = 0.6,
  at = function(t, body)
    local drawn = through(t, { 0, 0, 0.3, 1, 0.34, 1, 0.5, 0 })
    local struck = through(t, { 0.34, 0, 0.5, 1, 0.68, 0.94, 1, 0 })
    return {
      x = 0.17 * struck - 0.07 * drawn,
      y = -0.04 * drawn - 0.11 * struck,
      lean = 13 * struck - 8 * drawn,
      nod = 4 * drawn - 7 * struck,
      sway = t,
      flutter = 2,
      acting = body.striking,
      trail = 14 * struck - 6 * drawn,
      leg = function(leg)
        local lift = through(t, { 0.22, 0, 0.38, 0.09, 0.5, 0, 0.72, 0, 0.85, 0.05, 1, 0 })
        if leg == body.leading then
          return 0.28 * through(t, { 0.26, 0, 0.5, 1, 0.72, 1, 1, 0 }), lift, 0
        end
        return 0, 0, 10 * struck
      end,
      arm = function(arm)
        if arm ~= body.striking then
          return 22 * drawn - 28 * struck, 35 * (drawn + struck)
        end
        local blow = arm.chops and CHOP or PUNCH
        return (blow[1] - arm.hangs) * drawn + (blow[4] - arm.hangs) * struck + 10 * struck,
          (blow[2] - arm.bent) * drawn + (blow[5] - arm.bent) * struck,
          blow[3] * drawn + blow[6] * struck
      end,
    }
  end,
}

---@type gmm.Preset
presets.fly = {
  duration = 0.6,
  at = function(t, body)
    local height = (body.clearance - 0.025 * cos(t - 0.08) * body.height) / body.unit -- each downstroke lifts it
    return {
      aloft = true,
      y = height,
      lean = 6 + 2 * sin(t),
      nod = -4 + 3 * cos(t - 0.25),
      sway = t,
      flutter = 5,
      trail = 4,
      wing = function(wing)
        return curves.beat(t, wing)
      end,
      leg = function(leg)
        local trailing = (leg.far and -0.14 or -0.24) + 0.05 * sin(t - 0.15)
        return trailing, height + 0.14 + 0.03 * cos(t - 0.3), 35 + 8 * sin(t - 0.25)
      end,
      arm = function(arm)
        return 8 * arm.outward - 8 + 4 * cos(t - 0.25), 12 + 6 * cos(t - 0.35)
      end,
    }
  end,
}

return presets
