--- The sandbox's side of the Review view.

local catalog = require("engine.catalog")
local check = require("engine.check")
local edits = require("engine.edits")
local image = require("ops.image")
local inputs = require("ops.gen.inputs")
local json = require("native.json")
local key = require("ops.key")
local ledger = require("ops.gen.ledger")
local overlay = require("engine.overlay")
local settings = require("ops.gen.settings")
local sheet = require("ops.sheet")
local step = require("native.step")
local survey = require("jobs.survey")
local video = require("ops.video")

--- A clip plays from smaller frames if it has more pixels than this; a paused frame is fetched whole.
local FILM_PIXELS, LARGEST_STILL = 12000000, 4096

--- An artefact's content, or else one of its takes. Take 0 is what it is made from.
---@class gmm.ReviewSubject
---@field id string
---@field take? integer
---@field frame? integer of a clip
---@field size? integer
---@field keyed? boolean without its screen, if it has one

---@class gmm.studio.review
local review = {}

---@param id string
---@return gmm.Artefact
local function find(id)
  local by_id = {}
  catalog.discover(function()
    return ledger.values[id]
  end)
  for _, artefact in ipairs(ledger.artefacts) do
    by_id[artefact.id] = artefact
  end
  return check.member(by_id, id, "artefact")
end

--- The clip that a pick is from, or else the artefact's own picture or clip.
---@param subject gmm.ReviewSubject
---@return gmm.Image|gmm.Clip
local function source_of(subject)
  local artefact = find(subject.id)
  if artefact.pick then
    return video.open(artefact.pick.clip)
  elseif subject.take == 0 and ledger.sources[subject.id] then
    return inputs.image(ledger.sources[subject.id]).image
  end
  for _, take in ipairs(subject.take and artefact.takes or {}) do
    if take.number == subject.take and take.file then
      return artefact.kind == "video" and video.open(take.file) or image.load(take.file)
    end
  end
  return not subject.take and ledger.values[subject.id] or check.fail("%s has no such picture now", subject.id)
end

--- A picture in which the keyer finds no screen is shown as it is.
---@param subject gmm.ReviewSubject
---@param pictures gmm.Image[]
---@return gmm.Image[]
local function as_asked(subject, pictures)
  local keyed = {}
  for i, picture in ipairs(subject.keyed and find(subject.id).on_screen and pictures or {}) do
    keyed[i] = key(picture)
    step.start(keyed[i])
  end
  for i, picture in ipairs(pictures) do
    keyed[i] = keyed[i] and pcall(step.hash, keyed[i]) and keyed[i] or picture
  end
  return keyed
end

--- Each artefact with a picture also has `content`, which changes when that does.
---@return table
function review.list()
  catalog.discover()
  local artefacts, sheets = json.array({}), json.array({})
  for i, artefact in ipairs(ledger.artefacts) do
    local content = artefact.pick and artefact.pick.key or ledger.values[artefact.id] and inputs.hash(artefact.file)
    artefacts[i] = overlay(artefact, { content = content, has_source = ledger.sources[artefact.id] ~= nil })
    json.array(artefact.takes)
  end
  for i, entry in ipairs(ledger.sheets) do
    sheets[i] = { name = entry.name, rows = entry.rows }
  end
  return { mode = settings.mode(), artefacts = artefacts, sheets = sheets }
end

--- To try an edit. A file that cannot be read raises no error in the pipeline, but the build fails for it.
---@return table
function review.try()
  local problems = catalog.discover()
  for _, artefact in ipairs(ledger.artefacts) do
    local own = (edits.section("generated")[artefact.id] or {}).file
    problems[#problems + 1] = own and artefact.state == "failed" and artefact.error or nil
  end
  return problems[1] and error(table.concat(problems, "\n"), 0) or {}
end

---@param args { subjects: gmm.ReviewSubject[] }
---@return table
function review.stills(args)
  local stills = json.array({})
  for i, subject in ipairs(args.subjects) do
    local ok, still = pcall(function()
      local source, size = source_of(subject), subject.size or LARGEST_STILL
      local picture = video.is_open(source)
          and source --[[@as gmm.Clip]]:images({ indexes = { subject.frame or 0 }, size = size })[1]
        or survey.within(source --[[@as gmm.Image]], size)
      return as_asked(subject, { picture })[1]
    end)
    stills[i] = ok and still or { error = tostring(still) }
  end
  return { stills = stills }
end

--- Every frame of a clip, or a picture as the only frame.
---@param subject gmm.ReviewSubject
---@return table
function review.film(subject)
  local source = source_of(subject)
  local film = { width = source.width, height = source.height, fps = 0 }
  if video.is_open(source) then
    local clip = source --[[@as gmm.Clip]]
    local scale = math.min(math.sqrt(FILM_PIXELS / (clip.count * clip.width * clip.height)), 1)
    local size = math.max(math.floor(math.max(clip.width, clip.height) * scale), 8)
    film.frames, film.fps = clip:images({ size = size }), clip.fps
  else
    film.frames = {
      survey.within(source --[[@as gmm.Image]], LARGEST_STILL),
    }
  end
  film.frames = as_asked(subject, film.frames)
  return film
end

--- A sheet from those of its clips that there are, approved or not.
---@param args { name: string }
---@return table
function review.sheet(args)
  catalog.discover()
  local by_name, clips = {}, {}
  for _, entry in ipairs(ledger.sheets) do
    by_name[entry.name] = entry
  end
  local entry, whole = check.member(by_name, args.name, "sheet"), true
  for row, id in pairs(entry.rows) do
    clips[row], whole = ledger.values[id], whole and ledger.values[id] ~= nil
  end
  local options = overlay(entry.options)
  options.order = whole and options.order or nil
  local made = sheet(clips, options)
  return { image = made.image, layout = made.data }
end

return review
