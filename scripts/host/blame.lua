--- Finds the stored edits that make a build fail, by building without some of them. Such an error names a line of Lua
--- that may be quite right.

local edits = require("engine.edits")
local host = require("native.host")
local json = require("native.json")
local path = require("engine.path")
local sessions = require("host.session")

--- An entry of the edits file.
---@class gmm.Suspect
---@field path string[]
---@field value any

--- The sections that the studio writes, and how many keys below each its entries lie.
local DEPTHS = { tweaks = 1, rigs = 3, generated = 2 }
local MOST_TRIALS = 48

---@param holder any
---@param keys string[]
---@param depth integer
---@param found gmm.Suspect[]
local function list_entries(holder, keys, depth, found)
  if depth == 0 or type(holder) ~= "table" or holder[1] ~= nil then
    found[#found + 1] = { path = keys, value = holder }
    return
  end
  for key, inner in pairs(holder) do
    local deeper = { table.unpack(keys) }
    deeper[#deeper + 1] = key
    list_entries(inner, deeper, depth - 1, found)
  end
end

--- Those that the message names come first.
---@param content gmm.Edits
---@param message string
---@return gmm.Suspect[]
local function suspects_in(content, message)
  local all, suspects = {}, {}
  for section, depth in pairs(DEPTHS) do
    list_entries(type(content[section]) == "table" and content[section] or {}, { section }, depth, all)
  end
  for _, entry in ipairs(all) do
    local named = entry.path[2] and message:find(entry.path[2], 1, true)
    -- Without a decision on generated art, what follows from it waits, and so passes whatever is wrong with it.
    if named or entry.path[2] and entry.path[1] ~= "generated" then
      table.insert(suspects, named and 1 or #suspects + 1, entry)
    end
  end
  return suspects
end

---@param holder table
---@param keys string[]
---@param depth integer
local function remove(holder, keys, depth)
  local inner = holder[keys[depth]]
  if depth < #keys then
    remove(inner, keys, depth + 1)
  end
  holder[keys[depth]] = depth < #keys and next(inner) and inner or nil
end

---@generic T
---@param a T[]
---@param b T[]
---@return T[]
local function both(a, b)
  return table.move(b, 1, #b, #a + 1, table.move(a, 1, #a, 1, {}))
end

--- As few of the suspects as must go, beside those that are gone. It passes without all of them.
---@param suspects gmm.Suspect[]
---@param gone gmm.Suspect[]
---@param passes fun(without: gmm.Suspect[]): boolean
---@return gmm.Suspect[]
local function narrow(suspects, gone, passes)
  if #suspects == 1 then
    return suspects
  end
  local half = #suspects // 2
  local first, second = table.move(suspects, 1, half, 1, {}), table.move(suspects, half + 1, #suspects, 1, {})
  for _, part in ipairs({ first, second }) do
    if passes(both(gone, part)) then
      return narrow(part, gone, passes)
    end
  end
  second = narrow(second, both(gone, first), passes)
  return both(narrow(first, both(gone, second), passes), second)
end

--- Takes an error of a build, and gives the one to show. With a store, the build's session must still be open, or the
--- store would watch what a trial read.
---@param args table<string, any>
---@param plan gmm.Plan
---@param store gmm.Store?
---@param message string
---@param writing boolean the error came as the files were made, so it may be the disk's
---@return string message
---@return gmm.Suspect[]? culprits
return function(args, plan, store, message, writing)
  local file = plan.edits --[[@as string]]
  local readable, text = pcall(host.read, file)
  local sound, content = pcall(edits.parse, readable and text or nil, file)
  local suspects, trials = sound and suspects_in(content, message) or {}, 0

  local function build(without)
    local trying = edits.parse(text, file)
    for _, entry in ipairs(without) do
      remove(trying, entry.path, 1)
    end
    local session <close> = sessions.open(args, plan, sessions.cache_folder(args, plan), { store = store })
    local request = { command = "build", args = args, edits = file, trying = json.encode(trying) }
    for _, output in ipairs(session:call("jobs", "run", request).files) do
      session:wait(output.step)
    end
  end
  local function passes(without)
    trials = trials + 1
    return trials <= MOST_TRIALS and not (store and store:changed()) and pcall(build, without)
  end

  if not suspects[1] or store and store:changed() or writing and passes({}) or not passes(suspects) then
    return message
  end
  local culprits, names = narrow(suspects, {}, passes), {}
  for i, entry in ipairs(culprits) do
    names[i] = table.concat(entry.path, "/")
  end
  local name = path.inside(plan.root, file) or file
  if message:sub(1, #name + 1) ~= name .. ":" then
    local format = "%s: the build passes without the %s %s, and with %s it fails at\n%s"
    local many = culprits[2]
    message =
      format:format(name, many and "edits" or "edit", table.concat(names, ", "), many and "them" or "it", message)
  end
  return message, culprits
end
