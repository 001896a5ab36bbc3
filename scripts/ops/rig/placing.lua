--- The layout of a rig: given or solved, with people's placements over it.

local CHOICES = require("ops.rig.choices.options")
local check = require("engine.check")
local fit_order = require("ops.rig.fit_order")
local guess_covered = require("ops.rig.covered")
local json = require("native.json")
local key = require("ops.key")
local overlay = require("engine.overlay")
local qa = require("ops.rig.qa")
local renumber = require("ops.rig.renumber")
local shapes = require("ops.rig.shapes")
local solve_layout = require("ops.rig.solve")
local step = require("native.step")
local untangle = require("ops.rig.untangle")

local AS_DRAWN = CHOICES.PLACEMENT:read()
local NOT_REVIEWED = { unplaced = true, empty = true, coverage = true }
local WEAK = 0.5 -- a match that is no likelier right than wrong
local CERTAIN = { confidence = 1, sure = true, guessed = false }

--- What is known before solving: the given layout's placements, under those of people who gave a position.
---@param parts gmm.Set
---@param given table?
---@param settings gmm.RigSettings
---@return table<string, table> fixed
---@return table<string, string> unplaced
local function decided(parts, given, settings)
  local fixed, unplaced = {}, {}
  local laid = given and CHOICES.ALL:given({ placements = given.parts }).placements or {}
  for name, placement in pairs(laid) do
    check.member(parts.entries, name, "part in the layout")
    if type(placement) ~= "table" or not placement.cx or not placement.cy then
      check.fail('the layout needs a cx and a cy for "%s"', name)
    end
  end
  for _, name in ipairs(parts.names) do
    local own = settings.placements[name]
    local placement = own ~= "auto" and overlay(laid[name], type(own) == "table" and own or nil) or {}
    if own == false then
      unplaced[name] = "it was taken out by hand"
    elseif own == "missing" then
      unplaced[name] = "not found in the reference when it was last solved"
    elseif placement.cx and placement.cy and (given or placement.scale) then
      fixed[name], placement.twin = placement, nil
    elseif given and own ~= "auto" then
      unplaced[name] = "the layout has no place for it"
    end
  end
  -- A part that was taken out must leave no gap in the layers, or one that is solved again would fall into it.
  for name, placement in pairs(fixed) do
    local own = settings.placements[name]
    local z = not (type(own) == "table" and own.z) and placement.z
    for other in pairs(z and unplaced or {}) do
      placement.z = placement.z - (laid[other] and (laid[other].z or z) < z and 1 or 0)
    end
  end
  return fixed, unplaced
end

--- The bench lists every part but those that it has asked the solver for, whose layers are then to be fitted in.
---@param settings gmm.RigSettings
---@param fixed table<string, table>
---@return boolean
local function awaits_solver(settings, fixed)
  local unlisted = overlay(fixed)
  for _, name in ipairs(settings.order) do
    unlisted[name] = nil
  end
  return settings.restacked and next(fixed) ~= nil and next(unlisted) == nil
end

---@param parts gmm.Set those with a chance of a place
---@param source gmm.RigOptions
---@param settings gmm.RigSettings
---@param fixed table<string, table>
---@return gmm.SolvedLayout
local function solve(parts, source, settings, fixed)
  local hints = {}
  for _, name in ipairs(parts.names) do
    hints[name] = settings.hints[name] or nil
    if not source.reference and not fixed[name] then
      check.fail('the rig needs a reference to find a place for "%s"', name)
    end
  end
  local options = { hints = hints, fixed = fixed, count = source.count, key = source.key }
  return solve_layout(source.reference --[[@as gmm.Image]], parts, options)
end

--- The reference with its background clear, if the keyer can tell the two apart.
---@param source gmm.RigOptions
---@return gmm.Image?
local function figure_of(source)
  local keyed = key(source.reference --[[@as gmm.Image]], source.key)
  return pcall(step.hash, keyed) and keyed or nil
end

