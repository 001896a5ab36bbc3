-- For pipelines that measure the looks. Places are in pixels from the pivot.
local gmm = require("gmm")

local looking = {}

function looking.with(options, more)
  local both = {}
  for _, given in ipairs({ options, more }) do
    for name, value in pairs(given) do
      both[name] = value
    end
  end
  return both
end

function looking.set(build, options, frames)
  return gmm.iso.bake(
    gmm.iso.model({ name = "it", build = build, frames = frames }),
    looking.with({ stamp = false }, options)
  )
end

function looking.sprite(build, options)
  return (looking.set(build, options):get("it"))
end

-- Returns a function of x and y, which gives r, g, b and a.
function looking.reader(sprite, layer)
  local bytes, width, height = sprite:layer(layer or "color"):pixels(), sprite.width, sprite.height
  local left, top = sprite.pivot_x, sprite.pivot_y
  return function(x, y)
    x, y = math.floor(x + left), math.floor(y + top)
    if x < 0 or y < 0 or x >= width or y >= height then
      return 0, 0, 0, 0
    end
    return bytes:byte(4 * (y * width + x) + 1, 4 * (y * width + x) + 4)
  end
end

-- Calls visit(x, y, r, g, b, a) for each pixel that is not clear.
function looking.each(sprite, layer, visit)
  local at = looking.reader(sprite, layer)
  for y = -sprite.pivot_y, sprite.height - sprite.pivot_y - 1 do
    for x = -sprite.pivot_x, sprite.width - sprite.pivot_x - 1 do
      local r, g, b, a = at(x, y)
      if a > 0 then
        visit(x, y, r, g, b, a)
      end
    end
  end
end

function looking.hex(r, g, b, a)
  return a ~= 0 and ("#%02x%02x%02x"):format(r, g, b) or nil
end

-- How many pixels have each colour.
function looking.colors(sprite, layer, counts)
  counts = counts or {}
  looking.each(sprite, layer, function(_, _, ...)
    counts[looking.hex(...)] = (counts[looking.hex(...)] or 0) + 1
  end)
  return counts
end

function looking.linear(value)
  value = value / 255
  return value <= 0.04045 and value / 12.92 or ((value + 0.055) / 1.055) ^ 2.4
end

-- A Radiance picture, from light(x, y), which gives a grey. Rows are in runs, as programs save them.
function looking.hdr(width, height, light)
  local parts = { ("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n"):format(height, width) }
  for y = 0, height - 1 do
    local values, exponents = {}, {}
    for x = 0, width - 1 do
      local exponent = math.floor(math.log(light(x, y), 2) + 1e-9) + 1
      values[x + 1], exponents[x + 1] = math.floor(light(x, y) * 2 ^ (8 - exponent)), 128 + exponent
    end
    local channel = string.char(width, table.unpack(values))
    parts[y + 2] = string.char(2, 2, 0, width) .. channel:rep(3) .. string.char(width, table.unpack(exponents))
  end
  return table.concat(parts)
end

return looking
