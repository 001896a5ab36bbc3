local IMPORT = require("ops.import.options")
local PACKING = require("ops.pack.options")
local arguments = require("host.arguments")
local flags = require("host.flags")
local option = require("engine.option")
local path = require("engine.path")

-- Here a user's exporter is its file's name.
local formats = option.list({ "json" }, {
  of = option.text(),
  count = { 1 },
  help = "the manifests: " .. table.concat(require("ops.export").names(), ", ") .. " or FILE.lua",
  flag = "--format",
  value = "F,...",
})

local options = { arguments.NAMED_OUT }
flags.add(options, PACKING:with({ formats = formats }), "packing")
flags.add(options, IMPORT.load_all, "loading")
flags.add(options, IMPORT.slice, "slicing")
table.insert(options, { "--folder-names", "start each name with that of its DIR" })

---@type gmm.Command
return {
  summary = "Pack folders of images, single files or other atlases into an atlas",
  operands = { "DIR..." },
  options = options,
  plan = function(args)
    local out, name = arguments.folder_and_name(args.out, { json = true, png = true })
    args.name = name
    if next(args.slicing) and (args.slicing.size == nil) == (args.slicing.grid == nil) then
      arguments.refuse("slicing takes either --slice or --slice-grid")
    end
    local reads, known = {}, {}
    for i, format in ipairs(args.packing.formats or formats.default) do
      known[i] = path.ending(format) == "lua" and "json" or format -- a user's exporter is read only in the sandbox
      reads[#reads + 1] = known[i] ~= format and format or nil
    end
    arguments.as_usage(require("ops.pack.settings"), require("engine.overlay")(args.packing, { formats = known }))
    return { out = out, command = "pack", sources = args.dir, name = name, reads = reads }
  end,
}
