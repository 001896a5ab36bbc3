-- A project module that makes seeded random sets: noise with holes inside clear margins, under awkward names.

local gmm = require("gmm")

local ODD = { "two words", 'say "hi"', "v1.2.final", "金币", "it's", "a&b<c>", "what??!", "deep/er/one", "100%d" }

local function noise(opaque)
  local width, height = math.random(2, 24), math.random(2, 24)
  local left, top = math.random(0, 3), math.random(0, 3)
  return gmm.image.new(left + width + math.random(0, 2), top + height + math.random(0, 2), function(x, y)
    local inside = x >= left and y >= top and x < left + width and y < top + height and math.random() < 0.9
    local alpha = (opaque or math.random() < 0.7) and 255 or math.random(254)
    return math.random(0, 255), math.random(0, 255), math.random(0, 255), inside and alpha or 0
  end)
end

-- With opaque, no pixel is partly clear, so that a browser's premultiplying changes none.
return function(opaque)
  local set = gmm.sprites.new()
  for _, name in ipairs(ODD) do
    set:add(name, noise(opaque))
  end
  for i = 1, 11 do
    set:add("run_" .. i, noise(opaque):crop(0, 0, 12, 9))
  end
  for i = 1, 10 do
    set:add("thing " .. string.char(96 + i), noise(opaque))
  end
  set:add("twin", (set:get("金币")))
  set:add("shifted twin", set:get("金币"):crop(-2, -1, 40, 40))
  set:add("long", noise(opaque):resize({ width = 60, height = 3, filter = "nearest" }))
  set:add("tall", noise(opaque):resize({ width = 3, height = 60, filter = "nearest" }))
  set:add("nothing", gmm.image.new(7, 5))
  set:add("dot", gmm.image.new(1, 1, "#123456"))
  return set
end
