--- Readies a part of the library for projects.

local check = require("engine.check")
local native_worker = require("native.worker")
local parcel = require("native.parcel")
local waiting = require("engine.waiting")

--- The parts that models and steps can use in a worker. The others hold state that a project can change.
local SHARED = {
  ["gmm.image"] = true,
  ["gmm.iso"] = true,
  ["gmm.iso.vector"] = true,
  ["gmm.json"] = true,
  ["gmm.random"] = true,
  ["gmm.sprites"] = true,
}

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
  if SHARED[name] then
    parcel.share(name, { part = part })
  elseif native_worker.is_worker then
    native_worker.decline("it uses " .. name)
  end
  return takes_waiting and part or waiting.cover(part)
end
