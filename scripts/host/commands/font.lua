local FONT = require("ops.font.options")
local arguments = require("host.arguments")
local flags = require("host.flags")
local option = require("engine.option")
local path = require("engine.path")

--- A flag for each item, since a file's name or a glob may hold a comma.
---@param name string
---@param value string
---@return gmm.Option
local function repeated(name, value)
  local help = FONT.load.options[name].help .. "; may be repeated"
  return option.list(nil, { of = option.text(), help = help, value = value, parse = arguments.repeated })
end

local options = { arguments.NAMED_OUT }
flags.add(options, FONT.load:with({ text = repeated("text", "GLOB"), fallback = repeated("fallback", "FILE") }), "font")

---@type gmm.Command
return {
  summary = "Turn a TTF or OTF font into BMFont pages",
  operands = { "FILE" },
  options = options,
  plan = function(args)
    local out, name = arguments.folder_and_name(args.out, { fnt = true, xml = true, png = true })
    args.name = name
    local reads = { table.unpack(args.font.fallback or {}) }
    for _, pattern in ipairs(args.font.text or {}) do
      table.insert(reads, pattern:find("[*?{]") and path.plain_folder(pattern) .. "." or pattern)
    end
    return { out = out, command = "font", sources = { args.file }, name = name, reads = reads }
  end,
}
