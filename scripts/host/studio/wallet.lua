--- The studio's paid calls. Each request for some sets its share of the cap aside, and is carried out on a thread of
--- its own. The results land in generated/, where the studio notices them as it would any change.

local check = require("engine.check")
local json = require("native.json")
local live = require("native.live")

---@class gmm.Order
---@field pieces table<string, string|false> the quote that was shown for each; false only collects it
---@field calls integer

---@class gmm.Receipt
---@field order gmm.Order
---@field spent integer
---@field problems table<string, string>

---@class gmm.Wallet
---@field cap? integer
---@field spent integer with what is set aside
---@field paying table<string, boolean>
---@field problems table<string, string>
local Wallet = {}
Wallet.__index = Wallet

---@class gmm.studio.wallet
local wallet = {}

---@param cap integer?
---@return gmm.Wallet
function wallet.new(cap)
  return setmetatable({ cap = cap, spent = 0, paying = {}, problems = {} }, Wallet)
end

---@return table
function Wallet:state()
  return { cap = self.cap, spent = self.spent, paying = json.array(check.keys(self.paying)), problems = self.problems }
end

--- Starts a call for each of the pieces, or refuses them all.
---@param studio gmm.Studio
---@param pieces table<string, string|false>
function Wallet:pay(studio, pieces)
  local calls = 0
  for id, quote in pairs(check.type(pieces, "the pieces", "table")) do
    if self.paying[check.name(id, "a piece's name")] then
      check.fail("%s is already being made", id)
    end
    calls = calls + (quote and 1 or 0)
  end
  if not self.cap then
    check.fail("this studio may not spend; start it with --spend N")
  elseif self.spent + calls > self.cap then
    check.fail("that takes %d paid calls, and --spend %d leaves %d", calls, self.cap, self.cap - self.spent)
  end
  local order = { pieces = pieces, calls = calls }
  live.spawn("host.studio.payer", json.encode({ args = studio.args, plan = studio.plan, order = order }))
  self.spent = self.spent + calls
  for id in pairs(pieces) do
    self.paying[id], self.problems[id] = true, nil
  end
end

---@param receipt gmm.Receipt
function Wallet:settle(receipt)
  self.spent = self.spent - receipt.order.calls + receipt.spent
  for id in pairs(receipt.order.pieces) do
    self.paying[id], self.problems[id] = nil, receipt.problems[id]
  end
end

return wallet
