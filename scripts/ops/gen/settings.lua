--- A project's choices for generation, and the options that one call can override them with.

local check = require("engine.check")
local edits = require("engine.edits")
local ledger = require("ops.gen.ledger")
local prompts = require("ops.gen.prompts")

---@class gmm.ProviderOptions
---@field provider? string "seedream" or "openai" for images, "minimax" or "compshare" for video, or providers/NAME.lua
---@field model? string
---@field base_url? string one of the provider's own hosts; any other must be named in the environment
---@field size? string of an image, as the provider writes it: "2K", "1024x1024"
---@field quality? string of an image, where the provider has the choice
---@field resolution? string of a video: "768P"
---@field seconds? integer of a video
---@field timeout? integer seconds to wait for an image (600) or for a video's task (1800)

---@class gmm.GenSettings
---@field image? gmm.ProviderOptions
---@field video? gmm.ProviderOptions
---@field review? "auto"|"manual" the edits file overrides it
---@field color? gmm.Color the screen's; green by default
---@field style? string added to every prompt for an image
---@field prompts? table<string, string> in place of stock prompts, by their names
---@field at_once? integer calls under way together; 3 by default

---@class gmm.gen.settings
local settings = {
  project = {}, ---@type gmm.GenSettings
  used = false,
}

local OPTIONS = {
  image = { "provider", "model", "base_url", "size", "quality", "timeout" },
  video = { "provider", "model", "base_url", "resolution", "seconds", "timeout" },
}
local PROVIDERS = { image = "seedream", video = "minimax" }
local MODES = { auto = "auto", manual = "manual" }

--- Checks a table of provider options that may hold others too.
---@generic T: table
---@param kind "image"|"video"
---@param options T?
---@param ... string the other names
---@return T
function settings.check(kind, options, ...)
  local names = { ... }
  options = check.options(options, table.move(OPTIONS[kind], 1, #OPTIONS[kind], #names + 1, names))
  check.optional(options, "string", "provider", "model", "base_url", "size", "quality", "resolution")
  check.integer(options.seconds or 1, "seconds", 1, 600)
  check.integer(options.timeout or 1, "timeout", 1, 86400)
  return options
end

--- Just the provider options among these.
---@param kind "image"|"video"
---@param options? table
---@return gmm.ProviderOptions
function settings.own(kind, options)
  local own = {}
  for _, name in ipairs(OPTIONS[kind]) do
    own[name] = (options or {})[name]
  end
  return own
end

--- A call's options over the project's. The project's model and the like are for its own provider only.
---@param kind "image"|"video"
---@param options? table
---@return gmm.ProviderOptions
function settings.merged(kind, options)
  local merged, shared = settings.own(kind, options), settings.own(kind, settings.project[kind])
  shared.provider = shared.provider or PROVIDERS[kind]
  for name, value in pairs((merged.provider or shared.provider) == shared.provider and shared or {}) do
    merged[name] = merged[name] or value
  end
  return merged
end

--- Sets the project's providers, prompts and review mode. Call it before anything is generated.
---@param given gmm.GenSettings
function settings.configure(given)
  given = check.options(given, { "image", "video", "review", "color", "style", "prompts", "at_once" })
  if settings.used then
    check.fail("gmm.gen.configure must come before anything is generated")
  end
  settings.check("image", given.image)
  settings.check("video", given.video)
  check.member(MODES, given.review or "auto", "review mode")
  check.color(given.color or 0, "color")
  check.optional(given, "string", "style")
  ledger.at_once = check.integer(given.at_once or ledger.at_once, "at_once", 1, 8)
  for name, prompt in pairs(check.options(given.prompts, check.keys(prompts.STOCK))) do
    check.type(prompt, "the prompt " .. name, "string")
  end
  for name, value in pairs(given) do
    settings.project[name] = value
  end
end

---@return "auto"|"manual"
function settings.mode()
  local mode = edits.section("review").mode or settings.project.review or "auto"
  return MODES[mode] or check.fail('%s:1: the review "mode" is "auto" or "manual"', edits.file)
end

return settings
