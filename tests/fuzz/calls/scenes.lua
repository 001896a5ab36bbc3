local SMALL = { width = 48, height = 32 }

return function(fuzz, gmm)
  fuzz.natives("light level web")
  local call, kit = fuzz.call, require("fuzz.kit")
  local function furnish(options)
    local scene = gmm.scene.new(kit.set, options)
    scene:ground("land")
    scene:place("crate", 1, 1)
    return scene
  end
  local outdoors, room = furnish({ size = { 4, 3 } }), furnish({ size = { 3, 3 }, ceiling = 1 })
  room:walls("wall", { ["+x"] = { [1] = "window" } })
  outdoors:walker("villager", { { 0, 0 }, { 3, 0 } })
  fuzz.offer(outdoors, kit.things, (kit.things:get("crate")))

  local function on_scene(method, ...)
    for _, ceiling in ipairs({ false, 1 }) do
      call("Scene:" .. method, function(...)
        local scene = furnish({ size = { 3, 3 }, ceiling = ceiling or nil })
        scene[method](scene, ...)
        return { scene:check(), gmm.json.encode(scene:data()), gmm.light.render(scene, SMALL) }
      end, ...)
    end
  end
  on_scene("door", 2, 2, "yard", { arrive = { 1, 1 }, toward = "+y" })
  on_scene("ground", "sea", { from = { 0, 0 }, to = { 1, 2 }, solid = true })
  on_scene("ground", "land", { from = { 1, 0 }, to = { 2, 1 }, height = 0.5 })
  on_scene("height", 1, 1.5)
  on_scene("light", "hearth", 1, 1, 0.5, { radius = 2, intensity = 1, color = "#fc8", flicker = 0.5 })
  on_scene("light", "lamp", 1, 1, 0.5, { cone = 60, softness = 0.5, facing = { 1, 0, -1 }, by_day = 1 })
  on_scene("place", { "crate" }, 2, 0.5, { turn = 0, lift = 0.5, solid = false })
  on_scene("place", "crate", 2, 2, { height = 0.25 })
  on_scene("project", { 1, 1, 0 }, SMALL)
  on_scene("terrain", "sea", { from = { 1, 1 }, to = { 2, 2 }, height = 0.5 })
  on_scene("walker", "villager", { { 0, 0 }, { 2, 0, wait = 1, height = 0 } }, { speed = 1, phase = 0.5, lit = true })
  on_scene("walls", "wall", { ["+y"] = { [1] = "window" } })
  for _, method in ipairs({ "ramp", "stairs" }) do
    call("Scene:" .. method, function(options)
      local scene = furnish({ size = { 3, 3 } })
      scene:ground(nil, { from = { 0, 0 }, to = { 2, 0 }, height = 1 })
      scene:walker("villager", { { 0, 0 }, { 0, 2 }, { 2, 1 } })
      scene:door(2, 0, "yard")
      scene:door(2, 2, "yard")
      scene[method](scene, options)
      return { scene:check(), gmm.json.encode(scene:data()) }
    end, { from = { 0, 1 }, to = { 1, 1 }, toward = "-y" })
  end
  call("Scene:hang", room.hang, room, "wall", 1, 0, "-y", { lift = 0 })
  call("scene.new", function(set, options)
    return gmm.light.render(gmm.scene.new(set, options), SMALL)
  end, kit.set, { size = { 2, 2 }, ceiling = 1, cutaway = { "+x" }, look_at = { 1, 1 }, start = { 1, 1 } })
  call(
    "scene.new",
    function(set, options)
      local scene = gmm.scene.new(set, options)
      scene:ground("land")
      scene:light("torch", 1, 1, 1)
      return { gmm.json.encode(scene:data()), gmm.light.render(scene, SMALL) }
    end,
    kit.set,
    {
      size = { 2, 2 },
      lights = { torch = { like = "fire", color = "#f80", cone = 90, by_day = 1 } },
      climate = {
        day = { { time = 0.1, sun = "#fff", sun_strength = 1, night = 1 }, { time = 0.6, sky = "#88f", exposure = 2 } },
        weather = { dust = { like = "fog", tint = "#fc8", mist = 0.5, indoors = 1 } },
        orbit = { sun_peak = 80, moon_peak = 0, rise = 10, sweep = -90 },
        glow = "#111",
        backdrop = "#000",
        bloom = 1,
      },
    }
  )
  call("scene.join", gmm.scene.join, { yard = outdoors })
  for _, scene in ipairs({ outdoors, room }) do
    local shot = { width = 48, height = 32, time = 0.9, weather = "rain", look_at = { 1, 1 }, seconds = 2, hide = {} }
    call("light.render", gmm.light.render, scene, shot):hash()
    call("light.timelapse", gmm.light.timelapse, scene, { width = 16, height = 16, from = 0, to = 1, frames = 2 })
    call("light.moment", gmm.light.moment, scene, { time = 0.3 })
    local tiles = call("light.tiles", gmm.light.tiles, scene, { size = 64, time = 0.9 })
    tiles:get(tiles.names[1])
  end
  call("light.trace", gmm.light.trace, room, { 1.5, 1.5, 0.9 }, { 1, 0, 0.1 })
  call("tiled", gmm.tiled, outdoors)
  call("love", gmm.love, outdoors, { rotate = true })
  fuzz.write("web", call("web.module", gmm.web.module, outdoors, { player = "villager", time = 0.5 }))
  local border = { "land", "sea", variants = 1, fray = 0.1, bands = { { "#fff", 0.3 } } }
  call("level.terrains", gmm.level.terrains, kit.tiles, kit.TERRAINS, { border })
  call("level.diamonds", gmm.level.diamonds, kit.tiles):start()
  call("level.strips", gmm.level.strips, kit.things:filter("crate")):start()
  call("level.paint_over", gmm.level.paint_over, kit.things, "art/paint")
  fuzz.write("things", call("pack", gmm.pack, kit.things:filter("crate"), { formats = { "tiled", "godot_tileset" } }))
  local level, crate = library("native.level"), kit.things:get("crate")
  level.paint(crate:layer("color"), crate, 0, 0)
  level.align(crate:layer("color"), crate)
  level.paths({
    width = 2,
    depth = 1,
    firm = { true, true },
    heights = { 0, 0.5 },
    slopes = { { dx = 0, dy = 0 }, { dx = 1, dy = 0 } },
    floors = { { 0, 0, 1.5, 1, 1, 0.9, 1 } },
    obstacles = { { 0, 0, 0.2, 1, 0, 1, 1 } },
    step = 0.3,
    floor_step = 0.6,
    headroom = 0.9,
    radius = 0.1,
  }, { 0.5, 0.5, 0 }, { { 0.5, 0.5, 1 } })
end
