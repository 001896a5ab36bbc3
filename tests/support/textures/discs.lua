-- Sprites for GPU textures, by names from "s1" to "s12": opaque tiles, and discs with soft and hard edges.
-- With `others`, those with odd numbers keep their shapes but have other colours.

local gmm = require("gmm")

return function(others)
  local set = gmm.sprites.new()
  for i = 1, 12 do
    local width, height, turn = 16 + i * 5 % 23, 14 + i * 7 % 19, others and i % 2 == 1 and 3 or 0
    local function wave(x, y, phase)
      return math.floor(128 + 110 * math.sin((x + y / 2) / 7 + i + phase + turn) + 10 * math.sin(x * y + i))
    end
    set:add(
      "s" .. i,
      gmm.image.new(width, height, function(x, y)
        local inside = 0.95 - math.sqrt(((2 * x + 1) / width - 1) ^ 2 + ((2 * y + 1) / height - 1) ^ 2)
        local alpha = ({ 1, inside * 3, inside * 1e6 })[i % 3 + 1]
        return wave(x, y, 0), wave(x, y, 0.7), wave(x, y, 2), math.floor(255 * math.max(math.min(alpha, 1), 0))
      end)
    )
  end
  return set
end
