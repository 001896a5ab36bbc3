--- A new table with the fields of those given, where a later one wins. Of one table, it is a shallow copy.
---@param ... table?
---@return any
return function(...)
  local result = {}
  for i = 1, select("#", ...) do
    for key, value in pairs(select(i, ...) or {}) do
      result[key] = value
    end
  end
  return result
end
