--- Words what a build's files cost, and fails a build that is over its budget.

local console = require("host.console")
local json = require("native.json")
local sizes = require("engine.sizes")

---@class gmm.host.costs
local costs = {}

local MOST_ROWS = 20
local WORDS = { bytes = "files", gpu = "GPU memory" }

---@param lines string[]
---@param title string
---@param list gmm.Cost[]
local function add_rows(lines, title, list)
  local row = "%7s %9s %11s  %s"
  if title ~= "" and list[1] then
    table.insert(lines, row:format("files", "bytes", "GPU memory", title))
  end
  for i = 1, math.min(#list, MOST_ROWS) do
    table.insert(lines, row:format(list[i].files, sizes.format(list[i].bytes), sizes.format(list[i].gpu), list[i].name))
  end
  if #list > MOST_ROWS then
    table.insert(lines, row:format("", "", "", ("and %d smaller; --json lists all"):format(#list - MOST_ROWS)))
  end
  lines[#lines + 1] = list[1] and "" or nil
end

---@param budget gmm.Budget
---@return string
local function describe(budget)
  local subject, spare = budget.of and ('"%s"'):format(budget.of) or "the build", budget.limit - budget.used
  return ("%s takes %s of %s, which is %s %s its budget of %s"):format(
    subject,
    sizes.format(budget.used),
    WORDS[budget.kind],
    sizes.format(math.abs(spare)),
    spare < 0 and "over" or "under",
    sizes.format(budget.limit)
  )
end

---@param budget gmm.Budget
---@return string
local function complain(budget)
  local parts = {}
  for i, part in ipairs(budget.largest) do
    parts[i] = ("%s (%s)"):format(part.name, sizes.format(part[budget.kind]))
  end
  local origin = budget.origin and budget.origin .. ": " or ""
  return ("%s%s; the largest: %s"):format(origin, describe(budget), table.concat(parts, ", "))
end

---@param counted gmm.Costs
---@return string[]
local function table_of(counted)
  local lines = {}
  add_rows(lines, "atlas", counted.atlases)
  add_rows(lines, "folder", counted.folders)
  add_rows(lines, lines[1] and "" or "all", { counted.total })
  lines[#lines] = nil
  return lines
end

--- Raises if a budget is passed. Otherwise adds the costs to a command's report, if they were asked for.
---@param report? table<string, any>
---@param counted gmm.Costs
---@param wanted? boolean
---@return table<string, any>?
function costs.settle(report, counted, wanted)
  local lines, over = wanted and table_of(counted) or {}, {}
  for _, budget in ipairs(counted.budgets) do
    over[#over + 1] = budget.used > budget.limit and complain(budget) or nil
    lines[#lines + 1] = wanted and budget.used <= budget.limit and describe(budget) or nil
    budget.largest = nil
  end
  for _, list in ipairs({ "atlases", "folders", "files", "budgets" }) do
    json.array(counted[list])
  end
  if over[1] then
    console.details.costs = counted
    error(table.concat(table.move(lines, 1, #lines, #over + 1, over), "\n"), 0)
  elseif not wanted then
    return report
  end
  report = report or {}
  report.costs, report.text = counted, (report.text or "") .. table.concat(lines, "\n") .. "\n"
  return report
end

return costs
