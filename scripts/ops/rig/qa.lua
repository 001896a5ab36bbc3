--- Checks on a character's parts and on their layout.

local native = require("native.layout")

---@class gmm.RigFinding
---@field level "error"|"warning"
---@field check string
---@field parts string[]
---@field message string

local qa = { TWIN = 0.9 } -- how far a twin's place is trusted, whichever of the two belongs there

---@param level "error"|"warning"
---@param check string
---@param parts string[]
---@param message string with %s for the parts
---@param shown? string[] what to say in place of their names
---@return gmm.RigFinding
local function finding(level, check, parts, message, shown)
  return { level = level, check = check, parts = parts, message = message:format(table.concat(shown or parts, ", ")) }
end

--- Each name with the chance that its place is right, worst first, since most doubts are slight.
---@param names string[]
---@param results table<string, gmm.SolverResult>
---@return string[]
local function with_chances(names, results)
  local list = table.move(names, 1, #names, 1, {})
  table.sort(list, function(a, b)
    return results[a].confidence < results[b].confidence or results[a].confidence == results[b].confidence and a < b
  end)
  for i, name in ipairs(list) do
    list[i] = ("%s (%.0f%% sure)"):format(name, 100 * results[name].confidence)
  end
  return list
end

---@param findings gmm.RigFinding[]
---@param check string
---@return gmm.RigFinding? the first of that check
function qa.has(findings, check)
  for _, found in ipairs(findings) do
    if found.check == check then
      return found
    end
  end
end

--- The parts that the first finding of a check names.
---@param findings gmm.RigFinding[]
---@param check string
---@return string[]
function qa.parts_with(findings, check)
  local found = qa.has(findings, check)
  return found and found.parts or {}
end

--- The same, as a set.
---@param findings gmm.RigFinding[]
---@param check string
---@return table<string, boolean>
function qa.set_with(findings, check)
  local set = {}
  for _, name in ipairs(qa.parts_with(findings, check)) do
    set[name] = true
  end
  return set
end

--- Groups of parts that are one drawing. A group is symmetric if mirroring fits them as well.
---@param parts gmm.Set
---@return { names: string[], symmetric: boolean }[]
function qa.copies(parts)
  local images, names, group_of, groups = {}, parts.names, {}, {}
  for i, name in ipairs(names) do
    images[i] = parts:get(name)
    group_of[i] = { members = { i }, direct = 1, mirrored = 0 }
  end
  local resemblances = native.read_resemblances(native.compare(images))
  for i = 1, #names do
    for j = i + 1, #names do
      local like = resemblances[(i - 1) * #names + j]
      -- Outlines alone would make copies of any two ovals.
      if like.shape >= 0.86 and like.aspect >= 0.82 and like.size >= 0.8 and like.color < 0.06 then
        local group, other = group_of[i], group_of[j]
        for _, member in ipairs(other ~= group and other.members or {}) do
          table.insert(group.members, member)
          group_of[member] = group
        end
        group.direct = math.min(group.direct, other.direct, like.shape - 2 * like.color)
        group.mirrored = math.max(group.mirrored, other.mirrored, like.mirrored_shape - 2 * like.mirrored_color)
      end
    end
  end
  for i, group in ipairs(group_of) do
    if #group.members > 1 and group.members[1] == i then
      table.sort(group.members)
      local copies = { names = {}, symmetric = group.mirrored >= group.direct - 0.05 }
      for k, member in ipairs(group.members) do
        copies.names[k] = names[member]
      end
      groups[#groups + 1] = copies
    end
  end
  return groups
end

--- Copies are a fault unless the reference shows each of them, as it does a pair of boots.
---@param parts gmm.Set
---@param shown table<string, boolean>
---@param findings gmm.RigFinding[]
---@return number penalty
local function check_copies(parts, shown, findings)
  local penalty = 0
  for _, group in ipairs(qa.copies(parts)) do
    local all_shown = true
    for _, name in ipairs(group.names) do
      all_shown = all_shown and shown[name]
    end
    if all_shown then
      table.insert(findings, finding("warning", "duplicate", group.names, "%s look alike; the reference shows each"))
    elseif group.symmetric then
      table.insert(findings, finding("warning", "symmetric", group.names, "%s are a pair or copies of one part"))
    else
      table.insert(findings, finding("error", "duplicate", group.names, "%s are copies of one part"))
    end
    penalty = penalty + (all_shown and 0 or group.symmetric and 0.05 or 0.2)
  end
  return math.min(penalty, 0.5)
end

--- What is wrong with a layout, and a confidence in the whole from 0 to 1.
---@param parts gmm.Set
---@param results table<string, gmm.SolverResult>
---@param explained number the share of the reference that the parts account for
---@param expected? integer how many parts there should be
---@return gmm.RigFinding[]
---@return number confidence
function qa.review(parts, results, explained, expected)
  local findings, shown, by_problem = {}, {}, { empty = {}, missing = {}, guessed = {}, doubtful = {}, twin = {} }
  local solved, sum = {}, 0
  for _, name in ipairs(parts.names) do
    local result = results[name]
    shown[name] = not result.problem or result.problem == "twin"
    table.insert(by_problem[result.problem] or {}, name)
    if not result.fixed and result.problem ~= "empty" and result.problem ~= "guessed" then
      solved[#solved + 1], sum = name, sum + (result.problem == "twin" and qa.TWIN or result.confidence)
    end
  end
  local mean = #solved > 0 and sum / #solved or 1
  local penalty = check_copies(parts, shown, findings)
  for _, kind in ipairs({
    { "error", "empty", "%s: empty" },
    { "warning", "missing", "%s: not found in the reference; hidden, or of another character" },
    { "warning", "guessed", "%s: not seen in the reference, so placed by a guess; check the animations, then adjust" },
    { "warning", "doubtful", "%s: placed, but in doubt; check the picture, then give a hint or place by hand" },
    { "warning", "twin", "%s: each fits as well in another's place; a hint for one settles it" },
  }) do
    if #by_problem[kind[2]] > 0 then
      local chances = kind[2] == "doubtful" and with_chances(by_problem.doubtful, results) or nil
      table.insert(findings, finding(kind[1], kind[2], by_problem[kind[2]], kind[3], chances))
    end
  end
  if mean < 0.2 then
    table.insert(findings, finding("error", "match", solved, "the parts seem to be another character's: %s"))
  elseif mean < 0.4 then
    table.insert(findings, finding("error", "match", solved, "the parts match the reference poorly: %s"))
  end
  if explained < 0.75 then
    local message = ("the parts account for only %d%%%% of the reference"):format(math.floor(100 * explained))
    table.insert(findings, finding("warning", "coverage", {}, message))
  end
  if expected and #parts.names > expected then
    local message = ("there are %d parts, but %d were expected"):format(#parts.names, expected)
    table.insert(findings, finding("error", "count", {}, message))
    penalty = penalty + 0.25
  end
  return findings, math.min(1 - penalty, mean)
end

return qa
