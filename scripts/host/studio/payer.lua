--- A thread of the studio: makes the calls of one order, and posts its receipt.

local json = require("native.json")
local live = require("native.live")
local spending = require("host.gen.spending")

---@param request string JSON of the arguments, the plan and a gmm.Order
return function(request)
  local given = json.decode(request)
  local args, order = given.args, given.order
  args.spend, args.agreed = order.calls, order.pieces
  local ok, result = pcall(spending.around, args, "build", given.plan, function(paying)
    return paying.settled and paying.problems or nil
  end)
  local problems = ok and result or {}
  for id in pairs(ok and {} or order.pieces) do
    problems[id] = tostring(result)
  end
  live.post(json.encode({ receipt = { order = order, spent = spending.spent, problems = problems } }))
end
