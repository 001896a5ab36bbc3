--- Sums and middles of lists.

local stats = {}

---@generic T
---@param items T[]
---@param measure fun(item: T, index: integer): number
---@return number
function stats.sum(items, measure)
  local sum = 0
  for i, item in ipairs(items) do
    sum = sum + measure(item, i)
  end
  return sum
end

--- The lower one, if two are in the middle; nil for no items.
---@generic T
---@param items T[]
---@param measure? fun(item: T, index: integer): number
---@return number
function stats.median(items, measure)
  local values = {}
  for i, item in ipairs(items) do
    values[i] = measure and measure(item, i) or item
  end
  table.sort(values)
  return values[(#values + 1) // 2]
end

--- The first item whose measure is least, and that measure.
---@generic T
---@param items T[]
---@param measure fun(item: T, index: integer): number
---@return T
---@return number
function stats.least(items, measure)
  local best, least = items[1], math.huge
  for i, item in ipairs(items) do
    local value = measure(item, i)
    if value < least then
      best, least = item, value
    end
  end
  return best, least
end

--- A copy, in rising order of the measure.
---@generic T
---@param items T[]
---@param measure fun(item: T): number
---@return T[]
function stats.sorted(items, measure)
  local copy = table.move(items, 1, #items, 1, {})
  table.sort(copy, function(a, b)
    return measure(a) < measure(b)
  end)
  return copy
end

return stats
