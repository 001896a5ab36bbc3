--- The review of generated art.

local check = require("engine.check")
local decisions = require("host.gen.decisions")

---@type table<string, fun(studio: gmm.Studio, args: table): table?>
local actions = {}

--- What `gmm approve` would make of an artefact's entry, given the artefact as the page showed it. The page then makes
--- that edit like any other, so it can be undone, and is refused if the entry has changed since.
function actions.draft(studio, args)
  local decide = check.member(decisions.ACTIONS, args.action, "decision")
  local id, draft = check.type(args.artefact, "the artefact", "table").id, { generated = {} }
  draft.generated[check.name(id, "its name")] = args.entry
  decide({ root = studio.plan.root, artefacts = { args.artefact }, draft = draft } --[[@as any]], id, args.value)
  return { entry = draft.generated[id] }
end

function actions.pay(studio, args)
  studio.wallet:pay(studio, args.pieces)
  studio:tell()
end

---@type gmm.View.Module
return {
  title = "Review",
  order = 2,
  calls = { list = true, stills = true, film = true, sheet = true, try = true },
  actions = actions,
}
