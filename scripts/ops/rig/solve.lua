--- Finds where each part lies in a reference picture.

local check = require("engine.check")
local key = require("ops.key")
local meanings_of = require("ops.rig.names")
local native = require("native.layout")
local qa = require("ops.rig.qa")
local sprites = require("engine.set")
local step = require("native.step")

local MAX_PARTS = 256
local SURE = 0.95
local RESULT = "iffffiifffi"
local PLACED, EMPTY = 0, 1
local SIDES = { left = -1, right = 1 }
local REASONS = {
  empty = "the part is empty",
  missing = "not found in the reference: it is hidden, or belongs to another character",
}

--- A mirrored part is flipped left to right, then scaled and turned about its middle.
---@class gmm.SolvedPart
---@field cx number where the middle of the part's image lies, in reference pixels
---@field cy number
---@field scale number
---@field rotation number degrees clockwise
---@field mirrored boolean
---@field z integer 0 at the back
---@field visible number the share of it that nothing covers
---@field confidence number from 0 to 1
---@field sure boolean

---@class gmm.SolvedLayout
---@field width integer
---@field height integer
---@field parts table<string, gmm.SolvedPart>
---@field unplaced table<string, string> why each of the others has no place
---@field findings gmm.RigFinding[]
---@field confidence number from 0 to 1

---@class gmm.SolveOptions
---@field hints? table<string, number[]> for a part, a box { x, y, width, height } round where it lies
---@field fixed? table<string, table> for a part, its cx and cy, and any of scale, rotation, mirrored and z
---@field count? integer more parts than this is an error
---@field key? gmm.KeyOptions for a reference on an opaque background

---@class gmm.SolverResult
---@field placement? gmm.SolvedPart
---@field confidence number
---@field fixed boolean
---@field twin? string
---@field problem? "empty"|"missing"|"doubtful"|"twin"

