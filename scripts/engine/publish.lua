--- Readies a part of the library for projects.

local check = require("engine.check")
local waiting = require("engine.waiting")

--- It answers a misspelt function with what it does have, and returns a waiting value when it is given one.
---@generic T
---@param name string
---@param part T
---@param takes_waiting? boolean it looks at waiting inputs itself
---@return T
return function(name, part, takes_waiting)
  if type(part) == "table" then
    check.strict(part, name)
  end
  return takes_waiting and part or waiting.cover(part)
end
