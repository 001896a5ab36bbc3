--- A cloned project's links must not aim its outputs at other files of the user's.

local check = require("engine.check")
local console = require("host.console")
local host = require("native.host")
local path = require("engine.path")

---@param plan gmm.Plan
---@param list table<string, any> by the names of files that may be written or removed
return function(plan, list)
  local chosen = plan.chosen or not path.inside(plan.root, plan.out)
  local fence = host.real(chosen and plan.out or plan.root --[[@as string]])
  local top, checked = chosen and fence or plan.out, {}
  for name in pairs(fence and list or {}) do
    local place = path.folder(path.join(top, name))
    while not checked[place] do
      local real = host.real(place)
      if
        real
        and real ~= place
        and not path.is_plain(path.inside(fence --[[@as string]], real))
      then
        local where = path.inside(fence --[[@as string]], real .. "/") and "to a hidden or enclosing folder"
          or chosen and "outside the output folder"
          or "outside the project"
        check.fail("%s leads %s (%s); to write there, name the folder with -o", console.path(place), where, real)
      end
      checked[place], place = true, real and place or path.folder(place)
    end
  end
end