--- Gives a place to what the solver missed, or mistook, because the pose covers it. Another character's parts get none.
---@param parts gmm.Set
---@param layout gmm.SolvedLayout changed
---@param source gmm.RigOptions
---@param settings gmm.RigSettings
local function add_guesses(parts, layout, source, settings)
  local strays = untangle(parts, layout, settings)
  local open, trust = qa.parts_with(layout.findings, "missing"), 0
  local twins = qa.set_with(layout.findings, "twin")
  open = table.move(open, 1, #open, 1, {})
  for _, name in ipairs(parts.names) do
    local confidence = layout.parts[name] and (layout.parts[name].confidence or 1)
    local weak = confidence
      and confidence <= WEAK
      and not twins[name]
      and not settings.hints[name]
      and not settings.placements[name]
    trust, open[#open + 1] =
      trust + (twins[name] and qa.TWIN or confidence or 0), (weak or strays[name]) and name or nil
  end
  -- Armour may hide most of a body; then the few parts that show account for the whole figure.
  local covered = not qa.has(layout.findings, "coverage") and trust > 0.7 * #check.keys(layout.parts)
  if open[1] and (covered or trust > 0.4 * #parts.names) then
    guess_covered(parts, layout, open, strays, settings, figure_of(source))
  end
end

--- For each guess, the part that is drawn next after it.
---@param placed table<string, gmm.SolvedPart>
---@return table<string, string>
local function covers_of(placed)
  local covers, names = {}, check.keys(placed)
  for name, guess in pairs(placed) do
    covers[name] = shapes.best(guess.guessed and names or {}, function(other)
      return not placed[other].guessed and placed[other].z > guess.z and -placed[other].z
    end)
  end
  return covers
end

--- The depths that people gave may leave no room for a guess, which must not come out on top of what covers it.
---@param placed table<string, gmm.SolvedPart> changed
---@param pinned table<string, boolean>
---@param covers table<string, string>
local function keep_covered(placed, pinned, covers)
  for name, cover in pairs(covers) do
    local guess = not pinned[name] and placed[name]
    if guess and placed[cover] and guess.z > placed[cover].z then
      guess.z = placed[cover].z - 1 / (1 + guess.z)
    end
  end
  renumber(placed, {}, {})
end

--- Guesses are named as such. Results that were kept from an earlier solve are judged as they were then, so that
--- keeping them clears no finding.
---@param parts gmm.Set
---@param layout gmm.SolvedLayout changed
---@param settings gmm.RigSettings
---@param fixed table<string, table>
---@param count? integer
local function review_kept(parts, layout, settings, fixed, count)
  local results, twins, earlier, any = {}, qa.set_with(layout.findings, "twin"), layout.findings, false
  for name, own in pairs(settings.placements) do
    twins[name] = twins[name] or type(own) == "table" and own.confidence ~= nil and own.twin
  end
  local judged = parts:filter(function(name)
    local own, placement = settings.placements[name], layout.parts[name]
    local kept = own == "missing" or type(own) == "table" and own.confidence ~= nil
    local problem = not placement and "missing"
      or placement.guessed and "guessed"
      or not placement.sure and (twins[name] and "twin" or "doubtful")
      or nil
    results[name] = { confidence = placement and placement.confidence or 0, problem = problem }
    results[name].fixed, any = fixed[name] and not kept, any or kept or problem == "guessed"
    return own ~= false and shapes.outline((parts:get(name)))[1] ~= nil
  end)
  if not any or not judged.names[1] then
    return
  end
  layout.findings, layout.confidence = qa.review(judged, results, 1, count)
  layout.confidence = math.floor(layout.confidence * 100 + 0.5) / 100
  for _, finding in ipairs(earlier) do
    layout.findings[#layout.findings + 1] = NOT_REVIEWED[finding.check] and finding or nil
  end
end

---@param parts gmm.Set
---@param source gmm.RigOptions
---@param settings gmm.RigSettings
---@return gmm.SolvedLayout
return function(parts, source, settings)
  local given, size = source.layout, source.reference or source.layout or {}
  local fixed, unplaced = decided(parts, given, settings)
  local open = parts:filter(function(name)
    return not unplaced[name]
  end)
  local solved = #check.keys(fixed) < #open.names and solve(open, source, settings, fixed)
  local layout = solved or { parts = fixed, unplaced = {}, findings = {}, confidence = 1 }
  layout.width = check.integer(size.width, "the layout's width", 1, 16384)
  layout.height = check.integer(size.height, "the layout's height", 1, 16384)
  if solved then
    add_guesses(parts, layout, source, settings)
  end
  local pinned, covers = {}, solved and covers_of(layout.parts) or {}
  for z, name in ipairs(parts.names) do
    local own = type(settings.placements[name]) == "table" and settings.placements[name] or nil --[[@as table?]]
    local found = layout.parts[name]
    local moved = own and own.cx and own.cy and CERTAIN or nil
    local placement = found and overlay(AS_DRAWN, { z = z }, found, fixed[name], moved, own) ---@type table?
    if placement and not shapes.outline((parts:get(name)))[1] then
      placement, unplaced[name] = nil, "the part is empty"
    elseif placement then
      placement.twin, placement.guessed = nil, placement.guessed or nil
      pinned[name], placement.z = own and own.z ~= nil, own and own.z or found.z or z
    end
    if unplaced[name] and settings.placements[name] ~= false and settings.placements[name] ~= "missing" then
      local message = ('"%s" is left out: %s'):format(name, unplaced[name])
      table.insert(layout.findings, { level = "warning", check = "unplaced", parts = { name }, message = message })
    end
    layout.parts[name], layout.unplaced[name] = placement, unplaced[name] or layout.unplaced[name]
    layout.confidence = math.min(layout.confidence, not solved and placement and placement.confidence or 1)
  end
  review_kept(parts, layout, settings, fixed, source.count)
  renumber(layout.parts, pinned, {})
  keep_covered(layout.parts, pinned, covers)
  local refit = solved and awaits_solver(settings, fixed)
  renumber(layout.parts, {}, refit and fit_order(settings.order, layout.parts) or settings.order)
  json.array(layout.findings)
  return layout
end
