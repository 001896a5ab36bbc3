-- The fuzzer's side in gmm's sandbox. A target in calls/ or files/ uses gmm rightly and so leaves seeds; each case
-- changes one seed, runs it, and forces the steps that it made. An error is fine unless it is Lua's own.

local Mutator = require("fuzz.mutate")
local gmm = require("gmm")
local media = library("native.media")
local native_files = library("native.files")
local outputs = library("engine.outputs")
local step = library("native.step")

local locate = step.locate

local fuzz = { disk = {}, folders = {} }

local RAW = { "attempt to ", "has no integer rep", "'for' ", "index is N", "index is n" }
local KINDS = { normal = "world_normal", height = "height", material = "id" }
local SEEDS_EACH = 4

local names, seeds, spare, recording = {}, {}, {}, true

local function add_seed(name, case)
  if not seeds[name] then
    names[#names + 1], seeds[name] = name, {}
  end
  table.insert(seeds[name], case)
end

local function force(value, depth)
  if step.is_handle(value) then
    step.hash(value)
  elseif type(value) == "function" and depth == 0 then
    force(value(spare[1]), 1)
  elseif type(value) ~= "table" or depth > 2 or library("engine.waiting").is(value) then
    return
  elseif gmm.sprites.is_set(value) then
    force({ value.names[1] and value:get(value.names[1]), value.names[2] and value:get(value.names[#value.names]) }, 1)
  elseif type(rawget(value, "files") or getmetatable(value) and value.files) == "function" then
    outputs.expand_one("bundle", value)
  elseif not getmetatable(value) then
    force(value[1], depth + 1)
    force(value[#value], depth + 1)
  end
end

local function show(value, depth)
  if type(value) == "string" then
    return (("%q"):format(value:sub(1, 60)):gsub("[\n\128-\255]", "?"))
  elseif type(value) ~= "table" or depth > 5 or getmetatable(value) then
    return type(value) == "table" and "<table>" or tostring(value)
  end
  local parts = {}
  for key, inner in next, value do
    parts[#parts + 1] = #parts < 30 and (math.type(key) and "" or tostring(key) .. "=") .. show(inner, depth + 1) or nil
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

-- The other fields of the annotated classes that a table could be.
local function more_keys(holder)
  local found, given = {}, library("engine.check").keys(holder)
  for _, class in pairs(given[1] and library("jobs.help.annotations").classes or {}) do
    local fields, fits = {}, true
    for _, field in ipairs(class.fields) do
      fields[field.name:gsub("%?$", "")] = true
    end
    for _, key in ipairs(given) do
      fits = fits and fields[key]
    end
    for field in pairs(fits and fields or {}) do
      found[#found + 1] = field
    end
  end
  return found
end

-- Nearly the same sprite, or nearly the same bytes.
local function changed_handle(mutator, handle)
  if not (step.is_handle(handle) and pcall(step.hash, handle)) then
    return nil
  elseif not step.is_image(handle) then
    return step.constant(mutator:bytes(step.bytes(handle)))
  end
  local how, width, height, layers = mutator:int(4), handle.width, handle.height, {}
  if how == 1 then
    return handle:crop(0, 0, mutator:int(width + 2), mutator:int(height + 2))
  elseif how == 2 then
    return handle:with_pivot(mutator:pick({ -1e4, 1e4, 0.5 }), mutator:pick({ -1e4, 1e4, 0.5 }))
  end
  for i, name in ipairs(handle.layers) do
    local pixels = handle:pixels(name)
    pixels = how == 3 and (mutator:bytes(pixels) .. pixels) or string.char(mutator:pick({ 0, 255 })):rep(#pixels)
    local image = gmm.image.from_bytes(width, height, pixels:sub(1, 4 * width * height))
    layers[i] = { image = image, name = name, kind = KINDS[name] or "color" }
  end
  return media.with_pivot(media.stack(layers, handle.z0, handle.z1), handle.pivot_x or 0, handle.pivot_y or 0)
end

local function add_call(name, fn, arguments)
  add_seed(name, function(mutator)
    local changed = { table.unpack(arguments, 1, arguments.n) }
    mutator.spare, mutator.more_keys = spare, more_keys
    function mutator.change_handle(handle)
      local made, result = pcall(changed_handle, mutator, handle)
      return made and result
    end
    for _ = 1, mutator:int(4) == 1 and 2 or 1 do
      local at = mutator:int(mutator:int(12) == 1 and arguments.n + 1 or arguments.n)
      changed[at] = mutator:value(changed[at], false, mutator:int(6) == 1 and 1 or 0)
    end
    return changed, function()
      force(fn(table.unpack(changed, 1, arguments.n + 1)), 0)
    end
  end)
end

-- Calls fn, and keeps the call as a seed.
function fuzz.call(name, fn, ...)
  add_call(name, fn, table.pack(...))
  return fn(...)
end

-- Offers values as wrong arguments to every call.
function fuzz.offer(...)
  table.move({ ... }, 1, select("#", ...), #spare + 1, spare)
end

local function recorded(name, fn)
  add_call(name, fn, { n = 2 }) -- so that none is left out
  return function(...)
    if recording and #seeds[name] <= SEEDS_EACH then
      add_call(name, fn, table.pack(...))
      for _, argument in ipairs({ ... }) do
        spare[#spare + 1] = step.is_handle(argument) and argument or nil
      end
    end
    return fn(...)
  end
end

-- Keeps the calls of a table's functions as seeds.
function fuzz.watch(name, holder)
  for key, field in pairs(holder) do
    if type(field) == "function" and key ~= "set_index" and key ~= "within" then
      holder[key] = recorded(name .. "." .. key, field)
    end
  end
end

function fuzz.natives(list)
  for name in list:gmatch("%S+") do
    fuzz.watch("native." .. name, library("native." .. name))
  end
end

-- Files in fuzz.disk stand in for the project's, so that one process reads thousands.
local real_kind, real_glob = native_files.kind, native_files.glob
local function stand_in(real, wrap)
  return function(file)
    local content = fuzz.disk[native_files.name(file)]
    if content then
      return wrap(content, file)
    end
    return real(file)
  end
end
native_files.open = stand_in(native_files.open, step.constant)
native_files.read = stand_in(native_files.read, tostring)

function native_files.glob(folder, pattern)
  local start = native_files.name(folder) .. "/"
  -- A changed path can be "/", and the machine's own files are no part of a test.
  local outside = start:find("^/") and start ~= native_files.name(".") .. "/"
  local found = outside and {} or real_glob(folder, pattern)
  for name in pairs(fuzz.disk) do
    found[#found + 1] = name:sub(1, #start) == start and name:sub(#start + 1) or nil
  end
  return found
end

function native_files.kind(file)
  local name = native_files.name(file)
  return fuzz.disk[name] and "file" or fuzz.folders[name] and "folder" or real_kind(file)
end

-- Puts an output's files on that disk.
function fuzz.write(name, content)
  for _, file in ipairs(outputs.expand_one(name, content)) do
    fuzz.disk[file.path], fuzz.folders[file.path:match("^[^/]*")] = step.bytes(file.step), true
  end
end

local function changed_file(mutator, content)
  if not utf8.len(content) or content:find("\0") then
    return mutator:bytes(content)
  end
  local is_json, value = pcall(gmm.json.decode, content)
  local encodes, text = pcall(gmm.json.encode, is_json and mutator:value(value, true))
  return is_json and encodes and mutator:int(5) > 1 and text or mutator:text(content)
end

-- read(file, content) must take the file as it is; each case changes the file.
function fuzz.file(file, content, read)
  content = content or fuzz.disk[file]
  fuzz.disk[file] = content
  force(read(file, content), 1)
  add_seed("file " .. file, function(mutator)
    local changed = changed_file(mutator, content)
    return changed,
      function()
        local _ <close> = setmetatable({}, {
          __close = function()
            fuzz.disk[file] = content
          end,
        })
        fuzz.disk[file] = changed
        force(read(file, changed), 1)
      end
  end)
end

local function is_raw(name, message)
  local raw = not name:find("^native%.") and message:find("gmm/[%w_/]+%.lua:%d")
  for _, words in ipairs(name:find("^native%.") and {} or RAW) do
    raw = raw or message:find(words, 1, true)
  end
  return raw
end

-- Says each case's number before it runs, so that the driver knows which one crashed.
function fuzz.run(target, seed, first, last)
  fuzz.offer(gmm.image.new(3, 2, "#804020"), step.constant("bytes"), gmm.sprites.new(), gmm.image.new(1, 1))
  outputs.warn = function() end
  require("fuzz." .. target)(fuzz, gmm)
  recording = false
  local accepted = 0
  for case = first, last do
    local mutator, name = Mutator.new(seed, case), names[case % #names + 1]
    local input, run = mutator:pick(seeds[name])(mutator)
    print(("case %d %s %s"):format(case, name, show(input, 0):sub(1, 900)))
    if first == last and type(input) == "string" then
      gmm.output("input", input)
    end
    -- A file's fault must be told as the file's, never as a wrong argument.
    local ok, message = xpcall(run, name:find("^file ") and tostring or locate)
    accepted = accepted + (ok and 1 or 0)
    if
      not ok and (is_raw(name, message) or message:find("without making anything") or message:find("enough memory"))
    then
      print("fault " .. message:match("[^\n]*"))
    end
  end
  library("engine.edits").use({}, "") -- or the last case's would be looked at again as the run ends
  print("accepted " .. accepted)
  gmm.output("finished", "")
end

return fuzz
