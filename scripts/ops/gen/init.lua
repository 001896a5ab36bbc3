--- Generated art. Each piece has a name, under which its takes are kept in generated/. Until one is paid for (and, in
--- manual mode, approved) its value waits, and so does whatever is made from it.

local OPTIONS = require("ops.gen.options")
local artefact = require("ops.gen.artefact")
local check = require("engine.check")
local key = require("ops.key")
local ledger = require("ops.gen.ledger")
local settings = require("ops.gen.settings")
local sheet = require("ops.sheet")
local sprites = require("engine.set")
local takes = require("ops.gen.takes")
local waiting = require("engine.waiting")

---@class gmm.gen
local gen = {
  configure = settings.configure,
  directions = require("ops.gen.directions"),
  rig = require("ops.gen.rig"),
}

---@param id string
---@param kind "image"|"video"
---@param options table
---@param rules? string[]
---@param own? { prompt: string, file: string? } in place of those in the options
---@return any
local function make(id, kind, options, rules, own)
  return artefact.make({
    id = id,
    kind = kind,
    prompt = (own or options).prompt,
    file = (own or options).file,
    rules = rules,
    options = options,
    color = options.color,
    inputs = function()
      return { references = options.references, videos = options.videos, first = options.first, last = options.last }
    end,
  })
end

--- One image, from just the prompt and the project's style.
---@param name string
---@param options gmm.GenImageOptions
---@return gmm.Image
function gen.image(name, options)
  return (make(name, "image", OPTIONS.IMAGE:given(options)))
end

--- One clip, from just the prompt.
---@param name string
---@param options gmm.GenVideoOptions
---@return gmm.Clip
function gen.video(name, options)
  return (make(name, "video", OPTIONS.VIDEO:given(options)))
end

--- A set of keyed pictures, one call each.
---@param name string
---@param options gmm.PicturesOptions
---@return gmm.Set
function gen.pictures(name, options)
  options = OPTIONS.PICTURES:given(options)
  check.either(options, "prompts", "count")
  local subjects, set = {}, sprites.new()
  for i = 1, options.prompts and 0 or options.count or 1 do
    subjects[tostring(i)] = options.prompt or check.fail("give a prompt, or prompts by name")
  end
  for sprite, subject in pairs(options.prompts or {}) do
    subjects[sprite] = options.prompt and subject .. "\n" .. options.prompt or subject
  end
  local files, keyed = check.options(options.files, check.keys(subjects)), options.key ~= false
  for sprite, subject in pairs(subjects) do
    local id, own = takes.check_id(name) .. "/" .. sprite, { prompt = subject, file = files[sprite] }
    local picture = make(id, "image", options, keyed and { "picture", "image" } or nil, own)
    set:add(sprite, keyed and not waiting.is(picture) and key(picture, options.key or nil) or picture)
  end
  return set
end

--- A keyed, looped strip, from one clip.
---@param name string
---@param options gmm.SequenceOptions
---@return gmm.SpriteSheet
function gen.sequence(name, options)
  options = OPTIONS.SEQUENCE:given(options)
  local clip = make(name, "video", options, { "sequence", "video" })
  local rows = { [name:match("[^/]+$")] = clip } ---@type table
  table.insert(ledger.sheets, { name = name, rows = { [next(rows)] = name }, options = options.sheet })
  return waiting.among(clip) or sheet(rows, options.sheet)
end

return gen
