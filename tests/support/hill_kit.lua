-- Seeded hills for the specs of heights, as the source of a project's hills.lua.
return [=[
local gmm = require("gmm")
local hills = {}

-- Nothing is lit, so the colours that an editor shows are the albedo of a scene.
local function flat(from) return { from = from, unlit = true } end
local function block(from, to, color)
  local look = { rays = 16, outline = false, antialias = false }
  return gmm.iso.model({ look = look, build = function(m) m:box({ from = from, to = to, material = flat(color) }) end })
end

hills.KINDS = {
  rock = { face = flat("#998877"), rim = flat("#109010"), tread = flat("#ccaa66"), variants = 2 },
  wall = { face = flat("brick"), rough = 0, step = 0.75 },
}

function hills.sprites(options)
  return gmm.iso.bake({
    land = block({ -0.5, -0.5, -0.1 }, { 0.5, 0.5, 0 }, "#20c020"),
    sea = block({ -0.5, -0.5, -0.2 }, { 0.5, 0.5, -0.14 }, "#2020c0"),
    crate = block({ -0.2, -0.2, 0 }, { 0.2, 0.2, 1.5 }, "#ff00ff"),
  }, options)
end

-- Patches at random heights, in whole steps if one is given, with slopes wherever one fits.
function hills.scene(set, seed, size, step)
  local random, scene = library("engine.random").new("hills " .. seed), gmm.scene.new(set, { size = { size, size } })
  local function tile() return { random:int(0, size - 1), random:int(0, size - 1) } end
  local function kind() return set.info.cliffs and random:pick({ "rock", "rock", step and "rock" or "wall" }) end
  scene:ground("land")
  for _ = 1, size * size // 5 do
    local from, height = tile(), step and step * random:int(0, 4) or random:float(0, 2)
    local to = { math.min(from[1] + random:int(0, 3), size - 1), math.min(from[2] + random:int(0, 3), size - 1) }
    scene:ground(nil, { from = from, to = to, height = height, cliff = kind() })
  end
  for _ = 1, size * size // 2 do
    local from = tile()
    local to = { from[1] + random:int(0, 1), from[2] + random:int(0, 1) }
    pcall(random:chance(0.5) and scene.ramp or scene.stairs, scene, { from = from, to = to, cliff = kind() })
  end
  scene:ground(false, { from = tile(), height = 0 })
  return scene
end

-- For each pixel of a shot, the height of the exact relief that it shows, by a ray through each tile's solid.
local function exact(data, view, left, top)
  local right, down, rise, heights = data.camera.right, data.camera.down, data.camera.rise, {}
  local area, slopes = right[1] * down[2] - right[2] * down[1], {}
  local eye_x, eye_y = -right[2] * rise / area, right[1] * rise / area
  local function under(column, row)
    local across, below = column + 0.5 - left, row + 0.5 - top
    return (across * down[2] - below * right[2]) / area, (below * right[1] - across * down[1]) / area
  end
  for _, slope in ipairs(data.ground.slopes) do slopes[slope[1]] = slope end
  local function surface(column, row, x, y)
    local index = column + row * data.size[1]
    if column < 0 or row < 0 or column >= data.size[1] or row >= data.size[2] or data.ground.tiles[index + 1] == 0 then
      return nil
    end
    local slope = slopes[index] or { 0, 0, 0 }
    return data.ground.heights[index + 1] + slope[2] * (x - column - 0.5) + slope[3] * (y - row - 0.5), slope
  end
  for row = 0, data.size[2] - 1 do
    for column = 0, data.size[1] - 1 do
      local high = surface(column, row, column + 0.5, row + 0.5)
      local x = math.floor(left + right[1] * (column + 0.5) + right[2] * (row + 0.5))
      local y = math.floor(top + down[1] * (column + 0.5) + down[2] * (row + 0.5))
      local wide = math.ceil((math.abs(right[1]) + math.abs(right[2])) / 2) + 1
      local tall = math.ceil((math.abs(down[1]) + math.abs(down[2])) / 2) + 1
      for py = y - tall - math.ceil(((high or 0) + 0.6) * rise), high and y + tall or -1e3 do
        for px = x - wide, x + wide do
          local x0, y0 = under(px, py)
          local base, slope = surface(column, row, x0, y0)
          local low, best = -1e-9, 1e9
          local function keep(factor, limit) -- factor * z <= limit
            if math.abs(factor) < 1e-9 then best = limit < 0 and -1 or best
            elseif factor > 0 then best = math.min(best, limit / factor)
            else low = math.max(low, limit / factor) end
          end
          keep(eye_x, column + 1 - x0); keep(-eye_x, x0 - column); keep(eye_y, row + 1 - y0); keep(-eye_y, y0 - row)
          keep(1 - slope[2] * eye_x - slope[3] * eye_y, base)
          if low <= best then heights[px + py * view.width] = math.max(heights[px + py * view.width] or 0, best) end
        end
      end
    end
  end
  return heights, surface, function(column, row, z)
    local x, y = under(column, row)
    return x + eye_x * z, y + eye_y * z
  end
end

-- Counts the pixels of the relief, those that are empty or show something behind it, and those that lie off it.
-- A sprite lands on a whole pixel, so the relief is judged a pixel either way.
function hills.faults(scene)
  local data, tile = scene:data(), scene.set.info.camera.tile
  local view = { width = math.ceil(tile[1] * (data.size[1] + 1)) }
  view.height = math.ceil(tile[2] * data.size[1] + 8 * data.camera.rise)
  local left, top = scene:project({ 0, 0, 0 }, view)
  local heights, surface, point = exact(data, view, left, top)
  local bytes, found = scene:gbuffer(view):layer("height"):pixels(), { pixels = 0, empty = 0, behind = 0, astray = 0 }
  local pixel, reach, whole = 1 / data.camera.rise, 0.26 + 1 / tile[2], scene.looks.used.land.meta.diamond
  for at = 0, view.width * view.height - 1 do
    local high, low, _, alpha = bytes:byte(4 * at + 1, 4 * at + 4)
    local z, least = -4 + 24 * (high << 8 | low) / 65535, heights[at]
    for _, step in ipairs(least and { -1, 1, -view.width, view.width } or {}) do
      least = least and heights[at + step] and math.min(least, heights[at + step])
    end
    if least then
      found.pixels = found.pixels + 1
      found.empty = found.empty + (alpha == 0 and 1 or 0)
      found.behind = found.behind + (alpha > 0 and z < least - 0.1 - pixel and 1 or 0)
    end
    if alpha > 0 then
      local x, y = point(at % view.width, at // view.width, z)
      local lowest, highest = math.huge, -math.huge
      for row = math.floor(y - reach), math.floor(y + reach) do
        for column = math.floor(x - reach), math.floor(x + reach) do
          for corner = 0, 3 do
            local across = math.max(math.min(x + (corner % 2 * 2 - 1) * reach, column + 1), column)
            local down = math.max(math.min(y + (corner // 2 * 2 - 1) * reach, row + 1), row)
            local height = surface(column, row, across, down)
            lowest, highest = math.min(lowest, height or -0.1 - pixel), math.max(highest, height or -math.huge)
          end
        end
      end
      -- Level ground is exact, but for the sides of tiles that fall between pixels. Elsewhere rocks stand on the rim.
      local over, under = lowest == highest and 0.005 or 0.24, lowest == highest and whole and 0.005 or pixel
      found.astray = found.astray + ((z > highest + over or z < lowest - under) and 1 or 0)
    end
  end
  return found
end

return hills
]=]
