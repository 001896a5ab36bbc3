--- What the ready flows share: named stages, each of which the user can reword or replace.

local artefact = require("ops.gen.artefact")
local check = require("engine.check")
local takes = require("ops.gen.takes")

---@class gmm.Flow
---@field name string
---@field options gmm.FlowOptions
---@field files table<string, string>
---@field prompts table<string, string>
local Flow = {}
Flow.__index = Flow

---@class gmm.gen.flow
local flow = {}

---@param name string
---@param options gmm.FlowOptions
---@param stages string[]
---@return gmm.Flow
function flow.new(name, options, stages)
  local files, prompts = check.options(options.files, stages), check.options(options.prompts, stages)
  return setmetatable({ name = takes.check_id(name), options = options, files = files, prompts = prompts }, Flow)
end

--- A stage is declared when it is first needed, so what only a replaced stage needs is never paid for.
---@param make fun(): any
---@return fun(): any
function flow.lazy(make)
  local value
  return function()
    value = value or make()
    return value
  end
end

---@param stage string
---@param spec table a gmm.StageSpec, without what the flow knows
---@return fun(): any
function Flow:stage(stage, spec)
  spec.id, spec.file, spec.prompt = self.name .. "/" .. stage, self.files[stage], self.prompts[stage] or spec.prompt
  spec.options, spec.color = self.options[spec.kind], self.options.color
  return flow.lazy(function()
    return artefact.make(spec)
  end)
end

--- The drawing that a character starts from: the user's, or else the stage "design", made from their words.
---@param options { source?: string|gmm.Image, prompt?: string }
---@return fun(): string|gmm.Image
function Flow:design(options)
  check.either(options, "source", "prompt")
  if not options.source and not options.prompt then
    check.fail("give a source drawing, or a prompt that describes the character")
  end
  return options.source and function()
    return options.source
  end or self:stage("design", { kind = "image", prompt = options.prompt, rules = { "design", "character", "image" } })
end

return flow
