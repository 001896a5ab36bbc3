--- Options as they were typed on the command line, where an image is its file's name.

local image = require("ops.image")

---@param options gmm.Schema
---@param values table<string, any>
---@return any
return function(options, values)
  local loaded = options:pick(values)
  for name, value in pairs(loaded) do
    loaded[name] = options.options[name].kind == "image" and image.load(value) or value
  end
  return loaded
end
