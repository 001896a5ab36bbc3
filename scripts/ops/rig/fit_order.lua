local check = require("engine.check")

--- Adds to an order the parts that it lacks. Each goes where the fewest parts change from behind it to before it, or
--- back, so it stays between its neighbours when a far part has been restacked.
---@param order string[] from the back
---@param placed table<string, { z: number }> numbered without that order
---@return string[]
return function(order, placed)
  local whole, listed = {}, {}
  for _, name in ipairs(order) do
    whole[#whole + 1], listed[name] = placed[name] and not listed[name] and name or nil, true
  end
  for _, name in ipairs(check.keys(placed)) do
    if not listed[name] then
      local best, agreed, most = 0, 0, 0
      for i, other in ipairs(whole) do
        agreed = agreed + (placed[other].z < placed[name].z and 1 or -1)
        if agreed > most then
          best, most = i, agreed
        end
      end
      table.insert(whole, best + 1, name)
    end
  end
  return whole
end
