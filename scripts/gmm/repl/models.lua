--- Models as the REPL hands them out: tables whose fields are the model's parameters, and can be assigned.

local check = require("gmm.check")
local describe = require("gmm.repl.describe")
local files = require("gmm.files")
local model = require("gmm.iso.model")
local params = require("gmm.params")
local path = require("gmm.path")

---@class gmm.repl.models
local models = {}

local source_of = {} ---@type table<table, gmm.Model>

--- The model in a file, or the one of that name under models/.
---@param name string
---@return gmm.Model
function models.find(name)
  if path.ending(check.type(name, "a model's name", "string")) == "lua" then
    local family = model.load(name)
    return #family == 1 and family[1] or check.fail('%s holds several; name one, such as "%s"', name, family[1].name)
  end
  local named = {}
  for _, file in ipairs((files.glob("models/**.lua"))) do
    local ok, family = pcall(model.load, file) -- not every file there is a model
    if not ok and path.stem(file) == name then
      error(family, 0)
    end
    for _, member in ipairs(ok and family or {}) do
      named[member.name] = named[member.name] or member
    end
  end
  return check.member(named, name, "model")
end

---@param source gmm.Model
---@param tweak fun(name: string, value: gmm.Setting)
---@return table<string, any>
function models.open(source, tweak)
  local function values()
    model.variants(source) -- declares the parameters
    local current = {}
    for key, default in pairs(source.params) do
      current[key] = default
      if type(default) ~= "table" and type(default) ~= "function" then
        current[key] = params.declare(source.name .. "." .. key, default)
      end
    end
    return current
  end
  local opened = setmetatable({}, {
    __names = values(),
    __index = function(_, key)
      return check.member(values(), key, "parameter")
    end,
    __newindex = function(_, key, value)
      tweak(source.name .. "." .. key, value)
    end,
    __tostring = function()
      return ("<model %s, %s> %s"):format(source.name, source.origin, describe(values()))
    end,
  })
  source_of[opened] = source
  return opened
end

--- What gmm.iso.bake takes, from an opened model, a name, or a list of them.
---@param given any
---@return any
function models.resolve(given)
  if type(given) == "string" then
    return models.find(given)
  elseif source_of[given] or type(given) ~= "table" or #given == 0 then
    return source_of[given] or given
  end
  local list = {}
  for i, item in ipairs(given) do
    list[i] = models.resolve(item)
  end
  return list
end

return models
