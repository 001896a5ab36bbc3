--- The sandbox's side of `gmm repl`. It cannot write, so `save` and the like leave requests for the command line.

local check = require("engine.check")
local complete = require("jobs.repl.complete")
local describe = require("jobs.repl.describe")
local gmm = require("gmm")
local job = require("jobs")
local load_models = require("ops.iso.load")
local outputs = require("engine.outputs")
local params = require("engine.params")
local path = require("engine.path")
local pipeline = require("jobs.repl.pipeline")
local sandbox = require("engine.sandbox")
local sprites = require("engine.set")
local step = require("native.step")
local subjects = require("jobs.repl.subjects")
local text = require("native.text")

---@class gmm.ReplRequest
---@field kind "print"|"save"|"keep"|"build"|"reload"|"quit"
---@field text? string
---@field files? gmm.OutputFile[]
---@field tweaks? table<string, gmm.Tweak>

---@class gmm.repl
local repl = {}

local HELP = [[
Type Lua; `gmm` is loaded, and `_` is the last value. Tab completes, Ctrl-C stops, Ctrl-D leaves.
  models, sprites, scenes, materials, shaders, effects, keyed, outputs
                       what the pipeline has; type one to list it, or models.barrel to see one
  models.barrel.height = 1.2      materials.plank.color = "#a06a3c"      scenes.farm.hour = 19
                       change something, and see it
  help(VALUE)          explain a function or an object, such as help(gmm.pack) or help("lathe")
  model(FILE)          open a model that the pipeline does not bake
  bake(m, [OPTIONS])   bake a model with options of your own, to a set
  params([GLOB])       list the parameters that have been declared
  tweak(NAME, VALUE)   change one, for now
  keep()               write the tweaks to the pipeline's edits file
  show(VALUE)          draw it; a function is drawn again after each tweak
  save(PATH, VALUE)    write it under the output folder; a set saved as .png is a contact sheet
  build()              build the pipeline, with the tweaks that were kept
  reload()             start afresh from the files on disk, with the same tweaks
  quit()]]

--- How many sprites of a set are made to be shown, at most.
local MOST_SHOWN = 64

local requests = {} ---@type gmm.ReplRequest[]
local scope = setmetatable({ gmm = gmm }, { __index = setmetatable(subjects.SHELVES, { __index = _G }) }) ---@type table
local screen ---@type gmm.Screen
local last_shown ---@type any what a tweak draws again

---@param message string
local function say(message)
  table.insert(requests, { kind = "print", text = message })
end

---@param topic? any
function scope.help(topic)
  if topic == nil or rawequal(topic, scope.help) then
    return say(HELP)
  end
  local entry = type(topic) ~= "string" and require("jobs.repl.names").entry(topic, scope)
  local name = entry and entry.name or type(topic) == "string" and topic
  say(name and require("jobs.help.topic")(name) or subjects.behind[topic] and tostring(topic) or HELP)
end

---@param glob? string
function scope.params(glob)
  for _, name in ipairs(params.names()) do
    if text.matches(glob or "**", name) then
      local default = params.default(name)
      local value = params.declare(name, default)
      say(("%s = %s%s"):format(name, describe(value), value == default and "" or "  -- was " .. describe(default)))
    end
  end
end

scope.tweak, scope.model = pipeline.tweak, subjects.model

---@param given any
---@param options? gmm.BakeOptions
---@return gmm.Set
function scope.bake(given, options)
  return gmm.iso.bake(subjects.models_in(given), options)
end

function scope.keep()
  if not pipeline.file then
    check.fail("tweaks are kept beside a pipeline: start with `gmm repl pipelines/NAME.lua`")
  end
  table.insert(requests, { kind = "keep", tweaks = pipeline.unkept })
end

--- The image, set or other content that a value stands for now.
---@param value any
---@return any
local function made(value)
  return subjects.behind[value] and subjects.behind[value].make()
    or type(value) == "function" and made(value())
    or value
end

