--- The sandbox's half of `gmm font`.

local describe_pages = require("jobs.pages")
local json = require("native.json")

---@param args table<string, any>
---@return table report
return function(args)
  local font = require("ops.font").load(args.file, args.font)
  require("engine.outputs").declare(args.name, font)
  local layout = font:atlas():layout()
  local pages, listed = describe_pages(layout)
  local text = ("%d glyphs of size %.4g on %s\n"):format(#layout.frames, font.size, listed)
  if font.options.field then
    text = text .. ("In Pixi load %s.xml, the only form in which it reads a distance field.\n"):format(args.name)
  end
  return { glyphs = #layout.frames, size = font.size, pages = pages, missing = json.array(font.missing), text = text }
end
