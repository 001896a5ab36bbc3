local build = require("host.commands.build")
local check = require("engine.check")
local json = require("native.json")
local sessions = require("host.session")

local VERSION = 2

---@param file string
---@param name string
---@return table<string, any> pins
---@return integer version
local function read_pins(file, name)
  local host = require("native.host")
  if not host.kind(file) then
    check.fail("%s does not exist yet; `gmm verify --update` writes it", name)
  end
  local content = json.decode(host.read(file), name)
  if
    type(content) ~= "table"
    or (content.version ~= 1 and content.version ~= VERSION)
    or type(content.pins) ~= "table"
  then
    check.fail('%s:1: a pins file is an object with "version": 1 or %d, and "pins"', name, VERSION)
  end
  return content.pins, content.version
end

---@param pinned table<string, any>
---@param built table<string, gmm.Pin>
---@return table<string, string[]> names by what happened to them
---@return table<string, string> reasons why signatures do not match, by name
local function compare(pinned, built)
  local found, reasons = {}, {}
  for _, kind in ipairs({ "same", "close", "changed", "new", "missing", "unpinned" }) do
    found[kind] = json.array({})
  end
  for name, pin in pairs(built) do
    local kind = pin and "new" or "unpinned"
    if pin and pinned[name] then
      kind, reasons[name] = require("ops.pins.compare").pins(pinned[name], pin)
    end
    table.insert(found[kind], name)
  end
  for name in pairs(pinned) do
    found.missing[#found.missing + 1] = built[name] == nil and name or nil
  end
  return found, reasons
end

--- Returns nothing if there are calls to make first.
---@param args table<string, any>
---@param plan gmm.Plan
---@param paying gmm.Spending
---@param version integer of the pins
---@return table? job
local function rebuild(args, plan, paying, version)
  local session <close> = sessions.open(args, plan, nil)
  local request = { command = "build", args = args, edits = plan.edits, pins = version, shown = paying.shown }
  local job = session:call("jobs", "run", request)
  if not paying:has_work(job) then
    local report = { steps = { run = session:counts(), cached = 0 }, warnings = job.warnings }
    job.report = job.pending and paying:report(plan, job.pending, report) or report
    return job
  end
end

---@type gmm.Command
return {
  summary = "Rebuild without the cache and compare with the pins",
  operands = { "FILE" },
  options = { { "--update", "pin what was built" } },
  plan = build.plan,
  main = function(args)
    local console = require("host.console")
    local plan = build.plan(args)
    local file = require("host.project").beside(args.file, "pins")
    local pinned, version = {}, VERSION
    if not args.update then
      pinned, version = read_pins(file, console.path(file))
    end

    args.no_cache = true
    local job = require("host.gen.spending").around(args, "build", plan, function(paying)
      return rebuild(args, plan, paying, version)
    end)
    if job.report.status then
      console.result(job.report)
      return job.report.status
    end
    if args.update then
      pinned = job.pins
      require("native.host").replace(file, json.encode({ version = VERSION, pins = pinned }, 3))
    end

    local found, reasons = compare(pinned, job.pins)
    for _, kind in ipairs(args.json and {} or { "changed", "new", "missing", "unpinned" }) do
      for _, name in ipairs(found[kind]) do
        io.stdout:write(("%-8s %s%s\n"):format(kind, name, reasons[name] and ": " .. reasons[name] or ""))
      end
    end
    local differing = #found.changed + #found.new + #found.missing
    local close = found.close[1] and (" (%d of them within tolerance)"):format(#found.close) or ""
    console.note("%s: %d match%s, %d differ", console.path(file), #found.same + #found.close, close, differing)
    if found.unpinned[1] then
      console.note("%d went unchecked, since these pins are of format 1; --update pins them too", #found.unpinned)
    end
    found.same = nil
    console.result({ steps = job.report.steps, warnings = job.warnings, pins = found })
    return differing == 0 and 0 or 1
  end,
}
