--- Shortens the long lists of a large map. scripts/web/packed.js spells them out again.

local json = require("native.json")
local overlay = require("engine.overlay")

local PLAIN_TILES = 128 * 128 -- a map of up to so many is left as it is

--- A list as runs, each a value and how often it comes, if that is shorter.
---@param list any[]
---@return any[]|{ runs: any[] }
local function shortened(list)
  local runs, last = {}, 0
  for i = 1, #list do
    if list[i] == list[i - 1] then
      runs[last] = runs[last] + 1
    elseif last > #list // 2 then
      return list
    else
      last = last + 2
      runs[last - 1], runs[last] = list[i], 1
    end
  end
  return { runs = runs }
end

--- Pieces as their sorts, which differ in more than x and y, and for each its sort, x and y.
---@param pieces gmm.PieceData[]
---@return { sorts: gmm.PieceData[], placed: number[] }
local function sorted(pieces)
  local sorts, numbers, placed = json.array({}), {}, json.array({})
  for i, piece in ipairs(pieces) do
    local x, y, z = table.unpack(piece.at)
    -- Its look and its bias, which tells a wall from an object, settle the rest.
    local key = ("%s %a %a %a %s"):format(piece.look, piece.bias, z, piece.ground or 0, piece.cutaway ~= nil)
    if not numbers[key] then
      local function moved(point)
        return { point[1] - x, point[2] - y, point[3] }
      end
      local body = piece.cutaway and { min = moved(piece.cutaway.min), max = moved(piece.cutaway.max) }
      numbers[key] = #sorts
      sorts[#sorts + 1] = overlay(piece, { at = moved(piece.at), cutaway = body })
    end
    placed[3 * i - 2], placed[3 * i - 1], placed[3 * i] = numbers[key], x, y
  end
  return { sorts = sorts, placed = placed }
end

---@param data table<string, any> a scene's, and the caller's own
return function(data)
  if #data.ground.tiles > PLAIN_TILES then
    data.ground, data.pieces = overlay(data.ground), sorted(data.pieces)
    for _, name in ipairs({ "tiles", "solid", "heights" }) do
      data.ground[name] = data.ground[name] and shortened(data.ground[name])
    end
  end
end
