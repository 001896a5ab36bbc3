--- What the REPL hands out for a model, a material, a scene or anything else in the catalog: a table whose fields can
--- be read and assigned. It finds its subject by name, so it outlasts tweaks.

local check = require("engine.check")
local describe = require("jobs.repl.describe")
local files = require("engine.files")
local gmm = require("gmm")
local materials = require("ops.iso.materials")
local load_models = require("ops.iso.load")
local model = require("ops.iso.model")
local overlay = require("engine.overlay")
local params = require("engine.params")
local path = require("engine.path")
local pipeline = require("jobs.repl.pipeline")
local sprites = require("engine.set")

---@class gmm.Subject
---@field title string
---@field values fun(): table<string, any>
---@field set fun(key: string, value: any)
---@field make fun(): any its image or set, as things stand
---@field model? gmm.Model

---@class gmm.repl.subjects
local subjects = {
  behind = {}, ---@type table<table, gmm.Subject> by the table that was handed out
  assigned = nil, ---@type table? the one whose field was last assigned
}

---@param subject gmm.Subject
---@return table<string, any>
local function hand_out(subject)
  local opened = setmetatable({}, {
    __names = subject.values(),
    __index = function(_, key)
      return check.member(subject.values(), key, "parameter")
    end,
    __newindex = function(self, key, value)
      subject.set(key, value)
      subjects.assigned = self
    end,
    __tostring = function()
      return ("<%s> %s"):format(subject.title, describe(subject.values()))
    end,
  })
  subjects.behind[opened] = subject
  return opened
end

--- A subject whose fields are the parameters PREFIX.FIELD.
---@param title string
---@param prefix string
---@param make fun(): any
---@return gmm.Subject
local function with_parameters(title, prefix, make)
  return {
    title = title,
    make = make,
    set = function(key, value)
      pipeline.tweak(prefix .. "." .. key, value)
    end,
    values = function()
      local values = {}
      for _, name in ipairs(params.names()) do
        if name:sub(1, #prefix + 1) == prefix .. "." then
          values[name:sub(#prefix + 2)] = params.declare(name, params.default(name))
        end
      end
      return values
    end,
  }
end

--- The model in a file, or the one of that name in the pipeline or under models/.
---@param name string
---@return gmm.Model
local function find_model(name)
  if path.ending(check.type(name, "a model's name", "string")) == "lua" then
    local family = load_models(name)
    return #family == 1 and family[1] or check.fail('%s holds several; name one, such as "%s"', name, family[1].name)
  end
  local item, named = pipeline.catalog(true).peek("model", name), {}
  for _, file in ipairs(item and {} or files.glob("models/**.lua")) do
    local ok, family = pcall(load_models, file) -- not every file there is a model
    if not ok and path.stem(file) == name then
      error(family, 0)
    end
    for _, member in ipairs(ok and family or {}) do
      named[member.name] = named[member.name] or member
    end
  end
  return item and item.model or check.member(named, name, "model")
end

--- It is drawn with the pipeline's own options, if the pipeline bakes it.
---@param given string|gmm.Model
---@return table<string, any>
function subjects.model(given)
  local source = type(given) == "string" and find_model(given) or given --[[@as gmm.Model]]
  model.variants(source) -- declares the parameters
  local subject = with_parameters(("model %s, %s"):format(source.name, source.origin), source.name, function()
    local item = pipeline.catalog(true).peek("model", source.name)
    return item and item.origin == source.origin and item.bake() or gmm.iso.bake(source)
  end)
  subject.model = source
  return hand_out(subject)
end

---@param name string
---@return table<string, any>
function subjects.material(name)
  materials.resolve(name) -- declares the parameters
  local sample = gmm.iso.model({
    name = name,
    build = function(m)
      m:box({ size = 0.8, material = name })
    end,
  })
  return hand_out(with_parameters("material " .. name, "material." .. name, function()
    return gmm.iso.bake(sample, { tile = 48 })
  end))
end

local views = {} ---@type table<string, table<string, any>> by scene

--- Its fields are `hour` and the options of gmm.light.render. They choose the view, and change no build.
---@param name string
---@return table<string, any>
function subjects.scene(name)
  local scene = pipeline.catalog().find("scene", name).value
  local view = views[name] or { hour = 10, weather = require("ops.light.custom.climate").weather(scene) }
  views[name] = view
  local function render(options)
    options.time, options.hour = check.number(options.hour, "hour", 0, 24) / 24, nil
    return gmm.light.preview(pipeline.catalog().find("scene", name).value, options)
  end
  return hand_out({
    title = "scene " .. name,
    make = function()
      return render(overlay(view))
    end,
    values = function()
      return view
    end,
    set = function(key, value)
      local tried = overlay(view)
      tried[key] = value or nil
      render(tried) -- refuses what is wrong before it is kept
      view[key] = value
    end,
  })
end

---@param kind string
---@param name string
---@return any
local function value_of(kind, name)
  local catalog = pipeline.catalog()
  return catalog.value(catalog.find(kind, name))
end

--- Every sprite that the pipeline bakes, packs or outputs as a set, with the set that holds it.
---@return table<string, gmm.Set>
local function sprite_homes()
  local catalog, homes = pipeline.catalog(), {}
  for _, item in ipairs(catalog.list()) do
    local value = item.kind == "model" and catalog.value(item) or item.kind == "output" and item.value
    local set = sprites.held_by(value)
    for _, name in ipairs(set and set.names or {}) do
      homes[name] = homes[name] or set
    end
  end
  return homes
end

--- A table that lists names, and opens one when it is indexed.
---@param names fun(): string[]
---@param open fun(name: string): any
---@return table<string, any>
local function shelf(names, open)
  return setmetatable({}, {
    __names = names,
    __index = function(_, name)
      return open(name)
    end,
    __tostring = function()
      return describe.words(names())
    end,
  })
end

---@param kind string
---@return fun(): string[]
local function names_of(kind)
  return function()
    local catalog, names = pipeline.catalog(), {}
    if kind ~= "output" then
      catalog.discover()
    end
    for i, item in ipairs(catalog.list(kind)) do
      names[i] = item.name
    end
    return names
  end
end

---@param kind string
---@return table<string, any>
local function shelf_of(kind)
  return shelf(names_of(kind), function(name)
    pipeline.catalog().find(kind, name)
    return hand_out(with_parameters(kind .. " " .. name, name, function()
      return value_of(kind, name)
    end))
  end)
end

subjects.SHELVES = {
  models = shelf(names_of("model"), subjects.model),
  scenes = shelf(names_of("scene"), subjects.scene),
  materials = shelf(materials.names, subjects.material),
  sprites = shelf(function()
    return check.keys(sprite_homes())
  end, function(name)
    return (check.member(sprite_homes(), name, "sprite"):get(name))
  end),
  outputs = shelf(names_of("output"), function(name)
    return value_of("output", name)
  end),
  shaders = shelf_of("shader"),
  effects = shelf_of("effect"),
  keyed = shelf_of("key"),
}

--- What gmm.iso.bake takes, from an opened model, a name, or a list of them.
---@param given any
---@return any
function subjects.models_in(given)
  if type(given) == "string" then
    return find_model(given)
  elseif subjects.behind[given] or type(given) ~= "table" or #given == 0 then
    return subjects.behind[given] and subjects.behind[given].model or given
  end
  local list = {}
  for i, item in ipairs(given) do
    list[i] = subjects.models_in(item)
  end
  return list
end

return subjects
