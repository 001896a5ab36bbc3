--- The pipeline that the REPL is open on, and the tweaks made to it. After a tweak the pipeline is run again when it
--- is next looked at, so what the REPL shows is what a build would make.

local catalog = require("engine.catalog")
local check = require("engine.check")
local materials = require("ops.iso.materials")
local model = require("ops.iso.model")
local outputs = require("engine.outputs")
local params = require("engine.params")
local sandbox = require("engine.sandbox")

---@class gmm.repl.pipeline
local pipeline = {
  file = nil, ---@type string?
  unkept = {}, ---@type table<string, gmm.Tweak>
  changes = 0, --- how many tweaks there have been
}

local stale, models_stale = false, false

--- Whether a file's result is a model, or a table of them.
---@param result any
---@return boolean
function pipeline.holds_models(result)
  return type(result) == "table" and (model.is_model(result) or model.is_model(select(2, next(result))))
end

--- Brings the catalog up to date with the tweaks.
---@param for_models? boolean only models will be looked at, which take up their own tweaks and materials' at once
---@return gmm.catalog
function pipeline.catalog(for_models)
  if for_models and not models_stale then
    return catalog
  elseif stale and pipeline.file then
    sandbox.forget(function(result)
      return models_stale or not pipeline.holds_models(result)
    end)
    outputs.forget()
    catalog.forget()
    sandbox.load_file(pipeline.file)
  end
  stale, models_stale = false, false
  return catalog
end

---@param name string
---@param value gmm.Setting
function pipeline.tweak(name, value)
  local was = params.default(name)
  if type(check.type(value, name, type(was))) == "number" then
    check.number(value, name)
  end
  pipeline.unkept[name] = { value = value, was = was }
  params.tweak(name, pipeline.unkept[name])
  materials.refresh()
  -- Models read their own parameters, and materials', as they are baked; any other may be read as their file loads.
  local owner = name:match("^[^.]*")
  models_stale = models_stale or not (owner == "material" or catalog.peek("model", owner))
  stale, pipeline.changes = true, pipeline.changes + 1
end

return pipeline
