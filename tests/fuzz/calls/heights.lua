local KINDS = {
  rock = { face = "rock", rim = "grass", tread = "path", rough = 0.5, step = 1, variants = 1 },
  wall = { face = { color = "#aa8866", pattern = "brick" }, rough = 0 },
}

return function(fuzz, gmm)
  local kit = require("fuzz.kit")
  local function hill(set)
    local scene = gmm.scene.new(set, { size = { 3, 2 } })
    scene:ground("land")
    scene:ground(nil, { from = { 0, 0 }, height = 0.7 })
    scene:stairs({ from = { 1, 0 } })
    scene:place("crate", 0, 0)
    return scene
  end
  fuzz.call("level.cliffs", function(set, kinds)
    return gmm.light.render(hill(gmm.level.cliffs(set, kinds)), { width = 48, height = 32 })
  end, kit.set, KINDS)
  local set = gmm.level.cliffs(kit.set, KINDS)
  local formats = { formats = { "tiled", "godot_tileset" } }
  fuzz.write("cliffs", fuzz.call("pack", gmm.pack, set:filter("cliff_wall_{cap_011*,ramp_0000_+x*}"), formats))
  fuzz.write("hill", fuzz.call("tiled", gmm.tiled, hill(set)))
end
