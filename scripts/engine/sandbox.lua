--- Completes the sandbox that the runtime made: project modules, seeded randomness, and word of what is absent.

local check = require("engine.check")
local files = require("engine.files")
local native_files = require("native.files")
local native_worker = require("native.worker")
local parcel = require("native.parcel")
local questions = require("engine.questions")
local random = require("engine.random")
local step = require("native.step")
local text = require("native.text")

local LOADING = {}
local loaded = {}

---@class gmm.sandbox
local sandbox = {}

--- The stock kit is the homestead's models/ folder, so the modules that its files name are its own.
local STOCK = "@stock/"
local stock_globals = setmetatable({
  require = function(name)
    return (_G.require((name:gsub("^models%.", "gmm.stock."))))
  end,
}, { __index = _G })

--- Runs a project file and returns its result.
---@param file string
---@return any
function sandbox.run_file(file)
  native_files.stop_following()
  local name = native_files.name(file)
  local globals = name:sub(1, #STOCK) == STOCK and stock_globals or _G
  local chunk, problem = load((files.read_text(file):gsub("^#![^\n]*", "")), "@" .. name, "t", globals)
  if not chunk then
    error(problem, 0)
  end
  return random.using(random.new(name), chunk)
end

--- Runs a project file once, however it is reached.
---@param file string
---@return any
function sandbox.load_file(file)
  local name = native_files.name(file)
  if loaded[name] == LOADING then
    check.fail("%s requires itself, directly or through other modules", name)
  elseif loaded[name] == nil then
    loaded[name] = LOADING
    local _ <close> = setmetatable({}, {
      __close = function(_, failure)
        if failure then
          loaded[name] = nil
        end
      end,
    })
    local result = sandbox.run_file(file)
    loaded[name] = result == nil or result
  end
  return loaded[name]
end

--- Makes the files whose results pass the test run again when they are next asked for.
---@param test fun(result: any): boolean
function sandbox.forget(test)
  for name, result in pairs(loaded) do
    if test(result) then
      loaded[name] = nil
    end
  end
end

--- The project file that returned this table, if one did.
---@param value table
---@return string?
function sandbox.file_of(value)
  for name, result in pairs(loaded) do
    if rawequal(result, value) then
      return name
    end
  end
end

---@param paths string[]
---@return string[]
local function module_names(paths)
  local names = {}
  for i, file in ipairs(paths) do
    names[i] = file:sub(1, -#".lua" - 1):gsub("/init$", ""):gsub("/", ".")
  end
  return names
end

--- All of the library that a project can require.
local public = {}
for _, name in ipairs(module_names(text.embedded_paths("gmm/**.lua"))) do
  public[name] = true
end

---@param name string
---@return any
local function find_module(name)
  local stem = name:gsub("^gmm%.stock%.", STOCK):gsub("%.", "/")
  for _, file in ipairs({ stem .. ".lua", stem .. "/init.lua", stem .. ".LUA" }) do
    if native_files.kind(file) == "file" then
      return sandbox.load_file(file)
    end
  end
  local listed, own = pcall(native_files.glob, ".", "{*,*/*,*/*/*}.lua")
  local known = module_names(listed and own or {})
  for _, stock in ipairs(module_names(native_files.glob(STOCK, "**.lua"))) do
    table.insert(known, "gmm.stock." .. stock)
  end
  check.unknown("module", name, table.move(check.keys(public), 1, #check.keys(public), #known + 1, known))
end

local require_project = questions.declare("require", find_module, { acts = true })

---@param name string
---@return any
local function require_module(name)
  if public[check.type(name, "a module's name", "string")] then
    return require(name)
  end
  return (require_project(name))
end

local print_line = questions.declare("print", print, { tells = true, fleeting = true })

---@param ... any
local function print_later(...)
  local words = table.pack(...)
  for i = 1, words.n do
    words[i] = tostring(words[i])
  end
  print_line(table.concat(words, "\t"))
end

local ABSENT = {
  io = "read files with gmm.read and write them with gmm.output",
  os = "a build must not depend on the clock or the machine",
  debug = "it could break the sandbox",
  package = "require finds modules from the project's root",
  dofile = "use require",
  loadfile = "use require",
}

rawset(_G, "require", step.keep_line(require_module))
rawset(_G, "print", native_worker.is_worker and print_later or print)
rawset(math, "random", random.next)
rawset(math, "randomseed", random.reseed)
setmetatable(_G, {
  __index = function(_, name)
    if ABSENT[name] then
      check.fail("%s is not available: %s", name, ABSENT[name])
    end
  end,
})

parcel.share("engine.sandbox", { globals = _G, library = _ENV, stock = stock_globals, strings = getmetatable("") })

return sandbox
