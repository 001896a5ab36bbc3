--- What a run produces: its declared outputs and its warnings.

local bytes = require("engine.bytes")
local check = require("engine.check")
local json = require("native.json")
local media = require("native.media")
local native_image = require("native.image")
local path = require("engine.path")
local questions = require("engine.questions")
local random = require("engine.random")
local sprites = require("engine.set")
local step = require("native.step")
local text = require("native.text")
local waiting = require("engine.waiting")

--- Something that writes several files, such as an atlas. It is asked for them only when they are wanted.
---@class gmm.Bundle
---@field files fun(self: any, base: string): table<string, gmm.Content> by path; every path starts with base
---@field loose? boolean its members stand alone, so --only may pick among them. Any other bundle is written whole
---@field pins? fun(self: any): table<string, gmm.Image> what `gmm verify` pins besides the files, by name

--- An image (for a .png), bytes or a string, a table (for a .json), a bundle, or a function that returns one of these.
---@alias gmm.Content gmm.Image|gmm.Bytes|string|table|gmm.Bundle|function

---@class gmm.OutputFile
---@field path string
---@field origin string
---@field source gmm.Image|gmm.Bytes before encoding
---@field step gmm.Bytes the file's bytes
---@field made? boolean gmm composed its bytes, so it is no copy of a source
---@field page? boolean it is a picture of an atlas or a like bundle
---@field bundle? string the name of the nearest bundle round it that is written whole

---@alias gmm.Declaration { path: string, content: gmm.Content, origin: string }

local declared = {} ---@type gmm.Declaration[]

---@class gmm.outputs
local outputs = {
  declared = declared,
  deferred = {}, ---@type function[] what `once` has put off
  budgets = {}, ---@type gmm.Budget[]
  warnings = {}, ---@type string[]
  shown = {}, ---@type table<string, boolean> warnings that an earlier run of this command printed
  waiting = {}, ---@type string[] the outputs that wait
  waiting_for = {}, ---@type table<string, boolean> the artefacts that they wait for
  --- Called once the files are made, to warn of what only their steps could find.
  afterwards = {}, ---@type function[]
  --- How an image becomes a file, by the file's ending.
  encoders = {}, ---@type table<string, fun(image: gmm.Image): gmm.Bytes>
  --- Whether the build was given --optimize.
  optimize = false,
  --- And how a set does.
  films = {}, ---@type table<string, fun(set: gmm.Set): gmm.Content>
  --- False where another run gives the warnings, so that checks which only warn may be left out.
  advises = true,
  --- True once the pipeline's script has ended. What runs after that depends on which outputs are wanted.
  all_declared = false,
}

local chosen = setmetatable({}, { __mode = "k" }) ---@type table<gmm.Image, boolean>

--- A setting of `optimize`, or without one, the build's.
---@param own? boolean
---@return boolean
function outputs.optimizes(own)
  return own or own == nil and outputs.optimize
end

--- Says whether an image's files are optimized, whatever the build was given.
---@param image gmm.Image
---@param optimize boolean
function outputs.set_optimize(image, optimize)
  chosen[image] = optimize
end

function outputs.encoders.png(image)
  return native_image.png(image, outputs.optimizes(chosen[image]))
end

function outputs.encoders.webp(image)
  return media.webp(image, nil, outputs.optimizes(chosen[image]))
end

--- Shows a warning now, and again whenever a build finds nothing changed.
---@param message string
function outputs.warn(message)
  local origin = step.origin()
  message = (origin == "" and "" or origin .. ": ") .. "warning: " .. tostring(message)
  table.insert(outputs.warnings, message)
  if not outputs.shown[message] then
    print(message)
  end
end

---@param name any
local function check_path(name)
  if not path.is_plain(name) then
    check.fail('"%s" cannot be an output: use a relative path with no "..", "\\" or leading dots', tostring(name))
  elseif path.portable(name) ~= name then
    check.fail('"%s" cannot be an output: Windows forbids that name; "%s" would do', name, path.portable(name))
  end
  for part in name:gmatch("[^/]+") do
    if #part > 255 or #name > 1024 then
      check.fail(
        '"%s" cannot be an output: the limit on a file\'s name is 255 bytes, and on its path 1024',
        name:sub(1, 300)
      )
    end
  end
end

--- Declares a file, or a bundle of files, under the output folder.
---@param name string
---@param content gmm.Content
function outputs.declare(name, content)
  if type(name) ~= "string" then
    check.fail("gmm.output takes a path and then its content; the path is %s", check.kind(name))
  end
  check_path(name)
  table.insert(declared, { path = name, content = content, origin = step.origin() })
