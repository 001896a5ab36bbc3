--- The sandbox's half of `gmm font`.

local json = require("native.json")

---@param args table<string, any>
---@return table report
return function(args)
  local font = require("ops.font").load(args.file, args.font)
  require("engine.outputs").declare(args.name, font)
  local layout, pages, sizes = font:atlas():layout(), {}, {}
  for i, page in ipairs(layout.pages) do
    pages[i], sizes[i] = { width = page.width, height = page.height }, page.width .. "x" .. page.height
  end
  local format = "%d glyphs of size %.4g on %d %s: %s\n"
  local text =
    format:format(#layout.frames, font.size, #pages, pages[2] and "pages" or "page", table.concat(sizes, ", "))
  if font.options.field then
    text = text .. ("In Pixi load %s.xml, the only form in which it reads a distance field.\n"):format(args.name)
  end
  return { glyphs = #layout.frames, size = font.size, pages = pages, missing = json.array(font.missing), text = text }
end
