--- What a run made that people can look at and tweak, by kind and name. The studio and the REPL read it. Adding to it
--- makes nothing: an item's value may be a function, which is called when someone looks.

local check = require("engine.check")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local params = require("engine.params")
local path = require("engine.path")
local questions = require("engine.questions")
local random = require("engine.random")
local sprites = require("engine.set")
local step = require("native.step")
local waiting = require("engine.waiting")

--- Internal: how a parameter is offered. Without a range, a slider takes one from the script's value.
---@class gmm.Control
---@field name string the parameter's, which is its key in the edits file
---@field label string
---@field default gmm.Setting the script's value
---@field help? string
---@field min? number
---@field max? number
---@field whole? boolean
---@field file? boolean its value is the path of a picture, or ""
---@field color? boolean its value is a colour, or "auto"
---@field part? string the heading that it goes under, if not the item's name
---@field choices? string[]
---@field automatic? gmm.Setting the value that leaves the choice to gmm
---@field former? string the parameter whose tweak it takes while it has none of its own
---@field was? gmm.Setting an earlier default, from which a tweak may have been made

--- Internal.
---@class gmm.CatalogItem
---@field kind string "output", "model", "look", "scene", "render", "shader", "effect", "key", or a module's own
---@field name string the same in every run
---@field former? string an earlier name, whose stored tweaks still apply
---@field unlisted? boolean it takes its name's tweaks, but declares no parameter
---@field value? any an image, a set, an atlas, a scene, or a function that returns one
---@field origin? string
---@field controls? gmm.Control[]
---@field source? gmm.Image|gmm.Set what went in, for an effect or the keyer
---@field parts? gmm.CatalogItem[] what working out its value added to the catalog
---@field model? gmm.Model
---@field bake? fun(): gmm.Set a model's sprites, with its parameters as they are now

--- Internal.
---@class gmm.catalog
local catalog = {}

--- For a picture that is slow to make, what makes a quick one to show meanwhile.
---@type table<gmm.Image, (fun(): gmm.Image)?>
catalog.drafts = setmetatable({}, { __mode = "k" })

local items = {} ---@type gmm.CatalogItem[]
local added = {} ---@type gmm.CatalogItem[] with those that another stands for
local variants = {} ---@type table<string, { count: integer, [any]: integer }> by kind and name
local serials = setmetatable({ last = 0 }, { __mode = "k" }) ---@type table<any, integer>
local by_kind = {} ---@type table<string, table<string, gmm.CatalogItem>>
local parts ---@type gmm.CatalogItem[]?
local outputs_listed = 0
local encodings = setmetatable({}, { __mode = "k" }) ---@type table<function, true>

--- What to name an item after. An image goes by its file or sprite, and a set or a list by its first.
---@param subject any
---@return string
function catalog.name_of(subject)
  local first = sprites.is_set(subject) and subject.names[1] or type(subject) == "table" and subject[1] or subject
  local name = step.is_handle(first) and step.label(first) or type(first) == "string" and first or ""
  name = path.without_ending(name):gsub(utf8.len(name) and "%c" or "[%c\x80-\xff]", "_")
  return name == "" and "image" or name
end

