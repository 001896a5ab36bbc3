return function(fuzz, gmm)
  local a = gmm.image.new(3, 5, "#c04020"):crop(-1, -1, 6, 7):with_pivot(2, 3)
  local set = gmm.sprites.merge({ walk_1 = a, walk_2 = gmm.image.new(9, 2, "#204080") })
  for _, format in ipairs({ "json", "phaser", "aseprite", "libgdx", "spine" }) do
    local before = gmm.json.encode(library("engine.check").keys(fuzz.disk))
    fuzz.write(format, gmm.pack(set, { formats = { format }, borders = { walk_1 = { 1, 1, 1, 1 } } }))
    for name in pairs(fuzz.disk) do
      if not (name:find("png$") or name:find("anims")) and not before:find('"' .. name .. '"', 1, true) then
        fuzz.file(name, nil, gmm.image.unpack)
      end
    end
  end
  local box = { x = 0, y = 0, w = 2, h = 2 }
  local frame = { frame = box, verticesUV = { { 0, 0 }, { 2, 0 }, { 0, 2 } }, triangles = { { 0, 1, 2 } } }
  local slice = { name = "a", keys = { { frame = 0, bounds = box, center = box, pivot = { x = 1, y = 1 } } } }
  local meshed = { frames = { a = frame }, meta = { image = "json.png", slices = { slice } } }
  fuzz.file("meshed.json", gmm.json.encode(meshed), gmm.image.unpack)
  fuzz.write("baked", gmm.pack(require("fuzz.kit").things:filter("crate")))
  fuzz.file("baked.json", nil, function(name)
    return gmm.pack(gmm.image.unpack(name))
  end)
end
