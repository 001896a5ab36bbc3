local humanoids = require("support.humanoids")

return function(fuzz, gmm)
  local function bake(character, options)
    return gmm.iso.bake(gmm.iso.import(character, options), { tile = 4, rays = 16 }):start()
  end
  fuzz.disk["hero.glb"] = humanoids.glb({ names = "unreal", mesh = true, thigh = 0.3, droop = 0.7, tail = true })
  fuzz.disk["walk.glb"] = humanoids.glb({ names = "mixamo", walk = "walk", unit = 100, askew = true, tail = true })
  for _, name in ipairs({ "hero.glb", "walk.glb" }) do
    fuzz.file(name, nil, function()
      return bake("hero.glb", { clips_from = "walk.glb", frames = 2 })
    end)
  end
  fuzz.natives("import")
  local go =
    { clip = "walk", times = { 0, 0.5 }, durations = { 50, 80 }, event_times = { step = { 0.4 } }, travel = false }
  fuzz.call(
    "iso.import",
    bake,
    "hero.glb",
    { clips_from = { "walk.glb" }, bones = { tail = "Spine" }, clips = { go = go } }
  )
end
