--- The sandbox's half of `gmm diff`.

local COMPARING = require("ops.image.options").compare
local diff = require("ops.diff")
local import = require("ops.import.files")

---@param found gmm.Difference
---@return string
local function describe(found)
  local lines = {}
  for _, change in ipairs(found.changed) do
    table.insert(lines, ("changed    %s: %s\n"):format(change.name, table.concat(change.what, "; ")))
  end
  for _, kind in ipairs({ "added", "removed", "animations" }) do
    for _, name in ipairs(found[kind]) do
      table.insert(lines, ("%-10s %s\n"):format(kind:gsub("s$", ""), name))
    end
  end
  local totals = "%d changed, %d added, %d removed, %d the same\n"
  return table.concat(lines) .. totals:format(#found.changed, #found.added, #found.removed, found.same)
end

---@param args table<string, any>
---@return table? report
return function(args)
  local before, after = import.operand(args.before), import.operand(args.after)
  local tolerance = COMPARING:read(args.comparing).tolerance
  local found = diff.compare(before, after, tolerance)
  require("engine.outputs").declare(args.picture, diff.picture(before, after, found, tolerance))
  local differs = found.changed[1] or found.added[1] or found.removed[1] or found.animations[1]
  return { diff = found, text = describe(found), status = args.check and differs and 1 or nil }
end
