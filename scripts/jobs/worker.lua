--- A worker's side of a job: opens the parcel, runs it, and makes sure that it changed nothing.

local parcel = require("native.parcel")
local questions = require("engine.questions")

require("engine.sandbox")
require("gmm")

---@class gmm.Reply
---@field asked gmm.Question[]
---@field results? table
---@field declined? string why the main state must run it

---@class gmm.worker.server
local server = {}

local opened = {} ---@type { bytes?: string, shipment?: gmm.Shipment, handles?: gmm.Image[] }
local asked, results ---@type gmm.Question[], table?

---@param bytes string
---@param handles gmm.Image[]
---@param arguments string
function server.run(bytes, handles, arguments)
  asked, results = {}, nil
  if opened.bytes ~= bytes then
    opened = {}
    opened = { bytes = bytes, shipment = parcel.open(bytes, handles), handles = handles }
  end
  local shipment = opened.shipment --[[@as gmm.Shipment]]
  for _, addition in ipairs(shipment.additions) do
    for key, value in next, addition[2] do
      rawset(addition[1], key, value)
    end
  end
  asked = questions.begin(shipment.answers)
  results = table.pack(shipment.run(shipment.code, parcel.open(arguments, {})))
end

--- Takes the project's additions out of the library again.
---@param shipment gmm.Shipment
---@return boolean whole whether they were still there, and all else is as it was
local function restore_library(shipment)
  local whole = true
  for _, addition in ipairs(shipment.additions) do
    for key, value in next, addition[2] do
      whole = whole and rawequal(rawget(addition[1], key), value)
      rawset(addition[1], key, nil)
    end
  end
  local left = parcel.additions()
  return whole and left ~= nil and #left == 0
end

---@return boolean
local function is_unchanged()
  local bytes, handles = parcel.wrap(opened.shipment, true)
  local same = bytes == opened.bytes
  for i, handle in ipairs(same and opened.handles or {}) do
    same = same and rawequal(handle, handles[i])
  end
  return same
end

---@param declined string?
---@return string parcel of a gmm.Reply
---@return gmm.Image[] handles
---@return boolean reusable whether this state can take another job
function server.reply(declined)
  local reusable = opened.shipment ~= nil and restore_library(opened.shipment)
  local unchanged = reusable and is_unchanged()
  declined = declined or not results and "it fails" or not unchanged and "it changes what is outside it" or nil
  local bytes, handles = parcel.wrap({ asked = asked, declined = declined, results = not declined and results }, false)
  if not bytes then
    bytes, handles = parcel.wrap({ asked = asked, declined = "its result holds " .. handles }, false)
  end
  opened, results = unchanged and #opened.handles == 0 and opened or {}, nil
  return assert(bytes), handles, reusable
end

return server
