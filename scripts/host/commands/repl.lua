local arguments = require("host.arguments")
local path = require("engine.path")

---@param args table<string, any>
---@return gmm.Plan
local function plan(args)
  local host = require("native.host")
  local project = require("host.project")
  local root = project.find_root(host.resolve("."))
  if args.file then
    args.file, root = project.locate(args.file)
  end
  return {
    root = root or host.resolve("."),
    out = host.resolve(args.out or root and path.join(root, "assets/repl") or "."),
    command = "repl",
    sources = { root or "." },
    script = args.file,
    reads = { args.file },
    cache = root and path.join(root, ".gmm"),
    edits = args.file and project.beside(args.file, "edits"),
    force = args.force,
    partial = true,
  }
end

---@type gmm.Command
return {
  summary = "Try models and parameters at a Lua prompt",
  operands = { "[FILE]" },
  options = {
    { "-o --out", "where save() writes (default: assets/repl in the project)", value = "DIR" },
    arguments.DEFINE,
  },
  plan = plan,
  main = function(args)
    return require("host.prompt")(args, plan(args))
  end,
}
