-- A project with the puppet in it, for the specs of rigs.

local Project = require("support.project")

local rigging = {}

function rigging.project()
  local file <close> = assert(io.open("tests/support/puppet.lua"))
  return Project.new({ ["puppet.lua"] = file:read("a") })
end

-- rig(options, puppet's options) makes a rig, and by_name(list) indexes a list of its state.
local PRELUDE = [[
  local count = 0
  local function rig(options, shape)
    count = count + 1
    options.name = options.name or "rig" .. count
    options.parts, options.layout = require("puppet")(shape)
    return gmm.rig(options)
  end
  local function by_name(list)
    local found = {}
    for _, item in ipairs(list) do found[item.label or item.name] = item end
    return found
  end
  local function tree(made)
    local found = {}
    for _, bone in ipairs(made:state().bones) do found[bone.name] = bone.role and bone.role .. " on " .. bone.parent end
    return found
  end
]]

-- Runs code in that project, after the prelude.
function rigging.eval(project, code)
  return project:eval(PRELUDE .. code)
end

rigging.PRELUDE = PRELUDE

return rigging
