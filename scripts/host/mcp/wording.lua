--- Generated art as an agent is told of it: next steps name tools, not commands.

local json = require("native.json")

local NEXT = {
  unpaid = "ask the user, then build with spend",
  stale = "ask the user, then build with spend",
  running = "build with spend 0, which collects it",
  failed = "mend the cause, or edit it, or approve with action redo",
  unapproved = "review it with the user, then approve",
}

---@class gmm.mcp.wording
local wording = {}

---@param artefact gmm.Artefact
---@param in_full? boolean with its prompt and takes
---@return table
function wording.piece(artefact, in_full)
  local pick = artefact.pick
  return {
    id = artefact.id,
    kind = artefact.kind,
    state = artefact.state,
    file = artefact.file,
    take = artefact.take,
    pick = pick and { frame = pick.frame, of = pick.count, clip = pick.clip, automatic = pick.automatic },
    error = artefact.error,
    next = NEXT[artefact.state] or artefact.next,
    prompt = in_full and artefact.prompt or nil,
    takes = in_full and artefact.takes or nil,
    studio = in_full and artefact.link or nil,
  }
end

--- The paid calls that could be made now, and how many more may follow them.
---@param artefacts gmm.Artefact[]
---@return { now: table[], at_most_later: integer }
function wording.calls(artefacts)
  local now, later = json.array({}), 0
  for _, artefact in ipairs(artefacts) do
    local state, kind = artefact.state, artefact.kind
    if state == "unpaid" or state == "stale" then
      local call = { id = artefact.id, kind = kind, provider = artefact.provider, model = artefact.model }
      call.seconds = artefact.seconds
      table.insert(now, call)
    end
    later = later + (state == "blocked" and kind ~= "pick" and 1 or 0)
  end
  return { now = now, at_most_later = later }
end

return wording
