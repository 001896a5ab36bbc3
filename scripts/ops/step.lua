--- A project's own steps. docs/steps.md is the manual.

local catalog = require("engine.catalog")
local check = require("engine.check")
local controls = require("engine.controls")
local image = require("ops.image")
local parcel = require("native.parcel")
local path = require("engine.path")
local random = require("engine.random")
local schema = require("engine.schema")
local sprites = require("engine.set")
local step = require("native.step")
local tasks = require("engine.tasks")
local waiting = require("engine.waiting")

---@class gmm.StepFields
---@field options? table<string, gmm.Option> by name, from `gmm.option`
---@field run fun(...: any): any ... is given the inputs, then the options

--- One use of a step.
---@class gmm.StepCall
---@field run function
---@field name string the step's, which seeds math.random
---@field origin string where the step is declared
---@field inputs table with n
---@field options table

--- In any state. The inputs travel with the code, since it may change them or hold them too.
---@param code { run: function, arguments: table }
---@param seed string
---@return any ...
local function apply(code, seed)
  local results = random.using(random.new(seed), function()
    return table.pack(code.run(table.unpack(code.arguments, 1, code.arguments.n)))
  end)
  for i = 1, results.n do
    for _, name in ipairs(sprites.is_set(results[i]) and results[i].names or {}) do
      results[i]:get(name) -- a sprite that is put off would be made outside the step
    end
  end
  return table.unpack(results, 1, results.n)
end

---@param call gmm.StepCall
---@param subject string
---@param inputs table
---@return gmm.Task
local function task_of(call, subject, inputs)
  local arguments = table.move(inputs, 1, call.inputs.n, 1, { n = call.inputs.n + 1 })
  arguments[arguments.n] = call.options
  local code, label = { run = call.run, arguments = arguments }, subject .. "." .. call.name
  local task = { run = apply, code = code, arguments = call.name, label = label, family = call, counted = true }
  task.origin = call.origin
  return task
end

--- The inputs for one sprite. Their random numbers do not depend on when they are fetched.
---@param call gmm.StepCall
---@param name string
---@return table inputs
---@return table<string, any>? meta that of the first set's sprite
local function inputs_for(call, name)
  local inputs, meta = {}, nil
  for i = 1, call.inputs.n do
    inputs[i] = call.inputs[i]
    if sprites.is_set(inputs[i]) then
      random.using(random.new(name), function()
        local sprite, about = inputs[i]:get(name)
        inputs[i], meta = sprite, meta or about
      end)
    end
  end
  return inputs, meta
end

--- A copy of plain tables, however they hold each other.
---@param value any
---@param copies table<table, table>
---@return any
local function frozen(value, copies)
  if type(value) == "table" and not getmetatable(value) and not copies[value] then
    copies[value] = {}
    for key, inner in pairs(value) do
      copies[value][key] = frozen(inner, copies)
    end
  end
  return type(value) == "table" and copies[value] or value
end

---@param call gmm.StepCall
---@param set gmm.Set
---@return gmm.Set
local function apply_to_each(call, set)
  call.inputs = frozen(call.inputs, {}) -- the sprites are made later, when the caller may have changed them
  local started = {} ---@type table<string, gmm.Task>
  return sprites.derive(set, function(name)
    if not started[name] then
      started[name] = task_of(call, name, (inputs_for(call, name)))
      tasks.start(started[name])
    end
  end, function(name)
    local inputs, meta = inputs_for(call, name)
    local made = waiting.need((tasks.run(started[name] or task_of(call, name, inputs))))
    started[name] = nil
    if not step.is_image(made) then
      check.fail(
        'the step gave %s for the sprite "%s", and a set holds images; for other results, give it one sprite at a time',
        check.kind(made),
        name
      )
    end
    return made, meta
  end)
end

parcel.share("ops.step", { apply = apply })

--- Declares a step: a function that is cached, and runs on all cores. Call the result with the inputs and then, if
--- you wish, a table of options. A set is taken sprite by sprite.
---@param fields gmm.StepFields
---@return fun(...: any): any ...
return step.keep_line(function(fields)
  fields = check.options(fields, { "options", "run" })
  local run = check.type(fields.run, "run", "function")
  local options = schema.new(fields.options or {})
  local origin = step.origin()
  local name = path.stem(origin:match("^(.*):") or "step")

  return step.keep_line(waiting.lift(function(...)
    local inputs, given, set = table.pack(...), nil, nil
    local last = inputs[inputs.n]
    if options.names[1] and inputs.n > 0 and (last == nil or type(last) == "table" and not getmetatable(last)) then
      given, inputs[inputs.n], inputs.n = last, nil, inputs.n - 1
    end
    for i = 1, inputs.n do
      inputs[i] = sprites.cast(inputs[i])
      set = set or sprites.is_set(inputs[i]) and inputs[i] or nil
    end
    local source = set or step.is_image(inputs[1]) and inputs[1] or nil
    local subject = catalog.name_of(source)
    local item = { kind = "step", name = subject .. "." .. name, source = source }
    local call = { run = run, name = name, origin = origin, inputs = inputs }
    catalog.tell_apart(item, options:read(given))
    call.options = controls(item, options, given, image.load)
    local results = set and table.pack(apply_to_each(call, set))
      or table.pack(tasks.run(task_of(call, subject, inputs)))
    item.value = results[1]
    if sprites.is_set(item.value) or step.is_image(item.value) then
      catalog.add(item)
    end
    return table.unpack(results, 1, results.n)
  end))
end)
