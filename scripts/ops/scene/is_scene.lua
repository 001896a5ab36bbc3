--- Whether a value is a scene. It does not load the class, which a run without scenes has no need of.
---@param value any
---@return boolean
return function(value)
  return type(value) == "table" and (getmetatable(value) or {}).derive ~= nil
end
