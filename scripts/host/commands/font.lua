local FONT = require("ops.font.options")
local arguments = require("host.arguments")
local flags = require("host.flags")
local option = require("engine.option")
local path = require("engine.path")

local WRITTEN = { fnt = true, xml = true, png = true }

--- A flag for each item, since a file's name or a glob may hold a comma.
---@param name string
---@param value string
---@return gmm.Option
local function repeated(name, value)
  local help = FONT.load.options[name].help .. "; may be repeated"
  return option.list(nil, { of = option.text(), help = help, value = value, parse = arguments.repeated })
end

local options = { { "-o --out", "the files' folder and name, without an ending", value = "OUT/NAME", required = true } }
flags.add(options, FONT.load:with({ text = repeated("text", "GLOB"), fallback = repeated("fallback", "FILE") }), "font")

---@type gmm.Command
return {
  summary = "Turn a TTF or OTF font into BMFont pages",
  operands = { "FILE" },
  options = options,
  plan = function(args)
    args.name = WRITTEN[path.ending(args.out)] and path.stem(args.out) or path.base(args.out)
    if not path.is_plain(args.name) then
      arguments.refuse('-o takes a folder and a name, such as out/title, not "%s"', args.out)
    end
    local reads = { table.unpack(args.font.fallback or {}) }
    for _, pattern in ipairs(args.font.text or {}) do
      table.insert(reads, pattern:find("[*?{]") and path.plain_folder(pattern) .. "." or pattern)
    end
    local out = require("native.host").resolve(path.folder(args.out))
    return { out = out, command = "font", sources = { args.file }, name = args.name, reads = reads }
  end,
}
