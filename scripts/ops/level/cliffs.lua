--- The tiles of cliffs, ramps and stairs: which there are, and what they are called.

local OPTIONS = require("ops.level.options").cliff
local bake = require("ops.iso.bake")
local check = require("engine.check")
local materials = require("ops.iso.materials")
local model = require("ops.iso.model")
local overlay = require("engine.overlay")
local plan = require("ops.level.plan")
local rockwork = require("ops.level.rockwork")

--- Internal: what a set's info.cliffs holds by name.
---@class gmm.CliffKind: gmm.CliffOptionsRead
---@field name string
---@field variants integer

--- One sprite, as its meta.cliff tells it. A cap is the course under a rim, and a body any course below.
---@class gmm.CliffTile
---@field kind string
---@field part "cap"|"body"|"ramp"|"stairs"
---@field sides integer a bit for each of -y, +x, +y and -x at which the ground drops
---@field depth? number how far a course goes down from its pivot
---@field short? true that is less than a step
---@field variant? integer
---@field toward? gmm.Side
---@field rise? number

---@class gmm.level.cliffs
local cliffs = {}

--- Sprites that meet have hard edges, and a line round each would draw the grid.
local LOOK = { outline = false, antialias = false, stamp = false, ground = false, shadow = false, reach = 0.3 }

---@param name string
---@param given gmm.CliffOptions
---@return gmm.CliffKind
function cliffs.kind(name, given)
  local kind = overlay(OPTIONS:read(check.type(given, ('the cliff "%s"'):format(name), "table")), { name = name })
  for _, field in ipairs({ "face", "rim", "tread" }) do
    if kind[field] then
      materials.resolve(kind[field])
    end
  end
  kind.variants = kind.variants or kind.rough > 0 and 4 or 1
  return kind
end

--- Such as cliff_rock_cap_0110_2, or cliff_rock_ramp_0100_+y_500.
---@param kind gmm.CliffKind
---@param tile gmm.CliffTile
---@return string
function cliffs.name(kind, tile)
  local sides = tile.sides
  local stem = ("cliff_%s_%s_%d%d%d%d"):format(
    kind.name,
    tile.part,
    sides & 1,
    sides >> 1 & 1,
    sides >> 2 & 1,
    sides >> 3
  )
  if tile.toward then
    return ("%s_%s_%.0f"):format(stem, tile.toward, 1000 * tile.rise)
  end
  return ("%s_%d%s"):format(stem, tile.variant, tile.short and ("_%.0f"):format(1000 * tile.depth) or "")
end

--- A function that adds a tile to the set unless it is there, and returns its name. Nothing is baked yet.
---@param set gmm.Set
---@return fun(kind: gmm.CliffKind, tile: gmm.CliffTile): string
function cliffs.maker(set)
  local camera, add = set.info.camera, nil
  local view = { faced = plan.faced_sides(camera), across = 1 / math.max(camera.tile[2], 8) }
  view.up = 1 / math.max(camera.rise, 8)
  return function(kind, tile)
    local name = cliffs.name(kind, tile)
    if not set:has(name) then
      tile = overlay(tile, { kind = kind.name })
      local params = { kind = kind, tile = tile, view = view }
      local source = model.declare({ name = name, category = "cliffs", params = params, build = rockwork })
      add = add or bake.matching(set, LOOK)
      add(set, source, { cliff = tile })
    end
    return name
  end
end

--- What an editor paints with: every cap, the bodies that show, and slopes that rise by one course.
---@param kind gmm.CliffKind
---@param seen integer
---@return gmm.CliffTile[]
local function tiles_of(kind, seen)
  local tiles = { { part = "cap", sides = 0, depth = kind.step, variant = 1 } }
  for _, part in ipairs({ "cap", "body" }) do
    for sides = 1, 15 do
      for variant = 1, (part == "cap" or sides & seen == sides) and kind.variants or 0 do
        tiles[#tiles + 1] = { part = part, sides = sides, depth = kind.step, variant = variant }
      end
    end
  end
  for _, part in ipairs({ "ramp", "stairs" }) do
    for i, side in ipairs(plan.SIDES) do
      local flanks = i % 2 == 1 and 10 or 5
      for sides = 0, flanks do
        local tile = { part = part, sides = sides, toward = side.name, rise = math.min(kind.step, 1) }
        tiles[#tiles + 1] = sides & flanks == sides and tile or nil
      end
    end
  end
  return tiles
end

--- A copy of the set, to which tiles can be added.
---@param set gmm.Set
---@return gmm.Set
function cliffs.copy(set)
  return set:filter(function()
    return true
  end)
end

--- Returns the set with the tiles of cliffs, ramps and stairs of these kinds, in its own camera and style.
---@param set gmm.Set
---@param kinds table<string, gmm.CliffOptions>
---@return gmm.Set
function cliffs.add(set, kinds)
  local seen, result = plan.seen_sides(plan.camera_of(set)), cliffs.copy(set)
  local known, make = overlay(set.info.cliffs), cliffs.maker(result)
  if next(check.type(kinds, "the kinds of cliff", "table")) == nil then
    check.fail('name at least one kind of cliff, as in { rock = { rim = "grass" } }')
  end
  for name, given in pairs(kinds) do
    if known[check.name(name, "a kind of cliff")] or name:find("[#/]") then
      check.fail('a kind of cliff needs a new name without "#" or "/", not "%s"', name)
    end
    known[name] = cliffs.kind(name, given)
    for _, tile in ipairs(tiles_of(known[name], seen)) do
      make(known[name], tile)
    end
  end
  result.info.cliffs = known
  return result
end

return cliffs
