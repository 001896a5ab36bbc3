--- Puts a chain of effects in the catalog, and makes their parameters tweakable as SUBJECT.EFFECT.NAME. A named
--- animation goes by that name.

local catalog = require("engine.catalog")
local effects = require("ops.fx.effect")
local overlay = require("engine.overlay")
local tweaks = require("ops.glsl.tweaks")

---@param item gmm.CatalogItem
---@param effect gmm.Effect
---@param label string what its parameters start with in a chain, or ""
---@param spec table changed
local function offer(item, effect, label, spec)
  local first = #(item.controls or {}) + 1
  for key, numbers in pairs(effect.values) do
    local limits = effect.limits[key]
    if limits.color then
      local value = catalog.control(item, label .. key, limits.color)
      spec[key] = value ~= limits.color and value or spec[key]
    elseif key ~= "loop" then
      spec[key] = tweaks.vector(item, label .. key, numbers, limits) or spec[key]
    end
  end
  for i = first, label ~= "" and #(item.controls or {}) or 0 do
    local control = item.controls[i]
    control.part, control.label = label:gsub("%.", ". ", 1):sub(1, -2), control.label:sub(#label + 1)
  end
end

---@generic T
---@param apply fun(subject: any, chain: gmm.EffectSpec[], options: table): T
---@param subject gmm.Image|gmm.Set
---@param chain gmm.EffectSpec|gmm.EffectSpec[]
---@param resolved gmm.Effect[] the chain as the script gave it
---@param options table
---@return T
return function(apply, subject, chain, resolved, options)
  local names, specs, values = {}, {}, {}
  for i, effect in ipairs(resolved) do
    names[i], values[i] = effect.paint and "lua" or effect.name, effect.values
  end
  local ending = "." .. table.concat(names, "+")
  local item = { kind = "effect", name = catalog.name_of(subject) .. ending, source = subject }
  if options.name then
    item.name, item.former = options.name .. ending, item.name
  end
  catalog.tell_apart(item, values)
  for i, spec in ipairs(effects.specs(chain)) do
    specs[i] = type(spec) == "table" and overlay(spec) or { spec }
    offer(item, resolved[i], #resolved > 1 and ("%d.%s."):format(i, names[i]) or "", specs[i])
  end
  item.value = apply(subject, specs, options)
  return catalog.add(item).value
end
