--- Places things from a list. Each is a name, then the tiles at which it stands, and any options of `place`.
---@param s gmm.Scene
---@param things table[]
return function(s, things)
  for _, thing in ipairs(things) do
    local options = {}
    for key, value in pairs(thing) do
      if type(key) == "string" then
        options[key] = value
      end
    end
    for i = 2, #thing do
      s:place(thing[1], thing[i][1], thing[i][2], options)
    end
  end
end
