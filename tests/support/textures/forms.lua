-- One optimized atlas for each form that a small download takes. forms.py says how they are drawn, and checks it.

local gmm = require("gmm")

local SIDE = 48

local function painted(pixel_at)
  local pixels = {}
  for i = 0, SIDE * SIDE - 1 do
    pixels[i + 1] = string.char(pixel_at(i % SIDE, i // SIDE))
  end
  return gmm.image.from_bytes(SIDE, SIDE, table.concat(pixels))
end

local function speckled(count)
  return painted(function()
    local n = math.random(count) - 1
    return n * 37 % 256, 255 - n, n * 101 % 256, n % 3 == 0 and 40 + n or 255
  end)
end

local smooth = painted(function(x, y)
  return 5 * x, 5 * y, 200 - 2 * x, math.min(8 * x + 1, 255)
end)

local FORMS = {
  grey = painted(function(x, y)
    return 3 * x + 2 * y, 3 * x + 2 * y, 3 * x + 2 * y, 255
  end),
  grey_alpha = painted(function(x, y)
    return 5 * x, 5 * x, 5 * x, 5 * y + 1
  end),
  palette_1 = speckled(2),
  palette_2 = speckled(4),
  palette_4 = speckled(16),
  palette_8 = speckled(200),
  rgba = smooth,
}
for name, image in pairs(FORMS) do
  local options = { formats = { "json", "godot", "love" }, optimize = true, padding = 0, trim = false }
  gmm.output(name, gmm.pack({ s = image }, options))
  gmm.output("sources/" .. name .. ".png", image)
end
gmm.output(
  "webp",
  gmm.pack({ s = smooth }, { formats = { "json", "godot" }, image_format = "webp", webp_quality = 80 })
)
gmm.output("sources/webp.png", smooth)
