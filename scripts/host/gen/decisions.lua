--- The decisions on generated art by name, as `gmm approve`, the studio and the agent server all offer them.

local check = require("engine.check")
local path = require("engine.path")
local review = require("host.gen.review")

--- Each is given a listing, a name and the decision's value, and says what it did.
---@type table<string, fun(listing: gmm.Listing, id: string, value: any): string>
local ACTIONS = {
  approve = function(listing, id)
    review.approve(listing, id)
    return "approved"
  end,
  withdraw = function(listing, id)
    review.withdraw(listing, id)
    return "approval withdrawn"
  end,
  redo = function(listing, id)
    review.redo(listing, id)
    return "the next build with --spend makes a new take"
  end,
  take = function(listing, id, number)
    review.choose(listing, id, number)
    return "now take " .. number
  end,
  prompt = function(listing, id, prompt)
    review.set_prompt(listing, id, prompt)
    return "reworded"
  end,
  pick = function(listing, id, frame)
    review.set_pick(listing, id, frame)
    return "now frame " .. frame
  end,
  use = function(listing, id, file)
    review.replace(listing, id, file)
    return "replaced by " .. (path.inside(listing.root, file) or file)
  end,
  reset = function(listing, id)
    local artefact = review.find(listing, id)
    review.replace(listing, id, nil)
    if artefact.kind ~= "pick" then
      review.set_prompt(listing, id, nil)
    elseif artefact.pick then
      review.set_pick(listing, id, nil)
    end
    return "as the script has it"
  end,
}

---@class gmm.decisions
local decisions = { ACTIONS = ACTIONS }

--- The names that globs stand for. A glob passes over what the action cannot apply to.
---@param listing gmm.Listing
---@param globs string[]
---@param action string
---@return string[]
function decisions.targets(listing, globs, action)
  local ids = {}
  for _, glob in ipairs(globs) do
    local before = #ids
    for _, artefact in ipairs(review.matching(listing, glob)) do
      local apt = action == "approve" and artefact.approval or action == "redo" and artefact.take
      apt = apt or action ~= "approve" and action ~= "redo" or artefact.id == glob
      ids[#ids + 1] = apt and artefact.id or nil
    end
    if #ids == before then
      check.fail('nothing that matches "%s" is there to %s; see `gmm review`', glob, action)
    end
  end
  return ids
end

return decisions
