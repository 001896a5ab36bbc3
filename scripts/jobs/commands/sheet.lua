--- The sandbox's half of `gmm sheet`.

local KEYING = require("ops.key.options")
local check = require("engine.check")
local make = require("ops.sheet")
local path = require("engine.path")

--- A file named walk_ne.mp4 or NE.mp4 is the row NE; any other gives the row its name.
---@param files string[]
---@return table<string, string>
local function by_row(files)
  local sources = {}
  for _, file in ipairs(files) do
    local stem = path.stem((file:gsub("/+$", "")))
    local last = stem:upper():match("[^%s_.-]*$")
    local name = last ~= "" and last:find("^[NS]?[EW]?$") and last or stem
    if sources[name] then
      check.fail('%s and %s would both be the row "%s"', sources[name], file, name)
    end
    sources[name] = file
  end
  return sources
end

---@param row table
---@return string
local function describe(row)
  local cycle = row.loop and ("; a loop of %d from frame %d"):format(row.loop.period, row.loop.start) or ""
  local seam = row.loop and row.loop.seam and (", seam %.2f"):format(row.loop.seam) or ""
  local frames = row.source_frames and "frames " .. table.concat(row.source_frames, " ") or row.frames .. " poses"
  local scale = row.scale and ("; scaled by %.2f"):format(row.scale) or ""
  return ("%s: %s%s%s%s%s\n"):format(row.name, frames, cycle, seam, scale, row.mirrored and "; mirrored" or "")
end

---@param args table<string, any>
---@return table? report
return function(args)
  local options, picks = args.sheet, {}
  for direction, frame in pairs(options.picks or {}) do
    picks[direction:upper()] = frame
  end
  options.key = require("jobs.typed")(KEYING, args.keying)
  if args.turn then
    options.picks, options.match_scale = picks, nil
  end
  local sheet = args.turn and make.turn(args.source[1], options) or make(by_row(args.source), options)
  require("engine.outputs").declare(args.name, sheet)
  local lines = {}
  for i, row in ipairs(sheet.data.rows) do
    lines[i] = describe(row)
  end
  return { rows = sheet.data.rows, text = table.concat(lines) }
end
