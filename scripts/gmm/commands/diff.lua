local arguments = require("gmm.cli.arguments")
local check = require("gmm.check")
local path = require("gmm.path")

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

---@type gmm.Command
return {
  summary = "List and draw the sprites that differ between two atlases or folders",
  operands = { "BEFORE", "AFTER" },
  options = {
    { "-o --out", "the picture (default: diff.png)", value = "FILE" },
    { "--tolerance", "how far a channel may move (default: 0)", value = "N", parse = arguments.integer(0, 255) },
    { "--check", "exit with status 1 if anything differs" },
  },
  plan = function(args)
    local out = args.out or "diff.png"
    args.picture = path.base(out)
    if path.ending(out) ~= "png" or not path.is_plain(args.picture) then
      arguments.as_usage(check.fail, '-o takes a file that ends in .png, not "%s"', out)
    end
    local folder = require("gmm.native.host").resolve(path.folder(out))
    -- With no -o, the picture is that of the latest diff, whatever it compared.
    local operands = { args.before, args.after }
    return {
      out = folder,
      command = "diff",
      sources = args.out and operands or { folder },
      name = args.picture,
      reads = operands,
    }
  end,
  run = function(args)
    local diff, import = require("gmm.diff"), require("gmm.import.files")
    local before, after, tolerance = import.operand(args.before), import.operand(args.after), args.tolerance or 0
    local found = diff.compare(before, after, tolerance)
    require("gmm.outputs").declare(args.picture, diff.picture(before, after, found, tolerance))
    local differs = found.changed[1] or found.added[1] or found.removed[1] or found.animations[1]
    return { diff = found, text = describe(found), status = args.check and differs and 1 or nil }
  end,
}
