-- More plain models, for the tests of lamps and their shadows. It is copied beside kit.lua as lamp_kit.lua.
local gmm, kit = require("gmm"), require("kit")

local function blocks(boxes, fields)
  fields = fields or {}
  function fields.build(m)
    for _, box in ipairs(boxes) do
      m:box({ from = { table.unpack(box, 1, 3) }, to = { table.unpack(box, 4, 6) }, material = "plaster" })
    end
  end
  return gmm.iso.model(fields)
end

local ACTIONS = { walk = { frames = 2, fps = 2 }, idle = { frames = 1 } }

local models = {
  tower = blocks({ { -0.3, -0.3, 0, 0.3, 0.3, 14 } }, { role = "tall" }),
  crown = blocks({ { -1, -1, 2.5, 1, 1, 3 } }, { role = "tall" }),
  -- Two legs under a body, with air between them.
  arch = blocks(
    { { -0.1, -0.4, 0, 0.1, -0.2, 0.8 }, { -0.1, 0.2, 0, 0.1, 0.4, 0.8 }, { -0.15, -0.4, 0.8, 0.15, 0.4, 1.4 } },
    { turns = 4, actions = ACTIONS }
  ),
  beacon = gmm.iso.model({
    turns = 4,
    build = function(m)
      m:box({ size = { 0.1, 0.1, 0.1 } })
      m:light({ kind = "searchlight", at = { 0, 0, 2 }, facing = { 0, 1, -1 } })
    end,
  }),
  -- Its lantern is ahead of it, and bobs.
  watchman = gmm.iso.model({
    turns = 4,
    actions = ACTIONS,
    build = function(m, p)
      m:box({ size = { 0.3, 0.2, 1.25 }, material = "water" })
      m:light({ kind = "lantern", at = { 0, 0.6, 0.8 + 0.2 * p.frame }, flicker = 0, intensity = 2 })
    end,
  }),
}

kit.set = gmm.sprites.merge({ kit.set, gmm.iso.bake(models, { tile = 48 }) })

-- A white floor of 16x16 tiles.
function kit.plain(options)
  options = options or {}
  options.size = { 16, 16 }
  local s = gmm.scene.new(kit.set, options)
  s:ground("floor")
  return s
end

return kit
