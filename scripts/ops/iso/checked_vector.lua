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

--- Each function's checks, and how many of its arguments are needed.
local ARGUMENTS = {
  across = { point, point, needed = 1 },
  add = { point, point, number, needed = 2 },
  apply = { transform, point, number, needed = 2 },
  chain = { transform, transform },
  cross = { point, point },
  dot = { point, point },
  length = { point },
  mix = { point, point, number },
  polar = { number, number, number, needed = 2 },
  scale = { point, number, needed = 1 },
  sincos = { number },
  sub = { point, point },
  unit = { point },
}

local checked = overlay(vector)
for name, checks in pairs(ARGUMENTS) do
  local run, needed, of = vector[name], checks.needed or #checks, " of vector." .. name
  local first, second, third = "argument 1" .. of, "argument 2" .. of, "argument 3" .. of
  checked[name] = function(a, b, c)
    checks[1](a, first)
    if checks[2] and (b or needed > 1) then
      checks[2](b, second)
    end
    if checks[3] and (c or needed > 2) then
      checks[3](c, third)
    end
    return run(a, b, c)
  end
end

function checked.transform(placement)
  return vector.transform(PLACEMENT:read(PLACEMENT:pick(check.type(placement, "the placement", "table"))))
end

return checked
