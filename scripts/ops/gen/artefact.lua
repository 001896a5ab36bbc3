--- One named piece of generated art: which take or file stands for it, whether that may be used, and what call would
--- move it on.

local OPTIONS = require("ops.gen.options")
local check = require("engine.check")
local edits = require("engine.edits")
local files = require("engine.files")
local inputs = require("ops.gen.inputs")
local json = require("native.json")
local ledger = require("ops.gen.ledger")
local native_files = require("native.files")
local outputs = require("engine.outputs")
local request = require("ops.gen.request")
local settings = require("ops.gen.settings")
local step = require("native.step")
local takes = require("ops.gen.takes")
local text = require("native.text")
local video = require("ops.video")
local waiting = require("engine.waiting")

---@class gmm.gen.artefact
local artefact = {}

local declared = {} ---@type table<string, gmm.Artefact>

---@param id string
---@return gmm.ArtefactEdit
local function edit_of(id)
  local ok, edit = pcall(OPTIONS.EDIT.given, OPTIONS.EDIT, edits.section("generated")[id] or {}, "generated." .. id)
  return ok and edit or check.fail("%s:1: %s", edits.file, edit)
end

---@param id string
---@param kind "image"|"video"|"pick"
---@return gmm.Artefact
---@return gmm.ArtefactEdit
local function declare(id, kind)
  local earlier = declared[takes.check_id(id):lower()] -- many file systems ignore case
  if earlier then
    check.fail('"%s" is already generated, as "%s" at %s', id, earlier.id, earlier.origin)
  end
  declared[id:lower()] = { id = id, kind = kind, origin = step.origin(), state = "blocked", takes = {} }
  settings.used = true
  return declared[id:lower()], edit_of(id)
end

--- Lists it, and returns its value if that may be used.
---@param entry gmm.Artefact
---@param state gmm.ArtefactState
---@param value? any
---@return any
local function conclude(entry, state, value)
  entry.state = state
  table.insert(ledger.artefacts, entry)
  ledger.values[entry.id] = value
  return state ~= "unapproved" and value or waiting.on(entry.id)
end