--- The pictures in a value, if it has any, and what they are called. An animation's first frame stands for it.
---@param value any
---@return gmm.Image[]?
---@return string[]?
local function pictures_in(value)
  local set = sprites.held_by(value)
  if not set then
    return step.is_image(value) and { value } or nil
  end
  local later_frames, names, images = {}, {}, {}
  for _, animation in pairs(#check.keys(set.animations) > 1 and set.animations or {}) do
    for i, frame in ipairs(animation.frames) do
      later_frames[frame] = i > 1 and frame ~= animation.frames[1]
    end
  end
  for _, name in ipairs(set.names) do
    names[#names + 1] = not later_frames[name] and name or nil
  end
  for i = 1, math.min(#names, MOST_SHOWN) do
    images[i] = set:get(names[i])
    step.start(images[i])
  end
  return images[1] and images, names
end

---@param value any
---@return boolean drawn
local function draw(value)
  local images, names = pictures_in(made(value))
  if images then
    local picture, count = require("jobs.repl.picture")(images, screen)
    say(picture)
    if names and #names > 1 then
      local more = count < #names and (", and %d more"):format(#names - count) or ""
      say(describe.words(table.move(names, 1, count, 1, {})) .. more)
    end
    last_shown = (subjects.behind[value] or type(value) == "function") and value or nil
  end
  return images ~= nil
end

---@param value any
function scope.show(value)
  if not draw(value) then
    check.fail("show takes an image, a set, an atlas, a model, a scene, or a function that returns one")
  end
end

---@param name string
---@param content gmm.Content
function scope.save(name, content)
  content = made(content)
  if sprites.is_set(content) and outputs.encoders[path.ending(check.type(name, "the path", "string"))] then
    content = gmm.contact_sheet(content --[[@as gmm.Set]])
  end
  table.insert(requests, { kind = "save", files = outputs.expand_one(name, content) })
end

for _, kind in ipairs({ "build", "reload", "quit" }) do
  scope[kind] = function()
    table.insert(requests, { kind = kind })
  end
end

---@param request gmm.JobRequest
function repl.open(request)
  require("native.files").stop_following()
  job.configure(request)
end

--- Carries tweaks over from before a reload.
---@param tweaks table<string, gmm.Tweak>
function repl.adopt(tweaks)
  pipeline.unkept = tweaks
  for name, tweak in pairs(tweaks) do
    params.tweak(name, tweak)
  end
end

---@return table<string, gmm.Tweak>
function repl.unkept()
  return pipeline.unkept
end

--- Runs a pipeline, or opens the models in a file under their names.
---@param file string
function repl.run_file(file)
  pipeline.file = file
  if pipeline.holds_models(sandbox.load_file(file)) then
    pipeline.file = nil
    for _, source in ipairs(load_models(file)) do
      scope._ = subjects.model(source)
      scope[source.name] = scope[source.name] or scope._
      say(describe(scope._))
    end
  end
end

--- One line on what the pipeline has.
---@return string?
function repl.summary()
  local catalog = pipeline.catalog()
  local line = "%d models and %d outputs; try `models`, `sprites`, `scenes` or `outputs`"
  return pipeline.file and line:format(#catalog.list("model"), #catalog.list("output"))
end

---@param code string
---@return function? chunk nil if more lines are needed
local function compile(code)
  local chunk, as_expression = load("return " .. code, "=input", "t", scope)
  local problem
  if not chunk then
    -- A local would be gone by the next prompt.
    local lasting = code:gsub("^%s*local%s+(function%s)", "%1"):gsub("^%s*local%s+([%w_%s,]+=)", "%1")
    chunk, problem = load(lasting, "=input", "t", scope)
  end
  if not chunk and not (problem .. "\n" .. as_expression .. "\n"):find("near <eof>\n") then
    error(problem, 0)
  end
  return chunk
end

--- Runs what was typed, as an expression if it is one. With `live`, it draws what it evaluates or changes.
---@param input { code: string, screen: gmm.Screen, live: boolean }
---@return boolean complete false if more lines are needed
function repl.evaluate(input)
  local chunk, changes = compile(input.code), pipeline.changes
  screen, subjects.assigned = input.screen, nil
  if not chunk then
    return false
  end
  local values = table.pack(chunk())
  local subject = type(values[1]) ~= "function" and values[1]
  if values.n > 0 then
    scope._ = values[1]
    for i = 1, values.n do
      values[i] = describe(values[i])
    end
    say(table.concat(values, ", "))
  elseif subjects.assigned or pipeline.changes > changes then
    -- A material is best judged on what was being looked at, and so is anything that a shown function uses.
    local own = subjects.behind[subjects.assigned]
    local follows = not own or own.title:find("^material") or type(last_shown) == "function"
    subject = follows and last_shown or subjects.assigned
  end
  if input.live and subject then
    draw(subject)
  end
  return true
end

--- What the code has asked for since the last call.
---@return gmm.ReplRequest[]
function repl.take_requests()
  local taken = requests
  requests = {}
  return taken
end

---@param typed string
---@return { insert: string?, list: string? }
function repl.complete(typed)
  return complete(scope, typed)
end

return repl
