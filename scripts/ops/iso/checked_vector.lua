--- gmm.iso.vector as projects get it: each function checks its arguments. The library's own calls go without.

local PLACEMENT = require("ops.iso.options").placement
local check = require("engine.check")
local overlay = require("engine.overlay")
local vector = require("ops.iso.vector")

--- Looser than vector.check: a point may carry more than its three numbers.
---@param v any
---@param name string
local function point(v, name)
  if type(v) ~= "table" or type(v[1]) ~= "number" or type(v[2]) ~= "number" or type(v[3]) ~= "number" then
    vector.check(v, name)
  end
end

---@param t any
---@param name string
local function transform(t, name)
  for i = 1, #check.list(t, name, 4, 4) do
    point(t[i], "each row of " .. name)
  end
end

---@param value any
---@param name string
local function number(value, name)
  check.type(value, name, "number")
end

---@param checker? fun(value: any, name: string)
---@return fun(value: any, name: string)
local function optional(checker)
  return function(value, name)
    return value and checker and checker(value, name)
  end
end

local ANY = optional()
local ARGUMENTS = {
  across = { point, optional(point) },
  add = { point, point, optional(number) },
  apply = { transform, point, optional(number) },
  chain = { transform, transform },
  cross = { point, point },
  dot = { point, point },
  length = { point },
  mix = { point, point, number },
  polar = { number, number, optional(number) },
  scale = { point, optional(number) },
  sincos = { number },
  sub = { point, point },
  unit = { point },
}

local checked = overlay(vector)
for name, checkers in pairs(ARGUMENTS) do
  local run, first, second, third = vector[name], checkers[1], checkers[2] or ANY, checkers[3] or ANY
  local label = "argument %d of vector." .. name
  local labels = { label:format(1), label:format(2), label:format(3) }
  checked[name] = function(a, b, c)
    first(a, labels[1])
    second(b, labels[2])
    third(c, labels[3])
    return run(a, b, c)
  end
end

function checked.transform(placement)
  return vector.transform(PLACEMENT:read(PLACEMENT:pick(check.type(placement, "the placement", "table"))))
end

return checked