end

--- Puts off work that several outputs share until one of them wants it. Its random numbers do not depend on which.
---@generic T
---@param make fun(): T
---@return fun(): T
function outputs.once(make)
  local generator, done, result = random.new(random.next()), false, nil
  check.type(make, "the work", "function")
  local function work()
    if not done then
      result, done = random.using(generator, make), true
    end
    return result
  end
  table.insert(outputs.deferred, work)
  return work
end

local SPELLINGS = { jpeg = "jpg", jfif = "jpg" }

--- The file that a program wrote a picture as, if that is of this format. Encoding it again would undo an optimiser.
---@param image gmm.Image
---@param ending string
---@return gmm.Bytes?
local function as_written(image, ending)
  local file = bytes.of(image)
  local own = file and path.ending(assert(bytes.place(file)).path)
  return (SPELLINGS[own] or own) == (SPELLINGS[ending] or ending) and file or nil
end

---@param name string
---@param content any
---@return gmm.Image|gmm.Bytes source
---@return gmm.Bytes file
function outputs.encode(name, content)
  local ending = path.ending(name)
  if check.kind(content) == "table" and ending == "json" then
    content = json.encode(content, 2)
    if not utf8.len(content) then
      check.fail('"%s" holds a string that is not UTF-8, which JSON cannot', name)
    end
  end
  if type(content) == "string" then
    content = step.constant(content, name)
  elseif not step.is_handle(content) then
    check.fail('"%s" cannot hold %s; give it an image, bytes, a string, a set or an atlas', name, check.kind(content))
  end
  local file = bytes.is(content) and content or as_written(content, ending)
  if file then
    return content, file
  end
  local encoder = outputs.encoders[ending]
  if not encoder then
    check.fail('"%s" is an image, so it must end in .%s', name, table.concat(check.keys(outputs.encoders), " or ."))
  end
  return content, encoder(content)
end

local ONE_FILE = { png = true, webp = true, ktx = true, ktx2 = true, dds = true, json = true, gif = true, mp4 = true }

--- A bundle's files. Sprites under a film's ending are that film; other endings would be doubled.
---@param bundle gmm.Bundle
---@param name string
---@return table<string, gmm.Content>
local function files_of(bundle, name)
  local ending, kind = path.ending(name), check.kind(bundle)
  if outputs.films[ending] and sprites.is_set(sprites.cast(bundle)) then
    return { [name] = outputs.films[ending](sprites.cast(bundle)) }
  elseif ONE_FILE[ending] and kind ~= "table" then
    local advice = sprites.is_set(bundle) and ", or pack it or make a contact sheet" or ""
    check.fail('%s is several files, so leave the ending off "%s"%s', kind, name, advice)
  end
  return bundle:files(name)
end

---@param only string[]?
---@param test fun(glob: string, name: string): boolean
---@param name string
---@return boolean
local function wanted(only, test, name)
  for _, glob in ipairs(only or {}) do
    if test(glob, name) then
      return true
    end
  end
  return not only
end

--- An output, or a member of a bundle. It is opened at most once, and only when something in it may be wanted.
---@class gmm.OutputNode
---@field name string
---@field content any no longer a function, once it is open
---@field members? gmm.OutputNode[] of a bundle
---@field opened? boolean

