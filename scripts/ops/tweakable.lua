--- Puts effects, shaders, keyed pictures and renders in the catalog, and makes their options parameters. Each function
--- here wraps a library function. Names come from the subject and never from the order of calls, which --only changes.
--- What is malformed is passed on as it is, for the wrapped function to refuse.

local catalog = require("engine.catalog")
local overlay = require("engine.overlay")
local path = require("engine.path")
local sprites = require("engine.set")

local name_of = catalog.name_of

---@class gmm.tweakable
local tweakable = {}

---@param value any
---@return boolean
local function is_options(value)
  return value == nil or type(value) == "table"
end

--- A control for one option. The option changes only if it is tweaked.
---@param item gmm.CatalogItem
---@param options table
---@param key string
---@param fallback gmm.Setting what the option is when it is left out
---@param limits? table
local function offer(item, options, key, fallback, limits)
  local default = options[key] == nil and fallback or options[key]
  if type(default) == type(fallback) then
    local value = catalog.control(item, key, default, limits)
    if value ~= default then
      options[key] = value
    end
    if limits and value == limits.automatic and value ~= default then
      options[key] = nil
    end
  end
end

local AXES = { "x", "y", "z", "w" }

--- A control for each number of a vector. Returns the vector if any is tweaked.
---@param item gmm.CatalogItem
---@param label string
---@param numbers any[]
---@param limits? table
---@return number[]?
local function offer_vector(item, label, numbers, limits)
  local values, changed = overlay(numbers), false
  for i, number in ipairs(#numbers <= #AXES and numbers or {}) do
    if type(number) == "number" then
      values[i] = catalog.control(item, #numbers > 1 and label .. "." .. AXES[i] or label, number, limits)
      changed = changed or values[i] ~= number
    end
  end
  return changed and values or nil
end

---@param item gmm.CatalogItem
---@param effect gmm.Effect
---@param label string what its parameters start with in a chain, or ""
---@param spec table changed
local function offer_effect(item, effect, label, spec)
  local first = #(item.controls or {}) + 1
  for key, numbers in pairs(effect.values) do
    local limits = effect.limits[key]
    if limits.color then
      local value = catalog.control(item, label .. key, limits.color)
      spec[key] = value ~= limits.color and value or spec[key]
    elseif key ~= "loop" then
      spec[key] = offer_vector(item, label .. key, numbers, limits) or spec[key]
    end
  end
  for i = first, label ~= "" and #(item.controls or {}) or 0 do
    local control = item.controls[i]
    control.part, control.label = label:gsub("%.", ". ", 1):sub(1, -2), control.label:sub(#label + 1)
  end
end

--- For functions of (subject, chain, options). Parameters are called SUBJECT.EFFECT.NAME.
---@generic F: function
---@param apply F
---@return F
function tweakable.effects(apply)
  return function(subject, chain, options)
    local effects = require("ops.fx.effect")
    subject = sprites.cast(subject)
    local resolved, names, specs = effects.chain(chain), {}, {}
    for i, effect in ipairs(resolved) do
      names[i] = effect.paint and "lua" or effect.name
    end
    local name = name_of(subject) .. "." .. table.concat(names, "+")
    local item = { kind = "effect", name = name, source = subject }
    for i, spec in ipairs(effects.specs(chain)) do
      specs[i] = type(spec) == "table" and overlay(spec) or { spec }
      offer_effect(item, resolved[i], #resolved > 1 and ("%d.%s."):format(i, names[i]) or "", specs[i])
    end
    item.value = apply(subject, specs, options)
    return catalog.add(item).value
  end
end

--- For functions of (source, options). Parameters are called shader.FILE.UNIFORM and shader.FILE.time.
---@generic F: function
---@param draw F
---@return F
function tweakable.shader(draw)
  return function(source, given)
    if not is_options(given) or given and not is_options(given.uniforms) then
      return (draw(source, given))
    end
    local options = overlay(given)
    local name = options.name or path.stem(name_of(type(source) == "table" and (source.name or "code") or source))
    local item, uniforms = { kind = "shader", name = "shader." .. name_of(name) }, overlay(options.uniforms)
    for key, value in pairs(options.uniforms or {}) do
      if type(key) == "string" and type(value) == "table" then
        uniforms[key] = offer_vector(item, key, value) or value
      elseif type(key) == "string" and type(value) ~= "function" and type(value) ~= "userdata" then
        uniforms[key] = catalog.control(item, key, value)
      end
    end
    if uniforms.time == nil then
      offer(item, options, "time", 0, { min = 0 })
    end
    options.uniforms = uniforms
    item.value = draw(source, options)
    return catalog.add(item).value
  end
end

return tweakable
