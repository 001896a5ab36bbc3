--- What a run has learnt of its generated art: each artefact's state, and the calls that would move it on.

local edits = require("engine.edits")
local outputs = require("engine.outputs")

---@alias gmm.ArtefactState
---| "blocked" # an input is not ready
---| "unpaid" # it has no take
---| "stale" # no take answers what is now asked, or a redo was
---| "running" # a call was made and its result is not here yet
---| "failed" # and is not called again unasked
---| "unapproved" # in manual mode
---| "ready" # in automatic mode
---| "approved"
---| "replaced" # by the user's file

---@class gmm.Artefact
---@field id string
---@field kind "image"|"video"|"pick"
---@field origin string where the pipeline asks for it
---@field state gmm.ArtefactState
---@field file? string what stands for it now, from the project's root
---@field take? integer the take in use
---@field takes gmm.TakeSummary[]
---@field prompt? string what a call would send
---@field own_prompt? string the user's wording in place of the stage's
---@field wording? string that, or else the stage's
---@field on_screen? boolean whether it is to be keyed
---@field provider? string
---@field model? string
---@field shutdown? string the day from which its vendor no longer serves that model
---@field seconds? integer
---@field pick? gmm.Pick
---@field error? string
---@field waits_for? string[]
---@field asked? string a hash of the user's side of the request
---@field quote? string a hash of all that its next paid call would send, and of which take that is
---@field options? string[] that call's options and inputs, for people to read
---@field approval? string what an approval of this content stores
---@field next? string what to do about it
---@field link? string to it in a running studio

---@class gmm.TakeSummary
---@field number integer
---@field state gmm.TakeState
---@field fresh boolean whether it answers what is asked now
---@field file? string
---@field prompt? string
---@field model? string
---@field error? string

---@class gmm.Pick
---@field frame integer
---@field count integer of the clip's frames
---@field clip string its file
---@field key string under which the edits file keeps picks from this clip
---@field automatic boolean

--- A take to make, or one to go on with.
---@class gmm.Call
---@field id string
---@field take integer
---@field record gmm.Take what its journal starts as
---@field quote? string a new one's, as in gmm.Artefact
---@field resumes? boolean it is paid for already
---@field picks? { id: string, key: string, frame: integer }[] automatic ones that it uses

--- Why a run is not complete.
---@class gmm.Pending
---@field outputs string[] those that wait
---@field artefacts gmm.Artefact[] those that they wait for, or all that are not ready
---@field calls gmm.Call[]
---@field at_once? integer

---@class gmm.ledger
---@field at_once? integer
local ledger = {
  artefacts = {}, ---@type gmm.Artefact[]
  calls = {}, ---@type gmm.Call[]
  --- What a provider is told of each new call, by artefact.
  ---@type table<string, fun(): gmm.ProviderCall>
  details = {},
  --- What stands for each artefact, approved or not.
  ---@type table<string, gmm.Image|gmm.Clip>
  values = {},
  --- The first frame or first reference that each artefact is made from.
  ---@type table<string, string|gmm.Image>
  sources = {},
  --- The sheets that clips go into, so that one can be tried before its clips are approved.
  ---@type { name: string, rows: table<string, string>, options: gmm.SpriteSheetOptions? }[]
  sheets = {},
}

local SETTLED = { ready = true, approved = true, replaced = true }

--- nil when all is built and no call is under way.
---@param whole boolean false when only some outputs were wanted, so that only what they need is paid for
---@return gmm.Pending?
function ledger.pending(whole)
  local pending, causes =
    { outputs = outputs.waiting, artefacts = {}, calls = {}, at_once = ledger.at_once }, outputs.waiting_for
  local known = {}
  for _, artefact in ipairs(ledger.artefacts) do
    known[artefact.id] = true
    if not SETTLED[artefact.state] and (whole or causes["*"] or causes[artefact.id]) then
      table.insert(pending.artefacts, artefact)
    end
  end
  for _, call in ipairs(ledger.calls) do
    if whole or causes["*"] or causes[call.id] then
      table.insert(pending.calls, call)
    end
  end
  if pending.outputs[1] or pending.artefacts[1] or pending.calls[1] then
    return pending
  end
  for id in pairs(whole and edits.section("generated") or {}) do
    if not known[id] then
      outputs.warn(('%s: nothing is generated as "%s" any more; its edits are kept'):format(edits.file, id))
    end
  end
end

return ledger
