--- Several scenes that an engine's export puts in one atlas.

local check = require("engine.check")
local is_scene = require("ops.scene.is_scene")
local sprites = require("engine.set")

local together = {}

--- One scene or a table of them, as a table that is not empty.
---@param given any
---@return table<any, gmm.Scene>
function together.scenes(given)
  local scenes = is_scene(given) and { [given.name] = given } or check.type(given, "the scenes", "table")
  for name, scene in pairs(scenes) do
    if not is_scene(scene) then
      check.fail('"%s" must be a scene from gmm.scene, not %s', name, check.kind(scene))
    end
  end
  return next(scenes) ~= nil and scenes or check.fail("there are no scenes")
end

--- Each scene's set gains the cliffs that it needs, so those of scenes with the same sprites may differ.
---@param scenes table<any, gmm.Scene>
---@return gmm.Set
function together.sprites(scenes)
  local parts, owners = {}, {}
  for _, scene in pairs(scenes) do
    scene:data()
    parts[#parts + 1] = scene.set:start():filter(function(sprite)
      local owner = owners[sprite]
      if owner and owner.set:get(sprite):hash() ~= scene.set:get(sprite):hash() then
        local format = 'the scenes "%s" and "%s" have different sprites named "%s"; export them apart'
        check.fail(format, owner.name, scene.name, sprite)
      end
      owners[sprite] = owner or scene
      return not owner
    end)
  end
  local set = sprites.merge(parts)
  return set.info.camera and set or check.fail("the scenes' sprites must be baked with one camera; export them apart")
end

return together
