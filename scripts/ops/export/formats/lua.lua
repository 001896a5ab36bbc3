--- NAME.lua: a plain table, for Lua engines.

local lua_table = require("ops.export.lua_table")
local path = require("engine.path")

---@type gmm.Exporter
return {
  name = "lua",
  separator = "_",
  rotation = "clockwise",
  files = function(layout, base)
    return { [base .. ".lua"] = ("-- Written by gmm.\nreturn %s\n"):format(lua_table(layout, path.base(base))) }
  end,
}