---@param name string
---@param hint? table
---@param fixed? table
---@return table
local function request_of(name, hint, fixed)
  local request = {}
  if fixed then
    local what = ('the placement of "%s"'):format(name)
    check.type(fixed, what, "table")
    check.options(fixed, { "cx", "cy", "scale", "rotation", "mirrored", "z", "visible", "confidence", "sure" })
    check.optional(fixed, "boolean", "mirrored")
    check.number(fixed.z or 0, "z in " .. what)
    request.fixed, request.mirrored = true, fixed.mirrored or false
    request.cx, request.cy = check.number(fixed.cx, "cx in " .. what), check.number(fixed.cy, "cy in " .. what)
    request.scale = check.number(fixed.scale or 1, "scale in " .. what, 0.001, 1000)
    request.rotation = check.number(fixed.rotation or 0, "rotation in " .. what)
  elseif hint then
    local what = ('the hint for "%s"'):format(name)
    check.options(#check.type(hint, what, "table") == 0 and hint or nil, { "x", "y", "width", "height" })
    for i, field in ipairs({ "x", "y", "width", "height" }) do
      request[field] = check.number(hint[i] or hint[field], field .. " in " .. what, i > 2 and 1 or -1e6, 1e6)
    end
  end
  return request
end

---@param value number
---@param steps number in a unit
---@return number
local function round(value, steps)
  return math.floor(value * steps + 0.5) / steps
end

---@param bytes string
---@param index integer
---@param names string[]
---@param request table
---@return gmm.SolverResult
local function read_result(bytes, index, names, request)
  local status, cx, cy, scale, rotation, mirrored, z, visible, _, confidence, twin =
    RESULT:unpack(bytes, 5 + (index - 1) * RESULT:packsize())
  local result = { confidence = round(confidence, 100), fixed = request.fixed or false, twin = names[twin + 1] }
  if status ~= PLACED then
    result.problem = status == EMPTY and "empty" or "missing"
    return result
  end
  result.placement = {
    cx = request.cx or round(cx, 100),
    cy = request.cy or round(cy, 100),
    scale = request.scale or round(scale, 10000),
    rotation = request.rotation or round(rotation, 100),
    mirrored = mirrored ~= 0,
    z = z,
    visible = round(visible, 100),
    confidence = result.confidence,
    sure = result.confidence >= SURE,
  }
  result.problem = not result.placement.sure and (result.twin and "twin" or "doubtful") or nil
  return result
end

--- A hand-placed part that states its z goes to that place in the order; the others close up round it.
---@param placements table<string, gmm.SolvedPart>
---@param fixed table<string, table>
local function apply_depths(placements, fixed)
  local order, pinned = {}, {}
  for name in pairs(placements) do
    table.insert(fixed[name] and fixed[name].z and pinned or order, name)
  end
  table.sort(order, function(a, b)
    return placements[a].z < placements[b].z
  end)
  table.sort(pinned, function(a, b)
    return fixed[a].z < fixed[b].z
  end)
  local after = 0
  for _, name in ipairs(pinned) do
    after = math.min(math.max(math.floor(fixed[name].z) + 1, after + 1), #order + 1)
    table.insert(order, after, name)
  end
  for i, name in ipairs(order) do
    placements[name].z = i - 1
  end
end

---@class gmm.SolverAttempt
---@field results table<string, gmm.SolverResult>
---@field explained number
---@field confidence number summed over the parts
---@field missing boolean whether any part was not found

---@param picture gmm.Image
---@param parts gmm.Set
---@param requests table[]
---@return gmm.SolverAttempt
local function attempt(picture, parts, requests)
  local images = { picture }
  for i, name in ipairs(parts.names) do
    images[i + 1] = parts:get(name)
  end
  local bytes = step.bytes(native.solve(images, requests))
  local made = { results = {}, explained = ("f"):unpack(bytes), confidence = 0, missing = false }
  for i, name in ipairs(parts.names) do
    local result = read_result(bytes, i, parts.names, requests[i])
    made.results[name], made.confidence = result, made.confidence + result.confidence
    made.missing = made.missing or result.problem == "missing"
  end
  return made
end

--- A scene is no screen: the keyer refuses it, or takes some of the figure with it. Then the picture is searched whole.
---@param reference gmm.Image
---@param settings? gmm.KeyOptions
---@param parts gmm.Set
---@param requests table[]
---@return gmm.SolverAttempt
local function best_attempt(reference, settings, parts, requests)
  local keyed = key(reference, settings)
  if not settings and not pcall(step.hash, keyed) then
    return attempt(reference, parts, requests)
  end
  local first = attempt(keyed, parts, requests)
  if settings or not key.report(keyed).color or not first.missing and first.explained > 0.9 then
    return first
  end
  local whole = attempt(reference, parts, requests)
  return whole.confidence > first.confidence + 0.5 and whole or first
end

---@param reference gmm.Image
---@param parts gmm.Set
---@param options? gmm.SolveOptions
---@return gmm.SolvedLayout
return function(reference, parts, options)
  options = check.options(options, { "hints", "fixed", "count", "key" })
  check.optional(options, "table", "hints", "fixed", "key")
  if not sprites.is_set(parts) then
    check.fail("the parts must be a set of images, not %s", type(parts))
  elseif #parts.names == 0 or #parts.names > MAX_PARTS then
    check.fail("a character has 1 to %d parts, not %d", MAX_PARTS, #parts.names)
  end
  local hints, fixed = options.hints or {}, options.fixed or {}
  for _, name in ipairs(check.keys(hints, fixed)) do
    check.member(parts.entries, name, "part")
  end
  local requests, meanings = {}, meanings_of(parts.names)
  for i, name in ipairs(parts.names) do
    requests[i] = request_of(name, hints[name], fixed[name])
    requests[i].side = SIDES[meanings[i].side]
  end
  local solved, placements, unplaced = best_attempt(reference, options.key, parts, requests), {}, {}
  for name, result in pairs(solved.results) do
    placements[name], unplaced[name] = result.placement, REASONS[result.problem]
  end
  apply_depths(placements, fixed)
  local expected = options.count and check.integer(options.count, "count", 1)
  local findings, confidence = qa.review(parts, solved.results, solved.explained, expected)
  return {
    width = reference.width,
    height = reference.height,
    parts = placements,
    unplaced = unplaced,
    findings = findings,
    confidence = round(confidence, 100),
  }
end
