--- NAME.css: <span class="NAME" data-sprite="coin"></span> shows a sprite at its source size. An attribute, unlike a
--- class, can hold any name.

local common = require("ops.export.common")
local path = require("engine.path")

---@param character string
---@return string
local function escape(character)
  return ("\\%x "):format(character:byte())
end

---@type gmm.Exporter
return {
  name = "css",
  image_formats = { "png", "webp" },
  ---@param layout gmm.pack.Edition
  files = function(layout, base)
    local lines, add = common.lines()
    local name, scale = path.base(base), layout.scale
    local plain = scale == 1 and layout:unmarked(name) or name:gsub("@[^@]*$", "")
    local class = plain:gsub("%s", "-"):gsub("[^%w_\128-\255-]", escape):gsub("^[%d-]", escape)
    local function px(pixels)
      return ("%gpx"):format(pixels / scale)
    end
    add('@charset "UTF-8";\n.%s {\n  display: inline-block;\n  box-sizing: content-box;', class)
    add("  image-rendering: %s;\n}", layout.settings.filter == "nearest" and "pixelated" or "auto")
    for _, f in ipairs(layout.frames) do
      local page = layout.pages[f.page]
      local right, bottom = f.source_width - f.width - f.offset_x, f.source_height - f.height - f.offset_y
      add('.%s[data-sprite="%s"] {', class, f.name:gsub('["\\<]', escape))
      add("  width: %s;\n  height: %s;", px(f.width), px(f.height))
      add("  padding: %s %s %s %s;", px(f.offset_y), px(right), px(bottom), px(f.offset_x))
      local background = '  background: url("%s") %s %s / %s %s no-repeat content-box;\n}'
      add(
        background,
        path.url_escape(layout:page_file(name, f.page), ".@"),
        px(-f.x),
        px(-f.y),
        px(page.width),
        px(page.height)
      )
    end
    return { [base .. ".css"] = table.concat(lines) }
  end,
}
