--- The sprites that show a scene's relief.

---@class gmm.scene.cliffs
local cliffs = {}

--- The sprite of a ramp or of stairs, which takes the place of the tile's ground.
---@param scene gmm.Scene
---@param index integer x + y * width + 1
---@return gmm.Look?
function cliffs.slope_look(scene, index)
  return scene.tiles[index] and scene.tiles[index].look
end

--- Calls add for each sprite of a cliff, in the order of the tiles. Its pivot goes over the middle of the tile.
---@param _scene gmm.Scene
---@param _add fun(index: integer, look: gmm.Look, z: number)
function cliffs.each(_scene, _add) end

return cliffs
