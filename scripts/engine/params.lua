--- Values that people can change without editing the script. The script gives the default, the edits file
--- overrides it, and -D overrides both.

local check = require("engine.check")
local edits = require("engine.edits")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local questions = require("engine.questions")

---@alias gmm.Setting number|string|boolean

---@class gmm.Tweak
---@field value gmm.Setting
---@field was? gmm.Setting the script's value when the tweak was made
---@field alone? boolean it does not reach the parameters that once had this name

--- Internal: where a parameter with no tweak of its own gets its value.
---@class gmm.Leader
---@field name string
---@field value? gmm.Setting

---@class gmm.params
local params = {}

local tweaks = {} ---@type table<string, gmm.Tweak>
local defines = {} ---@type table<string, string>
local defaults = {} ---@type table<string, gmm.Setting>
local overruled = {} ---@type table<string, boolean>
local leaders = {} ---@type table<string, gmm.Leader>
local earlier = {} ---@type table<string, gmm.Setting?> defaults
local formers = {} ---@type table<string, boolean> earlier names, and whether any parameter took its value from one

local BOOLEANS = { ["true"] = true, ["false"] = false, yes = true, no = false, on = true, off = false }

---@param name string
---@param text string
---@param default gmm.Setting
---@return gmm.Setting
local function parse(name, text, default)
  local value = text ---@type gmm.Setting?
  if type(default) == "number" then
    value = tonumber(text)
  elseif type(default) == "boolean" then
    value = BOOLEANS[text:lower()]
  end
  if value == nil then
    check.fail('-D %s must be a %s, not "%s"', name, type(default), text)
  end
  return value --[[@as gmm.Setting]]
end

--- Declares a parameter and returns its value.
---@generic T: gmm.Setting
---@param name string
---@param default T
---@return T
function params.declare(name, default)
  check.name(name, "a parameter's name")
  local kind, tweak = type(default), tweaks[name]
  if kind ~= "number" and kind ~= "string" and kind ~= "boolean" then
    check.fail('the parameter "%s" must be a number, a string or a boolean, not %s', name, kind)
  end
  defaults[name] = default
  local inherited = (leaders[name] or {}).value
  if inherited == nil then
    inherited = default
  end
  if defines[name] then
    return parse(name, defines[name], default)
  elseif not tweak then
    return inherited
  elseif tweak.was ~= nil and tweak.was ~= default and tweak.was ~= inherited and tweak.was ~= earlier[name] then
    if not overruled[name] then
      overruled[name] = true
      outputs.warn(
        ("%s is now %s here, so its tweak from %s to %s in %s no longer applies"):format(
          name,
          default,
          tweak.was,
          tweak.value,
          edits.file
        )
      )
    end
    return inherited
  elseif type(tweak.value) ~= kind then
    check.fail('the tweak of "%s" in %s must be a %s, not a %s', name, edits.file, kind, type(tweak.value))
  end
  return tweak.value
end

--- What -D or a tweak would make of a parameter, if anything, without declaring it.
---@param name string
---@param control gmm.Control
---@param former? boolean the name is one that the parameter had before
---@return gmm.Setting?
function params.peek(name, control, former)
  local tweak, default = tweaks[name], control.default
  if defines[name] then
    return parse(name, defines[name], default)
  elseif not tweak or former and tweak.alone or type(tweak.value) ~= type(default) then
    return nil
  elseif tweak.was == nil or tweak.was == default or tweak.was == control.was then
    return tweak.value
  end
end

--- Whether -D sets a parameter for this run.
---@param name string
---@return boolean
function params.is_defined(name)
  return defines[name] ~= nil
end

--- Whether -D or a tweak sets any parameter ITEM.LABEL.
---@param item string
---@return boolean
function params.any_of(item)
  for name in pairs(overlay(tweaks, defines)) do
    if name:sub(1, #item + 1) == item .. "." then
      return true
    end
  end
  return false
end

--- Notes that a parameter once had this name.
---@param former string
---@param used boolean it takes its value from that name
function params.note_use(former, used)
  formers[former] = formers[former] or used
end

--- Sets the leader of a parameter that is about to be declared.
---@param name string
---@param leader gmm.Leader?
---@param was? gmm.Setting an earlier default, whose tweaks still apply
function params.follow(name, leader, was)
  leaders[name], earlier[name] = leader, was
end

---@param name string
---@return gmm.Leader?
function params.leader(name)
  return leaders[name]
end

--- What the script gave a declared parameter, before any override.
---@param name string
---@return gmm.Setting
function params.default(name)
  return check.member(defaults, name, "parameter")
end

--- The declared parameters.
---@return string[]
function params.names()
  return check.keys(defaults)
end

--- Overrides a parameter from now on, -D included.
---@param name string
---@param tweak gmm.Tweak
function params.tweak(name, tweak)
  tweaks[name], defines[name] = tweak, nil
end

--- Takes up the tweaks of the running pipeline's edits.
---@param given table<string, string> what -D set
function params.configure(given)
  tweaks, defines = edits.section("tweaks"), given
end

--- Once everything has run: a -D that met no parameter is an error, a tweak that met none a warning.
---@param whole boolean false when --only may have skipped the code that declares a parameter
function params.report_unused(whole)
  for name in pairs(defines) do
    local known, problem = pcall(params.default, name)
    if not known and formers[name] == nil then
      (whole and error or outputs.warn)("-D: " .. tostring(problem), 0)
    end
  end
  for name in pairs(whole and tweaks or {}) do
    if defaults[name] == nil and formers[name] == nil then
      outputs.warn(('%s: nothing is called "%s" any more; its tweak is kept'):format(edits.file, name))
    elseif defaults[name] == nil and not formers[name] then
      outputs.warn(('%s: "%s" is an earlier name, and its tweak reaches no picture any more'):format(edits.file, name))
    end
  end
end

return questions.main_only(params)