--- What a script wrote, as far as a control could show it.
---@param value any
---@param depth integer
---@return string
local function wording(value, depth)
  if type(value) ~= "table" or getmetatable(value) or depth == 0 then
    return (type(value) == "string" or type(value) == "number" or type(value) == "boolean") and tostring(value) or "?"
  end
  local words = {}
  for key, inner in pairs(value) do
    words[#words + 1] = ("%s=%s"):format(key, wording(inner, depth - 1))
  end
  return "{" .. table.concat(words, ",") .. "}"
end

--- A tweak holds one script's value, so calls that give other values than the first of their name become NAME~2 and so
--- on, but for those of one line. Work that was put off starts no new name, since --only may pass over it.
---@param item gmm.CatalogItem before it has controls
---@param given any the script's values
---@param nameless? table a subject that has no name of its own, and is told apart from others too
function catalog.tell_apart(item, given, nameless)
  if nameless and not serials[nameless] then
    serials[nameless], serials.last = serials.last + 1, serials.last + 1
  end
  local key, serial = item.kind .. " " .. item.name, nameless and serials[nameless] or 0
  local words, line = serial .. " " .. wording(given, 4), serial .. " at " .. step.origin()
  local known = variants[key] or { count = 0 }
  local number = known[words] or known[line]
  if not outputs.all_declared then
    number = number or known.count + 1
    variants[key], known.count, known[words], known[line] = known, math.max(known.count, number), number, number
  end
  if number and number > 1 then
    item.name, item.former = ("%s~%d"):format(item.name, number), item.former or item.name
  end
end

--- Lists an item. Of several with one kind and name, the first stands for all.
---@param item gmm.CatalogItem
---@return gmm.CatalogItem item
function catalog.add(item)
  local named = by_kind[item.kind] or {}
  item.origin, by_kind[item.kind] = item.origin or step.origin(), named
  if not named[item.name] then
    named[item.name], items[#items + 1] = item, item
  end
  added[#added + 1] = item
  if parts then
    parts[#parts + 1] = item
  end
  return item
end

--- Declares the parameter ITEM.LABEL as one of the item's controls, and returns its value.
---@generic T: gmm.Setting
---@param item gmm.CatalogItem
---@param label string
---@param default T
---@param limits? table the other fields of a gmm.Control
---@return T
function catalog.control(item, label, default, limits)
  local control = overlay({ name = item.name .. "." .. label, label = label, default = default }, limits)
  control.former = item.former and item.former ~= item.name and item.former .. "." .. label or nil
  local own, inherited = params.peek(control.name, control), nil
  if control.former then
    inherited = params.peek(control.former, control, true)
    local hidden = item.unlisted or own ~= nil and not params.is_defined(control.name)
    params.note_use(control.former, inherited ~= nil and not hidden)
  end
  if item.unlisted then
    return overlay({ default }, { inherited }, { own })[1]
  end
  params.follow(control.name, control.former and { name = control.former, value = inherited }, control.was)
  item.controls = item.controls or {}
  table.insert(item.controls, control)
  return (params.declare(control.name, default))
end

--- Marks the last, slow part of an output, which only encodes a file. It has nothing to show, so only a build calls it.
---@param encode fun(): string
---@return fun(): string encode
function catalog.encoding(encode)
  encodings[encode] = true
  return encode
end

---@param item gmm.CatalogItem
---@return any
function catalog.value(item)
  while type(item.value) == "function" and not encodings[item.value] do
    local outer = parts
    local _ <close> = setmetatable({}, {
      __close = function()
        parts = outer
      end,
    })
    parts, outputs.all_declared = {}, true
    -- Seeded as a build seeds an output.
    item.value = step.within(item.origin, waiting.attempt, random.using, random.new(item.name), item.value)
    item.parts = parts
  end
  return item.value
end

local function list_outputs()
  while outputs.declared[outputs_listed + 1] do
    outputs_listed = outputs_listed + 1
    local output = outputs.declared[outputs_listed]
    catalog.add({ kind = "output", name = output.path, value = output.content, origin = output.origin })
  end
end

--- Does the work that the pipeline put off, which may add items, until enough() or there is no more.
---@param enough? fun(): any
---@return string[] problems the errors met on the way
function catalog.discover(enough)
  local problems, seen = {}, {}
  outputs.all_declared = true
  local function try(...)
    if not (enough and enough()) then
      local ok, problem = xpcall(..., step.locate, select(2, ...))
      if not ok and not seen[problem] then
        problems[#problems + 1], seen[problem] = problem, true
      end
    end
  end
  for _, work in ipairs(outputs.deferred) do
    try(waiting.attempt, work)
  end
  for _, item in ipairs(catalog.list("output")) do
    try(catalog.value, item)
  end
  return problems
end

--- Does the first so many pieces of the pipeline's put-off work.
---@param effort integer
---@return { problems: string[], more: boolean }
function catalog.work(effort)
  local tried = 0
  local problems = catalog.discover(function()
    tried = tried + 1
    return tried > effort
  end)
  return { problems = problems, more = tried > effort }
end

--- The items so far, in the order they were made. Call `discover` first for all of them.
---@param kind? string
---@return gmm.CatalogItem[]
function catalog.list(kind)
  list_outputs()
  local found = {}
  for _, item in ipairs(items) do
    found[#found + 1] = (not kind or item.kind == kind) and item or nil
  end
  return found
end

--- Every item so far that has controls, even one that another stands for.
---@return gmm.CatalogItem[]
function catalog.tweakable()
  local found = {}
  for _, item in ipairs(added) do
    found[#found + 1] = item.controls and item or nil
  end
  return found
end

--- The item, if it has been made so far.
---@param kind string
---@param name string
---@return gmm.CatalogItem?
function catalog.peek(kind, name)
  list_outputs()
  return by_kind[kind] and by_kind[kind][name]
end

--- The item, for which it does as little of the pipeline's put-off work as it can.
---@param kind string
---@param name string
---@return gmm.CatalogItem
function catalog.find(kind, name)
  local problems = catalog.discover(function()
    return catalog.peek(kind, name)
  end)
  if problems[1] and not catalog.peek(kind, name) then
    error(problems[1], 0)
  end
  return (check.member(by_kind[kind] or {}, name, kind))
end

--- Empties the catalog, for a pipeline that is about to run again.
function catalog.forget()
  items, added, variants, by_kind, outputs_listed = {}, {}, {}, {}, 0
end

return questions.main_only(catalog)
