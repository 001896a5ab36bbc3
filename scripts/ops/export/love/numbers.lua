--- The tables of web/layout.js as GLSL. Whatever is not plain arithmetic there is refused here, since otherwise it
--- would show only as a shader that fails in someone's game.

local check = require("engine.check")

local TYPES = { WHOLE = "int", REAL = "float" }

---@param source string
---@return string
return function(source)
  local code, lines = source:gsub("/%*.-%*/", ""):gsub("//[^\n]*", ""), {}
  for group, type in pairs(TYPES) do
    local entries = code:match("%f[%w]" .. group .. "%s*=%s*{(.-)}")
      or check.fail("web/layout.js must have the table %s, for LÖVE's shaders", group)
    for entry in entries:gmatch("[^,%s][^,]*") do
      local name, value = entry:gsub("%s+", " "):match("^([%u%d_]+) ?: ?([%d.e<>+*() -]-) ?$")
      if not name then
        check.fail("LÖVE's shaders need NAME: NUMBER in %s of web/layout.js, not %q", group, entry)
      end
      lines[#lines + 1] = ("#define %s %s(%s)\n"):format(name, type, value)
    end
  end
  return table.concat(lines)
end
