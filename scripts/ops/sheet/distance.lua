--- Distances between the poses of keyed frames, which count from 0.

local figure = require("native.figure")

local measures = {}

---@param frames gmm.Image[]
---@param mirrored? boolean
---@return fun(a: integer, b: integer): number
function measures.between(frames, mirrored)
  local rows = figure.compare(frames, mirrored)
  return function(a, b)
    return rows[a + 1][b + 1]
  end
end

---@param distance fun(a: integer, b: integer): number
---@param from integer
---@param to integer
---@param share number 0.5 for the median
---@return number
function measures.typical_step(distance, from, to, share)
  local steps = {}
  for i = from + 1, to do
    steps[#steps + 1] = distance(i - 1, i)
  end
  table.sort(steps)
  return math.max(steps[math.ceil(#steps * share)] or 0, 1e-3)
end

return measures
