return function(fuzz, gmm)
  fuzz.natives("proxy")
  local call, kit = fuzz.call, require("fuzz.kit")
  local yard = gmm.scene.new(kit.set, { size = { 4, 3 } })
  yard:ground("land")
  yard:ground("sea", { from = { 3, 2 }, solid = true })
  yard:place("crate", 1, 1)
  yard:walker("villager", { { 0, 0 }, { 3, 0 } })
  local crate, meta = kit.things:get("crate")
  local layout = { width = 20, height = 30, parts = { torso = { cx = 10, cy = 15, scale = 1, rotation = 0, z = 0 } } }
  local rig = gmm.rig({ parts = { torso = gmm.image.new(8, 20, "#c84") }, layout = layout })
  fuzz.offer(yard, rig, kit.things, crate, meta.stamp)

  call("godot.sprites", gmm.godot.sprites, kit.things)
  call("godot.scenes", gmm.godot.scenes, { yard = yard }, { time = 0.5, weather = "fog" })
  call("godot.rig", gmm.godot.rig, rig)
end