---@param entry gmm.Artefact
---@param blocker any a waiting value
---@return any
local function block(entry, blocker)
  entry.waits_for = {}
  for id in pairs(waiting.causes(blocker)) do
    local other = declared[id:lower()]
    entry.waits_for[#entry.waits_for + 1] = other and other.state ~= "blocked" and id or nil
  end
  return waiting.among(blocker, conclude(entry, "blocked"))
end

---@param entry gmm.Artefact
---@param edit gmm.ArtefactEdit
---@param content string what an approval is bound to
---@param value any
---@return any
local function review(entry, edit, content, value)
  entry.approval = text.hash(content)
  local unapproved = settings.mode() == "manual" and "unapproved" or "ready"
  return conclude(entry, edit.approved == entry.approval and "approved" or unapproved, value)
end

--- Opens entry.file. One that cannot be read fails its artefact alone.
---@param entry gmm.Artefact
---@param finish? fun(take: gmm.Image): gmm.Image
---@return gmm.Image|gmm.Clip|nil
local function open(entry, finish)
  local ok, value = pcall(function()
    if entry.kind == "video" then
      return video.open(entry.file)
    end
    local input = inputs.image(entry.file)
    step.hash(input.image)
    return finish and finish(input.image) or inputs.identify(input)
  end)
  entry.error = not ok and tostring(value) or nil
  return ok and value or nil
end

---@param entry gmm.Artefact
---@param file string
---@return any
local function replace(entry, file)
  entry.file = native_files.name(check.type(file, "a replacement's file", "string"))
  local value = open(entry)
  return conclude(entry, value and "replaced" or "failed", value)
end

---@param edit gmm.ArtefactEdit
---@param number integer
---@param take gmm.Take
---@return boolean
local function is_rejected(edit, number, take)
  return number <= (edit.redo or 0) and (edit.redo_of or take.asked) == take.asked
end

--- Reads its takes, and asks for those under way to be finished even if they are stale: they are paid for.
---@param entry gmm.Artefact
---@param edit gmm.ArtefactEdit
---@return table<integer, gmm.Take> records
---@return table<integer, boolean> taken the numbers that have any file, with or without a record
local function read_takes(entry, edit)
  local records, taken = {}, {}
  for _, name in ipairs(native_files.glob("generated/" .. entry.id, "*")) do
    local digits, ending = name:match("^([1-9]%d*)%.(%w+)$")
    local number = math.tointeger(tonumber(digits or ""))
    if number then
      taken[number] = true
    end
    if number and ending == "json" then
      local file = takes.file(entry.id, number, "json")
      local take = takes.parse(files.read_text(file), file)
      local unsent = take.state == "sent" and not files.exists(takes.file(entry.id, number, "reply"))
      records[number] = take
      table.insert(entry.takes, {
        number = number,
        state = unsent and "refused" or take.state,
        fresh = false,
        file = take.state == "done" and takes.file(entry.id, number, take.ending) or nil,
        prompt = take.request.prompt,
        model = take.model,
        error = take.error,
      })
      if takes.is_unfinished(take) and not unsent and not is_rejected(edit, number, take) then
        table.insert(ledger.calls, { id = entry.id, take = number, record = take, resumes = true })
      end
    end
  end
  return records, taken
end

--- The take that was chosen, or else the newest that answers what is asked.
---@param entry gmm.Artefact
---@param edit gmm.ArtefactEdit
---@param records table<integer, gmm.Take>
---@param wanted gmm.GenRequest
---@return gmm.TakeSummary?
local function choose(entry, edit, records, wanted)
  local chosen, exact, near
  for _, take in ipairs(entry.takes) do
    local record = records[take.number]
    local same = record.computed == wanted.record.computed
    -- When a computed input differs, a new gmm or driver may be the only cause.
    take.fresh = record.asked == entry.asked and (same or wanted.unpinned or record.program ~= text.program)
    if take.number == edit.take and take.file and (edit.chosen_for or entry.asked) == entry.asked then
      chosen = take
    elseif take.fresh and take.state ~= "refused" and not is_rejected(edit, take.number, record) then
      exact, near = same and take or exact, take
    end
  end
  if near and not (chosen or exact) then
    local message = 'an input of "%s" has changed, perhaps only with gmm or a driver, so take %d stays until a redo'
    outputs.warn(message:format(entry.id, near.number))
  end
  return chosen or exact or near
end

---@param entry gmm.Artefact
---@param edit gmm.ArtefactEdit
---@param wanted gmm.GenRequest
---@param taken table<integer, boolean>
---@return any
local function ask(entry, edit, wanted, taken)
  local last = entry.takes[#entry.takes]
  local retry = last and last.state == "refused"
  local number = math.max((last and last.number or 0) + (retry and 0 or 1), (edit.redo or 0) + 1)
  while taken[number] and not (retry and number == last.number) do
    number = number + 1 -- a picture that has lost its record was still paid for
  end
  entry.error, entry.options = retry and last.error or nil, request.options(wanted)
  entry.quote = text.hash(json.encode({ number, wanted.record }))
  ledger.details[entry.id] = wanted.details
  table.insert(
    ledger.calls,
    { id = entry.id, take = number, record = wanted.record, quote = entry.quote, picks = wanted.picks }
  )
  return conclude(entry, #entry.takes > (retry and 1 or 0) and "stale" or "unpaid")
end

--- An image or a clip, or a waiting value.
---@param spec gmm.StageSpec
---@return any
function artefact.make(spec)
  local entry, edit = declare(spec.id, spec.kind)
  local records, taken = read_takes(entry, edit)
  for _, rule in ipairs(spec.rules or {}) do
    entry.on_screen = entry.on_screen or rule == spec.kind
  end
  local file = edit.file or spec.file
  if file then
    return replace(entry, file)
  end
  entry.own_prompt = edit.prompt or spec.prompt
  local given = spec.inputs and spec.inputs() or {}
  local wanted = request.word(spec, entry.own_prompt, given)
  entry.prompt, entry.provider, entry.model = wanted.record.request.prompt, wanted.record.provider, wanted.record.model
  entry.seconds, entry.wording = wanted.record.request.seconds, wanted.wording
  entry.shutdown = wanted.shutdowns[entry.model]
  local blocker = waiting.among(given)
  if blocker then
    return block(entry, blocker)
  end
  request.attach(wanted, given, records)
  entry.asked, ledger.sources[entry.id] = wanted.record.asked, given.first or (given.references or {})[1]

  local take = choose(entry, edit, records, wanted)
  if not take then
    return ask(entry, edit, wanted, taken)
  end
  entry.take, entry.file, entry.error = take.number, take.file, take.error
  local value = take.file and open(entry, spec.finish)
  if not value then
    return conclude(entry, takes.is_unfinished(records[take.number]) and "running" or "failed")
  end
  return review(entry, edit, inputs.hash(entry.file) .. entry.asked, value)
end

--- One frame of a clip, which costs nothing.
---@param id string
---@param file? string the script's replacement
---@param clip_of fun(): gmm.Clip
---@param automatic fun(clip: gmm.Clip): integer
---@return gmm.Image
function artefact.pick(id, file, clip_of, automatic)
  local entry, edit = declare(id, "pick")
  file, entry.on_screen = edit.file or file, true
  if file then
    return replace(entry, file)
  end
  local clip = clip_of()
  if waiting.is(clip) then
    return block(entry, clip)
  end
  local key = native_files.kind(clip.name) == "file" and inputs.hash(clip.name)
    or check.fail("%s: frames are picked from a video file, not a folder", clip.name)
  local saved = (edit.picks or {})[key]
  local found, frame = pcall(function()
    return saved and check.integer(saved, ("the pick in %s"):format(edits.file), 0, clip.count - 1) or automatic(clip)
  end)
  entry.pick = { frame = found and frame or 0, count = clip.count, clip = clip.name, key = key, automatic = not saved }
  if not found then
    entry.error = tostring(frame)
    return conclude(entry, "failed")
  end
  local identity = json.encode({ key, frame })
  local picture = inputs.identify({
    name = ("%s, frame %d"):format(clip.name, frame),
    identity = identity,
    image = clip:images({ indexes = { frame } })[1],
    pick = not saved and { id = id, key = key, frame = frame } or nil,
  })
  return review(entry, edit, identity, picture)
end

return artefact
