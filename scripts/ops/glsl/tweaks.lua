--- Puts a shader in the catalog, and makes its uniforms and its time parameters.

local catalog = require("engine.catalog")
local controls = require("engine.controls")
local overlay = require("engine.overlay")
local path = require("engine.path")

local AXES = { "x", "y", "z", "w" }
local TIME = require("ops.glsl.options").TAKE:only("time")

---@class gmm.glsl.tweaks
local tweaks = {}

--- A control for each number of a vector. Returns the vector if any is tweaked.
---@param item gmm.CatalogItem
---@param label string
---@param numbers any[]
---@param limits? table
---@return number[]?
function tweaks.vector(item, label, numbers, limits)
  local values, changed = overlay(numbers), false
  for i, number in ipairs(#numbers <= #AXES and numbers or {}) do
    if type(number) == "number" then
      values[i] = catalog.control(item, #numbers > 1 and label .. "." .. AXES[i] or label, number, limits)
      changed = changed or values[i] ~= number
    end
  end
  return changed and values or nil
end

--- Draws with the options as they are tweaked. Parameters are called shader.FILE.UNIFORM and shader.FILE.time.
---@generic T
---@param draw fun(source: gmm.ShaderSource, options: table): T
---@param source gmm.ShaderSource
---@param options table as read; changed
---@return T
function tweaks.shader(draw, source, options)
  local name = options.name or path.stem(catalog.name_of(type(source) == "table" and (source.name or "code") or source))
  local item, uniforms = { kind = "shader", name = "shader." .. catalog.name_of(name) }, overlay(options.uniforms)
  catalog.tell_apart(item, { options.uniforms, options.time })
  for key, value in pairs(options.uniforms) do
    if type(key) == "string" and type(value) == "table" then
      uniforms[key] = tweaks.vector(item, key, value) or value
    elseif type(key) == "string" and type(value) ~= "function" and type(value) ~= "userdata" then
      uniforms[key] = catalog.control(item, key, value)
    end
  end
  if uniforms.time == nil then
    options.time = controls(item, TIME, TIME:pick(options)).time
  end
  options.uniforms = uniforms
  item.value = draw(source, options)
  return catalog.add(item).value
end

return tweaks
