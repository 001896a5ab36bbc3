--- The sandbox's half of `gmm pack`.

local check = require("engine.check")
local describe_pages = require("jobs.pages")
local import = require("ops.import.files")
local path = require("engine.path")
local sprites = require("engine.set")
local step = require("native.step")

---@param args table<string, any>
---@return gmm.Set
local function load_sprites(args)
  local parts, holders = {}, {}
  for i, source in ipairs(args.dir) do
    local set = import.operand(source, args.loading)
    set = next(args.slicing) and set:slice(args.slicing) or set
    local folder = path.base((require("native.files").name(source):gsub("/+$", "")))
    parts[i] = args.folder_names and sprites.merge({ [folder] = set }) or set
    for _, name in ipairs(args.dir[2] and parts[i].names or {}) do
      local file = step.label((parts[i]:get(name)))
      if holders[name] then
        check.fail('%s and %s would both be named "%s"; --folder-names tells them apart', holders[name], file, name)
      end
      holders[name] = file
    end
  end
  return parts[2] and sprites.merge(parts) or parts[1]
end

---@param layout gmm.Layout
---@return table
local function report(layout)
  local pages, listed = describe_pages(layout)
  return { sprites = #layout.frames, pages = pages, text = ("%d sprites on %s\n"):format(#layout.frames, listed) }
end

---@param args table<string, any>
---@return table? report
return function(args)
  local set, formats = load_sprites(args), args.packing.formats
  for i, format in ipairs(formats or {}) do
    formats[i] = path.ending(format) == "lua" and require("engine.sandbox").load_file(format) or format
  end
  local atlas = require("ops.pack")(set, args.packing)
  require("engine.outputs").declare(args.name, atlas)
  return report(atlas:layout())
end
