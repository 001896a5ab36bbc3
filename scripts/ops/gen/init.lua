--- Generated art. Each piece has a name, under which its takes are kept in generated/. Until one is paid for (and, in
--- manual mode, approved) its value waits, and so does whatever is made from it.

local artefact = require("ops.gen.artefact")
local check = require("engine.check")
local key = require("ops.key")
local ledger = require("ops.gen.ledger")
local settings = require("ops.gen.settings")
local sheet = require("ops.sheet")
local sprites = require("engine.set")
local takes = require("ops.gen.takes")
local waiting = require("engine.waiting")

---@class gmm.GenImageOptions: gmm.ProviderOptions
---@field prompt string
---@field references? (string|gmm.Image)[]
---@field color? gmm.Color what clear pixels of the references become
---@field file? string the user's own, in its place

---@class gmm.GenVideoOptions: gmm.GenImageOptions
---@field first? string|gmm.Image the first frame; not with references
---@field last? string|gmm.Image
---@field videos? (string|gmm.Clip)[] up to 3 references, as MP4 or MOV

---@class gmm.PicturesOptions: gmm.ProviderOptions
---@field prompt? string what all of them show
---@field count? integer so many of it, up to 8, named from 1
---@field prompts? table<string, string> or what each shows, by name
---@field references? (string|gmm.Image)[]
---@field key? false|gmm.KeyOptions false asks for no screen, and leaves the pictures whole
---@field color? gmm.Color the screen's
---@field files? table<string, string> the user's own, by name

---@class gmm.SequenceOptions: gmm.GenVideoOptions
---@field sheet? gmm.SpriteSheetOptions

---@class gmm.gen
local gen = {
  configure = settings.configure,
  directions = require("ops.gen.directions"),
  rig = require("ops.gen.rig"),
}

local VIDEO_OPTIONS = { "prompt", "references", "color", "file", "first", "last", "videos" }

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
  return (make(name, "image", settings.check("image", options, "prompt", "references", "color", "file")))
end

--- One clip, from just the prompt.
---@param name string
---@param options gmm.GenVideoOptions
---@return gmm.Clip
function gen.video(name, options)
  return (make(name, "video", settings.check("video", options, table.unpack(VIDEO_OPTIONS))))
end

--- A set of keyed pictures, one call each.
---@param name string
---@param options gmm.PicturesOptions
---@return gmm.Set
function gen.pictures(name, options)
  options = settings.check("image", options, "prompt", "count", "prompts", "references", "key", "color", "files")
  check.either(options, "prompts", "count")
  check.optional(options, "string", "prompt")
  local subjects, set = {}, sprites.new()
  for i = 1, options.prompts and 0 or check.integer(options.count or 1, "count", 1, 8) do
    subjects[tostring(i)] = options.prompt or check.fail("give a prompt, or prompts by name")
  end
  for sprite, subject in pairs(check.type(options.prompts or {}, "prompts", "table")) do
    check.type(subject, ('the prompt of "%s"'):format(check.name(sprite, "a picture's name")), "string")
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
  options = settings.check("video", options, "sheet", table.unpack(VIDEO_OPTIONS))
  local clip = make(name, "video", options, { "sequence", "video" })
  local rows = { [name:match("[^/]+$")] = clip } ---@type table
  table.insert(ledger.sheets, { name = name, rows = { [next(rows)] = name }, options = options.sheet })
  return waiting.among(clip) or sheet(rows, options.sheet)
end

return gen
