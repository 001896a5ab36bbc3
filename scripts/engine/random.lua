--- Seeded randomness: the same seed gives the same numbers on every machine.

local check = require("engine.check")
local parcel = require("native.parcel")
local text = require("native.text")

---@class gmm.Random
--- Internal:
---@field state integer
local Random = { __name = "a generator" }
Random.__index = Random

--- The next 53 bits of SplitMix64 (Steele, Lea and Flood, 2014), as a number in [0, 1).
---@param self gmm.Random
---@return number
local function draw(self)
  local z = self.state + 0x9e3779b97f4a7c15
  self.state = z
  z = (z ~ (z >> 30)) * 0xbf58476d1ce4e5b9
  z = (z ~ (z >> 27)) * 0x94d049bb133111eb
  return ((z ~ (z >> 31)) >> 11) * 0x1p-53
end

--- A number from low up to high; 0 to 1 by default.
---@param low? number
---@param high? number
---@return number
function Random:float(low, high)
  check.self(self, Random)
  low = low and check.number(low, "low") or 0
  return low + ((high and check.number(high, "high") or 1) - low) * draw(self)
end

--- A whole number from low to high, both included.
---@param low integer
---@param high integer
---@return integer
function Random:int(low, high)
  check.self(self, Random)
  if check.integer(high, "high") < check.integer(low, "low") then
    check.fail("there is no number from %d to %d", low, high)
  end
  return math.floor(low + (high - low + 1) * draw(self) // 1)
end

--- A number within amount of zero.
---@param amount number
---@return number
function Random:spread(amount)
  check.self(self, Random)
  return check.number(amount, "the amount") * (2 * draw(self) - 1)
end

--- True with that probability.
---@param probability number
---@return boolean
function Random:chance(probability)
  check.self(self, Random)
  return draw(self) < check.number(probability, "the probability")
end

--- One of the items.
---@generic T
---@param list T[]
---@return T
function Random:pick(list)
  check.self(self, Random)
  return list[self:int(1, #check.list(list, "the items", 1))]
end

---@class gmm.random
local random = {}

--- A generator that gives the same numbers for the same seed.
---@param seed string|number
---@return gmm.Random
function random.new(seed)
  return setmetatable({ state = text.seed(tostring(seed)) }, Random)
end

local scratch = random.new("")

--- Smooth noise from -1 to 1, for hills and patches. It changes over about one unit of x and y.
---@param x number
---@param y number
---@param seed? integer another gives other noise
---@return number
function random.noise(x, y, seed)
  local column, row = math.floor(check.number(x, "x", -1e9, 1e9)), math.floor(check.number(y, "y", -1e9, 1e9))
  local base, sum = (seed and check.integer(seed, "the seed") or 0) * 0x2545f4914f6cdd1d, 0
  local across, down = x - column, y - row
  across, down = across * across * (3 - 2 * across), down * down * (3 - 2 * down)
  for corner = 0, 3 do
    local right, below = corner & 1, corner >> 1
    scratch.state = base + (column + right) * 0x632be59bd9b4e019 + (row + below) * 0x1b03738712fad5c9
    sum = sum + draw(scratch) * (right == 1 and across or 1 - across) * (below == 1 and down or 1 - down)
  end
  return 2 * sum - 1
end

--- Internal: random.new(seed):pick(list), for loops that can spare neither a generator nor the checks.
---@generic T
---@param seed string
---@param list T[]
---@return T
function random.pick(seed, list)
  scratch.state = text.seed(seed)
  return list[1 + (#list * draw(scratch)) // 1]
end

local current = random.new("")

--- Internal: calls fn with math.random drawing from generator, so that what ran earlier cannot change its numbers.
---@param generator gmm.Random
---@param fn function
---@param ... any
---@return any
function random.using(generator, fn, ...)
  local previous = current
  local _ <close> = setmetatable({}, {
    __close = function()
      current = previous
    end,
  })
  current = generator
  return (fn(...))
end

--- Internal: stands in for math.random.
---@param low? integer
---@param high? integer
---@return number
function random.next(low, high)
  if not low then
    return draw(current)
  end
  return current:int(high and low or 1, high or low)
end

--- Internal: stands in for math.randomseed.
---@param seed string|number
function random.reseed(seed)
  if seed == nil then
    check.fail("math.randomseed needs a seed, so that builds repeat")
  end
  current = random.new(seed --[[@as string]])
end

parcel.share("engine.random", { Random = Random })

return random
