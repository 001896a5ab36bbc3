--- Finds where each part lies in a reference picture.

local CHOICES = require("ops.rig.choices.options")
local OPTIONS = require("ops.rig.options")
local check = require("engine.check")
local check_parts = require("ops.rig.parts")
local key = require("ops.key")
local meanings_of = require("ops.rig.names")
local native = require("native.layout")
local qa = require("ops.rig.qa")
local renumber = require("ops.rig.renumber")
local round = require("ops.rig.export").round
local step = require("native.step")

local SURE = 0.95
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
---@field guessed? boolean the pose covers it, so a rig inferred its place from the parts round it

---@class gmm.SolvedLayout
---@field width integer
---@field height integer
---@field parts table<string, gmm.SolvedPart>
---@field unplaced table<string, string> why each of the others has no place
---@field findings gmm.RigFinding[]
---@field confidence number from 0 to 1

---@class gmm.SolverResult
---@field placement? gmm.SolvedPart
---@field confidence number
---@field fixed boolean
---@field twin? string
---@field problem? "empty"|"missing"|"guessed"|"doubtful"|"twin"

---@param name string
---@param hint? table
---@param fixed? table
---@return table
local function request_of(name, hint, fixed)
  if fixed then
    local request, what = CHOICES.PLACEMENT:read(fixed), (' in the placement of "%s"'):format(name)
    check.number(request.cx, "cx" .. what)
    check.number(request.cy, "cy" .. what)
    request.fixed = true
    return request
  elseif hint then
    local what = (' in the hint for "%s"'):format(name)
    local width, height =
      check.number(hint[3], "width" .. what, 1, 1e5), check.number(hint[4], "height" .. what, 1, 1e5)
    return { hint_x = hint[1], hint_y = hint[2], hint_width = width, hint_height = height }
  end
  return {}
end

--- Twins go near the parts of their own side. Where limbs have no sides but come in two groups, such as "front" and
--- "back" or 1 and 2, those serve.
---@param meanings gmm.RigMeaning[]
---@return table<integer, integer> -1 or 1
local function sides_of(meanings)
  local groups, sides = {}, {}
  for _, meaning in ipairs(meanings) do
    groups[meaning.group] = not meaning.side and meaning.group ~= "" or groups[meaning.group] or nil
  end
  local names = check.keys(groups)
  local by_group = #names == 2 and { [names[1]] = -1, [names[2]] = 1 } or {}
  for i, meaning in ipairs(meanings) do
    sides[i] = SIDES[meaning.side] or by_group[meaning.group]
  end
  return sides
end

---@param found table<string, any>
---@param names string[]
---@param request table
---@return gmm.SolverResult
local function read_result(found, names, request)
  local result = { confidence = round(found.confidence, 100), fixed = request.fixed or false }
  result.twin = names[found.twin + 1]
  if found.status ~= "placed" then
    result.problem = found.status
    return result
  end
  result.placement = {
    cx = request.cx or round(found.cx, 100),
    cy = request.cy or round(found.cy, 100),
    scale = request.scale or round(found.scale, 10000),
    rotation = request.rotation or round(found.rotation, 100),
    mirrored = found.mirrored ~= 0,
    z = request.z or found.z,
    visible = round(found.visible, 100),
    confidence = result.confidence,
    sure = result.confidence >= SURE,
  }
  result.problem = not result.placement.sure and (result.twin and "twin" or "doubtful") or nil
  return result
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
  local found, explained = native.read_solution(native.solve(images, requests))
  local made = { results = {}, explained = explained, confidence = 0, missing = false }
  for i, name in ipairs(parts.names) do
    local result = read_result(found[i], parts.names, requests[i])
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

--- Finds where each part lies in a reference picture.
---@param reference gmm.Image
---@param parts gmm.Set
---@param options? gmm.SolveOptions
---@return gmm.SolvedLayout
return function(reference, parts, options)
  local read = OPTIONS.SOLVE:read(options)
  local hints, fixed = read.hints, read.fixed
  check.image(reference, "the reference")
  check_parts(parts)
  for _, name in ipairs(check.keys(hints, fixed)) do
    check.member(parts.entries, name, "part")
  end
  local requests, pinned, sides = {}, {}, sides_of(meanings_of(parts.names))
  for i, name in ipairs(parts.names) do
    requests[i] = request_of(name, hints[name], fixed[name])
    requests[i].side = sides[i]
    pinned[name] = requests[i].z ~= nil
  end
  local solved, placements, unplaced = best_attempt(reference, read.key, parts, requests), {}, {}
  for name, result in pairs(solved.results) do
    placements[name], unplaced[name] = result.placement, REASONS[result.problem]
  end
  renumber(placements, pinned, {})
  local findings, confidence = qa.review(parts, solved.results, solved.explained, read.count)
  return {
    width = reference.width,
    height = reference.height,
    parts = placements,
    unplaced = unplaced,
    findings = findings,
    confidence = round(confidence, 100),
  }
end
