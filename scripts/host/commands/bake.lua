local arguments = require("host.arguments")
local flags = require("host.flags")
local path = require("engine.path")

local options = { { "-o --out", "the output folder", value = "DIR", required = true } }
flags.add(options, require("ops.iso.options").bake, "baking")
flags.add(options, require("ops.iso.import.options").reading, "importing")
flags.add(options, require("ops.iso.dress.options").flags, "dressing")
table.move({
  {
    "--masks",
    "mark these of an import's materials in a mask layer; up to 3 times",
    value = "A,B",
    parse = arguments.repeated,
  },
  { "--max-size", "the largest page (default 2048)", value = "N", parse = arguments.integer(1, 16384) },
  { "--zoom", "the preview's scale (default 3; 2 for an import)", value = "N", parse = arguments.integer(1, 16) },
  arguments.DEFINE,
}, 1, 4, #options + 1, options)

---@type gmm.Command
return {
  summary = "Bake one model (Lua, glTF, FBX, OBJ or VOX) into sprites.json, its pages and a preview",
  operands = { "MODEL" },
  options = options,
  plan = function(args)
    local host = require("native.host")
    local file, root = require("host.project").locate(args.model)
    local baking, reads = args.baking, {}
    for _, name in ipairs({ "palette", "sky_picture" }) do
      baking[name] = baking[name] and host.resolve(baking[name])
      reads[#reads + 1] = baking[name]
    end
    args.model = file
    local cache = host.kind(path.join(root, "pipelines")) and path.join(root, ".gmm") or nil
    local plan = { root = root, out = host.resolve(args.out), cache = cache, command = "bake", sources = { file } }
    plan.script, plan.reads = path.ending(file) == "lua" and file or nil, reads
    require("host.bake_files")(args, plan)
    return plan
  end,
}
