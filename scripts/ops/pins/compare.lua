--- Holds what was built against its pin. docs/performance.md has the measurements behind the tolerances.

---@class gmm.pins.compare
local compare = {}

---@param text string
---@return number[]
local function levels(text)
  local numbers = {}
  for digits in text:gmatch("%x%x") do
    numbers[#numbers + 1] = tonumber(digits, 16)
  end
  return numbers
end

---@param convert fun(value: number): number
---@return fun(text: string): number[]
local function decimals(convert)
  return function(text)
    local numbers = {}
    for word in text:gmatch("%S+") do
      numbers[#numbers + 1] = convert(tonumber(word) or math.huge)
    end
    return numbers
  end
end

--- Low pitches count as a little higher, since a slice holds few of their cycles.
---@param hertz number
---@return number
local function percent(hertz)
  return 100 * math.log(math.abs(hertz) + 100)
end

--- By a field's last word: how far any one value may move, and all on average.
---@type table<string, { read: (fun(text: string): number[]), unit: string, worst: number, mean: number }>
local MEASURES = {
  color = { read = levels, unit = " levels", worst = 8, mean = 1.5 },
  alpha = { read = levels, unit = " levels", worst = 8, mean = 1.5 },
  detail = { read = levels, unit = " levels", worst = 6, mean = 0.75 },
  motion = { read = levels, unit = " levels", worst = 8, mean = 2 },
  decibels = { read = decimals(math.abs), unit = " dB", worst = 1, mean = 0.3 },
  hertz = { read = decimals(percent), unit = "%", worst = 3, mean = 1 },
}

--- An MP4, which alone has an fps, carries its encoder's noise too.
local MP4_SLACK = 1.5

--- The largest gap, and the mean one. Values that are 0 in both, such as a sprite's clear margin, do not thin it,
--- unless the gaps are no more than rounding makes.
---@param pinned number[]
---@param built number[] one value, in either, stands for all
---@return number worst
---@return number mean
local function gaps(pinned, built)
  if #pinned ~= #built and math.min(#pinned, #built) ~= 1 then
    return math.huge, math.huge
  end
  local worst, sum, count, all = 0, 0, 0, math.max(#pinned, #built)
  for i = 1, all do
    local a, b = pinned[i] or pinned[1], built[i] or built[1]
    worst, sum = math.max(worst, math.abs(a - b)), sum + math.abs(a - b)
    count = count + ((a ~= 0 or b ~= 0) and 1 or 0)
  end
  return worst, sum / math.max(worst > 1 and count or all, 1)
end

--- How far apart two signatures are, with 1 for the tolerance, and in what.
---@param pinned table<string, any>
---@param built gmm.Signature
---@return number share
---@return string? reason
function compare.distance(pinned, built)
  local furthest, reason = 0, nil
  for _, field in ipairs(require("engine.check").keys(pinned, built)) do
    local was, now, measure = pinned[field], built[field], MEASURES[field:match("%w*$")]
    if measure and type(was) == "string" and now then
      local worst, mean = gaps(measure.read(was), measure.read(now))
      local share = math.max(worst / measure.worst, mean / measure.mean) / (built.fps and MP4_SLACK or 1)
      if share > furthest then
        furthest, reason =
          share, ("%s is off by up to %.3g%s, and %.2g on average"):format(field, worst, measure.unit, mean)
      end
    elseif was ~= now and field ~= "exactly" then
      local short = #tostring(was) + #tostring(now) < 32
      return math.huge, short and ("%s was %s, and is %s"):format(field, was, now) or field .. " changed"
    end
  end
  return furthest, reason
end

---@param pinned any
---@param built string|gmm.Signature
---@return "same"|"close"|"changed" verdict
---@return string? reason
function compare.pins(pinned, built)
  if type(pinned) ~= "table" or type(built) ~= "table" then
    return pinned == built and "same" or "changed"
  elseif built.edges and pinned.edges ~= built.edges and pinned.facts == built.facts then
    return "close"
  end
  local share, reason = compare.distance(pinned, built)
  if share > 1 then
    return "changed", reason
  end
  return pinned.exactly == built.exactly and "same" or "close"
end

return compare
