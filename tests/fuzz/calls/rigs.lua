return function(fuzz, gmm)
  fuzz.natives("layout draw")
  local call = fuzz.call
  local boxes = { { "torso", 10, 14, 12, 20 }, { "head", 10, 2, 13, 14 }, { "upper_arm_r", 6, 15, 6, 12 } }
  boxes[4], boxes[5] = { "forearm_r", 6, 25, 5, 11 }, { "tail", 20, 28, 14, 5 }
  local parts, layout = require("support.puppet")({ boxes = boxes })
  layout.width, layout.height = 40, 44
  local reference = call("rig.compose", gmm.rig.compose, parts, layout)
  local keys = { { time = 0, curve = "out" }, { time = 0.2, angle = 12, curve = { 0.2, 0, 0.8, 1 } } }
  local function exported(options)
    local rig = gmm.rig(options)
    fuzz.write("spine", rig:spine())
    fuzz.write("dragonbones", rig:dragonbones())
    return rig:frames({ height = 16, fps = 2 })
  end
  local count = 0
  local function rigged(options)
    count = count + 1
    rawset(type(options) == "table" and options or {}, "name", "rig" .. count)
    return exported(options)
  end
  for field, value in pairs({
    meshes = { tail = { wave = { period = 0.5 }, bones = { "tail" } } },
    ik = { reach = { bone = "forearm_r" } },
    bones = { head = { joint = { 0.5, 0.9 }, parent = "torso", offset = { rotation = -4 } } },
    placements = { head = { cx = 16, cy = 9, scale = 1, rotation = -10 }, tail = false },
    variants = { winter = { parts = { torso = { recolor = { hue = 40, lightness = 0.1 } } } } },
    animations = { nod = { duration = 0.6, bones = { head = { rotate = keys } } }, idle = { amplitude = 1.5 } },
    layout = layout,
  }) do
    call("rig." .. field, function(given)
      local options = { parts = parts, layout = layout }
      options[field] = given
      return rigged(options)
    end, value)
  end
  call("rig", rigged, { parts = parts, reference = reference })
  local rig = gmm.rig({ name = "whole", parts = parts, layout = layout })
  fuzz.offer(rig, parts, reference)
  call("Rig:frames", rig.frames, rig, { animations = { "idle" }, height = 16, fps = 2 })
  call("Rig:image", rig.image, rig, "idle", 0.5, { scale = 0.5 })
  call("Rig:pose", rig.pose, rig, "idle", 0.5, { bone = "head", kind = "rotate", values = { 9 } })
  call("Rig:samples", rig.samples, rig, "idle")
  call("rig.solve", gmm.rig.solve, reference, parts, { hints = { head = { 10, 2, 13, 14 } }, count = 5 })
  call("rig.pictures.compare", gmm.rig.pictures.compare, reference, parts, layout)
  call("rig.pictures.montage", gmm.rig.pictures.montage, parts)
  local sheet =
    gmm.image.compose(gmm.image.new(64, 32), { { (parts:get("torso")), 0, 0 }, { (parts:get("head")), 32, 0 } })
  call("rig.segment", gmm.rig.segment, sheet, { grid = { 2, 1 }, names = { "torso", "head" } })
  pcall(rigged, { sheet = sheet, reference = reference })
end
