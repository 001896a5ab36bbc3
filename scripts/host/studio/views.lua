--- The studio's views. Each is host/studio/views/NAME.lua, jobs/studio/NAME.lua and web/studio/views/NAME.js.

local path = require("engine.path")
local text = require("native.text")

---@class gmm.View.Module
---@field title string
---@field order integer its place among the tabs
---@field calls? table<string, true> the functions of its module in jobs/studio/ that the page may call
---@field actions? table<string, fun(studio: gmm.Studio, args: table, file: string): table?> privileged

---@type table<string, gmm.View.Module>
local views = {}
for _, file in ipairs(text.embedded_paths("host/studio/views/*.lua")) do
  views[path.stem(file)] = require("host.studio.views." .. path.stem(file))
end

return views