---@param node gmm.OutputNode
---@return gmm.OutputNode
local function open(node)
  local name, content = node.name, node.content
  if node.opened or waiting.among(content) then
    return node
  elseif type(content) == "function" then
    node.content = waiting.attempt(random.using, random.new(name), content)
    return open(node)
  elseif type(content) == "table" and type(content.files) == "function" then
    local members = waiting.attempt(waiting.lift(files_of), content, name)
    node.content, node.members = waiting.is(members) and members or content, not waiting.is(members) and {} or nil
    -- Images first, so that they are encoded while Lua writes the manifests.
    for _, images in ipairs(node.members and { true, false } or {}) do
      for member, inner in pairs(members) do
        node.members[#node.members + 1] = step.is_handle(inner) == images and { name = member, content = inner } or nil
      end
    end
  end
  node.opened = true
  return node
end

--- Visits the files that this content would be as an output, and starts nothing.
---@param name string
---@param content gmm.Content
---@param visit fun(path: string, file: gmm.Bytes)
function outputs.each_file(name, content, visit)
  local node = open({ name = name, content = content })
  for _, member in ipairs(node.members or {}) do
    outputs.each_file(member.name, member.content, visit)
  end
  if not node.members then
    visit(name, (select(2, outputs.encode(name, waiting.need(node.content)))))
  end
end

--- Whether --only names a file in it, or may once it has stopped waiting.
---@param node gmm.OutputNode
---@param only string[]
---@return boolean
local function is_picked(node, only)
  if not wanted(only, text.may_match, node.name) then
    return false
  end
  for _, member in ipairs(open(node).members or {}) do
    if is_picked(member, only) then
      return true
    end
  end
  return not node.members and (wanted(only, text.matches, node.name) or waiting.among(node.content) ~= nil)
end

---@param declarations gmm.Declaration[]
---@param globs? string[]
---@param pinning? boolean
---@return gmm.OutputFile[] files
---@return table<string, gmm.Pinnable> pins
local function expand_all(declarations, globs, pinning)
  local files, pins, taken = {}, {}, {}

  ---@param node gmm.OutputNode
  ---@param origin string
  ---@param only string[]?
  ---@param pinned any the bundle round it that has pins of its own
  ---@param bound string? the nearest bundle round it that is written whole
  local function expand(node, origin, only, pinned, bound)
    if only and not is_picked(node, only) then
      return
    end
    local name, content = node.name, open(node).content
    if node.members then
      local first, waited, whole = #files + 1, #outputs.waiting, not content.loose
      if not only and sprites.is_set(content) then
        content:prepare()
      end
      for _, member in ipairs(node.members) do
        expand(member, origin, not whole and only or nil, pinned or content.pins and content, whole and name or bound)
      end
      for i = whole and #outputs.waiting > waited and #files or 0, first, -1 do
        files[i] = nil
      end
      for sprite, image in pairs(pinning and content.pins and content:pins() or {}) do
        pins[name .. ":" .. sprite] = { source = image }
      end
    elseif waiting.among(content) then
      table.insert(outputs.waiting, name)
      for cause in pairs(waiting.causes(waiting.among(content))) do
        outputs.waiting_for[cause] = true
      end
    else
      check_path(name)
      local earlier = taken[name:lower()] -- many file systems ignore case
      if earlier then
        check.fail('the output "%s" is already declared, as "%s" at %s', name, earlier.path, earlier.origin)
      end
      local source, file = outputs.encode(name, content)
      step.start(file)
      local page = bound and outputs.encoders[path.ending(name)] and true or nil
      files[#files + 1] = { path = name, origin = origin, source = source, step = file, page = page, bundle = bound }
      files[#files].made = bound ~= nil or bytes.of(source) ~= file
      taken[name:lower()] = files[#files]
      pins[name] = { source = source, content = content, bundle = pinned or nil }
    end
  end

  for _, output in ipairs(declarations) do
    local node = { name = output.path, content = output.content }
    if step.next_output() then -- a shard goes on to the outputs that it can work on
      local ok, problem = xpcall(step.within, step.locate, output.origin, expand, node, output.origin, globs)
      if not ok and not step.has_left_work() then
        error(problem, 0)
      end
    else
      step.within(output.origin, expand, node, output.origin, globs)
    end
  end
  local folders = {}
  for _, file in ipairs(files) do
    for slash in file.path:gmatch("()/") do
      local folder = file.path:sub(1, slash - 1)
      local key = folder:lower()
      folders[key] = folders[key] or folder
      if taken[key] then
        step.within(file.origin, check.fail, '"%s" needs a folder where "%s" is a file', file.path, taken[key].path)
      elseif folders[key] ~= folder then
        step.within(
          file.origin,
          check.fail,
          'the folders "%s" and "%s" would be one on many disks',
          folders[key],
          folder
        )
      end
    end
  end
  return files, pins
end

--- Drops all declarations, for a pipeline that is about to run again.
function outputs.forget()
  declared = {}
  outputs.declared, outputs.deferred, outputs.afterwards, outputs.budgets = declared, {}, {}, {}
  outputs.all_declared = false
end

--- Turns the declarations into files, in order, and starts their steps.
---@param only? string[] globs; an output that matches none is left out, and costs nothing
---@param pinning? boolean whether to ask bundles for their pins
---@return gmm.OutputFile[] files
---@return table<string, gmm.Pinnable> pins
function outputs.expand(only, pinning)
  outputs.all_declared = true
  return expand_all(declared, only, pinning)
end

--- The files of an output that was not declared, with their steps done.
---@param name string
---@param content gmm.Content
---@return gmm.OutputFile[]
function outputs.expand_one(name, content)
  check_path(name)
  local files = expand_all({ { path = name, content = waiting.need(content), origin = "" } })
  for _, file in ipairs(files) do
    step.hash(file.step)
  end
  return files
end

return questions.main_only(outputs)
