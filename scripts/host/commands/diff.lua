local arguments = require("host.arguments")
local check = require("engine.check")
local path = require("engine.path")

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
    local folder = require("native.host").resolve(path.folder(out))
    -- Under its usual name, the picture is that of the latest diff, whatever it compared.
    local operands = { args.before, args.after }
    return {
      out = folder,
      command = "diff",
      sources = args.picture == "diff.png" and { folder } or operands,
      name = args.picture,
      reads = operands,
    }
  end,
}
