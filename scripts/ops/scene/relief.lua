--- The heights of a scene's ground. A tile is level, or a slope: a plane that rises along one axis.

local check = require("engine.check")
local overlay = require("engine.overlay")

--- Internal.
---@class gmm.Slope
---@field kind "ramp"|"stairs"
---@field toward gmm.Side
---@field rise number over one tile
---@field dx number the rise along x
---@field dy number
---@field origin? string the call that joined it to the ground at both ends

---@class gmm.scene.relief
local relief = {
  HIGHEST = 16,
  --- The step that leads to the tile on each side.
  WAYS = { ["+x"] = { 1, 0 }, ["-x"] = { -1, 0 }, ["+y"] = { 0, 1 }, ["-y"] = { 0, -1 } },
}

local STEEPEST = 1.2 -- what a walker climbs in four steps
local LEVEL = 1e-6

--- The height of a tile's plane at a point, which may be on its edge.
---@param scene gmm.Scene
---@param column integer
---@param row integer
---@param x number
---@param y number
---@return number
function relief.on_tile(scene, column, row, x, y)
  local index = column + row * scene.size[1] + 1
  local height, slope = scene.heights[index] or 0, scene.slopes[index]
  return slope and height + slope.dx * (x - column - 0.5) + slope.dy * (y - row - 0.5) or height
end

--- The ground's height at a point, given from the scene's corner.
---@param scene gmm.Scene
---@param x number
---@param y number
---@return number
function relief.at(scene, x, y)
  if not scene.hilly then
    return 0
  end
  local column = math.max(math.min(math.floor(x), scene.size[1] - 1), 0)
  return relief.on_tile(scene, column, math.max(math.min(math.floor(y), scene.size[2] - 1), 0), x, y)
end

--- Makes a tile level at the height, and gives it the kind of cliff. A function that gives no height leaves both.
---@param scene gmm.Scene
---@param x integer
---@param y integer
---@param options gmm.TerrainRegionOptions
function relief.raise(scene, x, y, options)
  local index, height = x + y * scene.size[1] + 1, options.height
  if type(height) == "function" then
    height = height(x, y)
    if height == nil then
      return
    elseif not (type(height) == "number" and height >= 0 and height <= relief.HIGHEST) then
      check.number(height, ("the height at (%d, %d)"):format(x, y), 0, relief.HIGHEST)
    end
  end
  if height then
    scene.heights[index], scene.slopes[index] = height, nil
    scene.hilly = scene.hilly or height > 0
  end
  scene.cliffs[index] = options.cliff or scene.cliffs[index]
end

--- Slopes the tiles from one corner to another, up from the height `foot`.
---@param scene gmm.Scene
---@param from integer[]
---@param to integer[]
---@param slope { kind: "ramp"|"stairs", toward: gmm.Side, rise: number, foot: number, cliff?: string, origin?: string }
function relief.tilt(scene, from, to, slope)
  local way, rise = relief.WAYS[slope.toward], slope.rise
  local along = way[1] ~= 0 and 1 or 2
  local tilted = { kind = slope.kind, toward = slope.toward, rise = rise, origin = slope.origin }
  tilted.dx, tilted.dy, scene.hilly, scene.derived = way[1] * rise, way[2] * rise, true, {}
  for y = from[2], to[2] do
    for x = from[1], to[1] do
      local at, index = along == 1 and x or y, x + y * scene.size[1] + 1
      local steps = way[along] > 0 and at - from[along] or to[along] - at
      scene.heights[index], scene.slopes[index] = slope.foot + rise * (steps + 0.5), tilted
      scene.cliffs[index] = slope.cliff or scene.cliffs[index]
    end
  end
end

--- The height of the ground just past one side of a region, if it is the same all along.
---@param scene gmm.Scene
---@param from integer[]
---@param to integer[]
---@param way integer[]
---@return number? height
---@return string? why there is none
function relief.past(scene, from, to, way)
  local along = way[1] ~= 0 and 1 or 2
  local line, found = way[along] > 0 and to[along] + 1 or from[along] - 1, nil
  if line < 0 or line >= scene.size[along] then
    return nil, "outside the scene"
  end
  for across = from[3 - along], to[3 - along] do
    local tile = { [along] = line, [3 - along] = across }
    local height = relief.on_tile(scene, tile[1], tile[2], tile[1] + (1 - way[1]) / 2, tile[2] + (1 - way[2]) / 2)
    if found and math.abs(height - found) > LEVEL then
      return nil, "uneven"
    end
    found = height
  end
  return found
end

--- For a message: the ground past each side of a region.
---@param scene gmm.Scene
---@param from integer[]
---@param to integer[]
---@return string
local function surroundings(scene, from, to)
  local parts = {}
  for side, way in pairs(relief.WAYS) do
    local height, fault = relief.past(scene, from, to, way)
    parts[#parts + 1] = side .. (height and " %.4g" or " %s"):format(height or fault)
  end
  return table.concat(parts, ", ")
end

---@param scene gmm.Scene
---@param from integer[]
---@param to integer[]
---@param given? gmm.Side
---@return gmm.Side toward
---@return number foot
---@return number head
local function ends_of(scene, from, to, given)
  local sides, foot, head = {}, 0, 0
  for side, way in pairs(relief.WAYS) do
    local low, high = relief.past(scene, from, to, { -way[1], -way[2] }), relief.past(scene, from, to, way)
    if (given or side) == side and low and high and high > low + LEVEL then
      sides[#sides + 1], foot, head = side, low, high
    end
  end
  if sides[2] then
    check.fail("the ground rises toward both %s and %s here; choose with toward", sides[1], sides[2])
  elseif not sides[1] then
    local format = "a slope needs level ground past both its ends, and higher ground %s; set the heights first"
    local higher = given and "toward " .. given or "past one"
    check.fail(format .. ". Past (%d, %d) it is: %s", higher, from[1], from[2], surroundings(scene, from, to))
  end
  return sides[1], foot, head
end

--- Slopes a region from the ground at its foot to that at its head.
---@param scene gmm.Scene
---@param kind "ramp"|"stairs"
---@param options gmm.SlopeOptions
---@param origin string
function relief.slope(scene, kind, options, origin)
  local from, to = scene:region(options)
  local toward, foot, head = ends_of(scene, from, to, options.toward)
  local way = relief.WAYS[toward]
  local along = way[1] ~= 0 and 1 or 2
  local rise = (head - foot) / (to[along] - from[along] + 1)
  if rise > STEEPEST + LEVEL then
    local format = "a climb of %.4g needs at least %d tiles, since a slope rises by %g a tile at most"
    check.fail(format, head - foot, math.ceil((head - foot) / STEEPEST - LEVEL), STEEPEST)
  end
  local slope = { kind = kind, toward = toward, rise = rise, foot = foot, cliff = options.cliff, origin = origin }
  relief.tilt(scene, from, to, slope)
end

--- Puts a piece, and its lights, at its lift over what it stands on. Their tables are replaced, since data that was
--- given out earlier holds them.
---@param scene gmm.Scene
---@param piece gmm.Piece
function relief.settle(scene, piece)
  piece.ground = relief.at(scene, piece.at[1], piece.at[2])
  local z = (piece.support and piece.support.at[3] or piece.height or piece.ground) + piece.lift
  if z ~= piece.at[3] then
    for i, light in ipairs(piece.lights or {}) do
      piece.lights[i] = overlay(light, { at = { light.at[1], light.at[2], light.at[3] + z - piece.at[3] } })
    end
    piece.at = { piece.at[1], piece.at[2], z }
  end
end

return relief
