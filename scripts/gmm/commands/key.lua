local flags = require("gmm.key.flags")
local path = require("gmm.path")

---@param name string
---@param report gmm.KeyReport
---@return string
local function describe(name, report)
  if not report.color then
    return name .. ": already has alpha, which it keeps\n"
  end
  local dropped = report.border_dropped / report.border_samples
  local remark = dropped > 0.25 and "; much of the border is not screen"
    or dropped > 0 and "; the subject reaches the border"
    or ""
  return ("%s: screen %s, %.0f%% clear%s\n"):format(name, report.color, 100 * report.background, remark)
end

---@type gmm.Command
return {
  summary = "Take the green screen from a picture or a folder of them",
  operands = { "SOURCE" },
  options = flags.after({
    { "-o --out", "a folder or, for one picture, a .png", value = "OUT", required = true },
    { "--preview", "add NAME.preview.png: over black, over white, and the matte" },
  }),
  plan = function(args)
    local resolve = require("gmm.native.host").resolve
    args.name = path.ending(args.out) == "png" and path.base(args.out) or nil
    return {
      out = resolve(args.name and path.folder(args.out) or args.out),
      owner = "key " .. (args.name or path.base(resolve(args.source))),
    }
  end,
  run = function(args)
    local key, outputs = require("gmm.key"), require("gmm.outputs")
    local keyed = key(require("gmm.import.files").operand(args.source), flags.options(args))
    if args.name and keyed.names[2] then
      require("gmm.check").fail("%s holds %d pictures, so -o must be a folder", args.source, #keyed.names)
    end
    local reports, lines = {}, {}
    for i, name in ipairs(keyed:start().names) do
      local picture, file = keyed:get(name), args.name or name .. ".png"
      outputs.declare(file, picture)
      if args.preview then
        outputs.declare(path.without_ending(file) .. ".preview.png", key.preview(picture))
      end
      reports[name] = key.report(picture)
      lines[i] = describe(name, reports[name])
    end
    return { pictures = reports, text = table.concat(lines) }
  end,
}
