--- The curves that presets are made of. Phases are in turns.

---@class gmm.rig.curves
local curves = {}

---@param turns number
---@return number
function curves.cos(turns)
  return math.cos(2 * math.pi * turns)
end

---@param turns number
---@return number
function curves.sin(turns)
  return math.sin(2 * math.pi * turns)
end

--- Eases through pairs of a time and a value.
---@param t number
---@param keys number[]
---@return number
function curves.through(t, keys)
  for i = 3, #keys, 2 do
    if t < keys[i] then
      local share = math.max(t - keys[i - 2], 0) / (keys[i] - keys[i - 2])
      return keys[i - 1] + (keys[i + 1] - keys[i - 1]) * share * share * (3 - 2 * share)
    end
  end
  return keys[#keys]
end

--- A foot slides back at an even speed while it bears weight, then swings forward on an arc.
---@param phase number from its touching down
---@param stance number the share of the cycle on the ground
---@return number stride from -1 to 1
---@return number lift from 0 to 1
function curves.step(phase, stance)
  if phase < stance then
    return 1 - 2 * phase / stance, 0
  end
  local swing = (phase - stance) / (1 - stance)
  return -curves.cos(swing / 2) - 0.3 * curves.sin(swing), curves.sin(swing * (1.45 - 0.45 * swing) / 2)
end

--- A wing sweeps down fully spread and comes up half folded, and its outer pieces lag.
---@param phase number from the top of the stroke
---@param wing gmm.RigWing
---@return number raised degrees from how it is drawn
---@return number spread the share of its length that shows
function curves.beat(phase, wing)
  if wing.depth > 1 then
    return 14 * curves.cos(phase - 0.12 * wing.depth), 1
  end
  local top = math.min(math.max(wing.raised + 20, 45), 85, wing.raised + 125)
  local folded = math.max(-curves.sin(phase), 0)
  return top - wing.raised - 38 * (1 - curves.cos(phase)), 1 - 0.25 * folded * folded
end

return curves
