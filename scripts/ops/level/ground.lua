--- Ground tiles cut to their cells, and the tiles between two terrains.

local Looks = require("ops.scene.looks")
local OPTIONS = require("ops.level.options")
local check = require("engine.check")
local lattice_at = require("ops.level.lattice")
local native = require("native.level")
local overlay = require("engine.overlay")
local plan = require("ops.level.plan")
local scales = require("engine.scales")
local text = require("native.text")

--- What meta.corners lists.
---@class gmm.Terrain
---@field name string
---@field solid boolean
---@field color integer[] for editors to show it by

---@class gmm.level.Fill
---@field terrain gmm.Terrain
---@field looks gmm.Look[]
---@field z number

---@class gmm.level.ground
local ground = {}

---@param set gmm.Set
---@return integer[]
local function lattice_of(set)
  local camera = plan.camera_of(set)
  local width, height = camera.tile[1], camera.tile[2]
  local format = "tiles of %gx%g pixels cannot meet exactly, as their corners fall between pixels; "
    .. "bake with tile = { %d, %d }, at a yaw of 45 or 0"
  return lattice_at(camera, 1) or check.fail(format, width, height, 2 * math.ceil(width / 2), 2 * math.ceil(height / 2))
end

--- The set, with the sprites that `changes` names cut to their cells and given those fields.
---@param set gmm.Set
---@param changes table<string, table>
---@return gmm.Set
local function cut(set, changes)
  local lattice = lattice_of(set)
  return set:map(function(image, name, meta)
    if not changes[name] then
      return image
    end
    local diamond = scales.follow(image, function(tile, scale)
      local steps = scale == 1 and lattice or lattice_at(set.info.camera, scale)
      return steps and native.cut(tile, steps)
    end)
    return diamond, overlay(meta, changes[name], { diamond = true })
  end)
end

--- Cuts ground tiles so that each pixel of a map belongs to exactly one.
---@param set gmm.Set
---@param names? string|string[] the models to cut, in all their turns and frames; globs are allowed. All by default
---@return gmm.Set
function ground.diamonds(set, names)
  plan.camera_of(set)
  local looks, wanted, changes = Looks.new(set), {}, {}
  for _, name in ipairs(names and looks:choices(names) or {}) do
    wanted[name] = check.member(looks.stems, name, "sprite")
  end
  for _, name in ipairs(set.names) do
    local stem = name:match("^[^#]*")
    local picked = not names or wanted[stem] or wanted[stem:match("^(.*)/%d+$")]
    changes[name] = picked and not name:find("%.shadow$") and {} or nil
  end
  return cut(set, changes)
end

--- The key of a set's info.terrains, which lists the tiles that have these corners.
---@param names string[]
---@return string
function ground.key(names)
  return table.concat(names, "\n")
end

---@param name string
---@return integer
local function seed_of(name)
  return tonumber(text.hash(name):sub(1, 7), 16)
end

---@param set gmm.Set
---@param name string
---@param given string|string[]|gmm.TerrainOptions
---@param changes table<string, table> filled in
---@return gmm.level.Fill
local function read_terrain(set, name, given, changes)
  local options =
    OPTIONS.terrain:read((type(given) ~= "table" or given[1]) and { tiles = given } or given --[[@as table]])
  local looks, terrain = Looks.new(set), { name = check.name(name, "a terrain's name"), solid = options.solid }
  local fill = { terrain = terrain, looks = {} }
  for i, choice in ipairs(looks:choices(options.tiles)) do
    fill.looks[i] = looks:find(choice, 0)
    for _, frame in ipairs(fill.looks[i].frames) do
      if changes[frame] and changes[frame].corners[1] ~= terrain then
        check.fail('"%s" is a tile of both %s and %s', choice, changes[frame].corners[1].name, name)
      end
      changes[frame] = { corners = { terrain, terrain, terrain, terrain }, solid = terrain.solid }
    end
  end
  local z, red, green, blue = native.surface(native.cut(set:get(fill.looks[1].frames[1]), lattice_of(set)))
  fill.z, terrain.color = z, { red, green, blue }
  return fill
end

--- Adds one tile, or its frames if either terrain is animated.
---@param set gmm.Set
---@param name string
---@param pair gmm.Look[] upper and lower
---@param meta table<string, any>
---@param draw fun(upper: gmm.Image, lower: gmm.Image, scale: number): gmm.Image
local function add_tile(set, name, pair, meta, draw)
  local timing, frames = #pair[1].frames > #pair[2].frames and pair[1] or pair[2], {}
  for frame = 0, #timing.frames - 1 do
    frames[frame + 1] = timing.frames[2] and name .. "/" .. frame or name
    set:add(frames[frame + 1], function()
      local images = {}
      for i, look in ipairs(pair) do
        images[i] = set:get(look.frames[frame * #look.frames // #timing.frames + 1])
      end
      local tile = scales.follow(images[1], function(upper, scale)
        local lower = scale == 1 and images[2] or scales.at(images[2], scale)
        return lower and draw(upper, lower, scale)
      end)
      return tile, overlay(meta, { frame = timing.frames[2] and frame })
    end)
  end
  if frames[2] then
    set:animate(name, frames, { fps = timing.fps })
  end
end

---@param set gmm.Set
---@param fills table<string, gmm.level.Fill>
---@param border gmm.Border
local function add_border(set, fills, border)
  local style = overlay(check.type(border, "a border", "table"))
  local upper, lower = check.member(fills, border[1], "terrain"), check.member(fills, border[2], "terrain")
  style[1], style[2] = nil, nil
  style = OPTIONS.border:read(style)
  local model, camera = border[1] .. "-" .. border[2], set.info.camera
  if (lower.z - upper.z) * camera.rise > 1 then
    check.fail("%s lies higher than %s, so it comes first in their border", border[2], border[1])
  end
  local bounds = { min = { -0.5, -0.5, math.min(lower.z, upper.z) }, max = { 0.5, 0.5, math.max(lower.z, upper.z) } }
  for mask = 1, 14 do
    local meta = { model = model, category = "borders", diamond = true, footprint = { 1, 1 }, bounds = bounds }
    local corners, names, digits, solids, tiles = {}, {}, "", 0, {}
    for i = 1, 4 do
      local bit = mask >> i - 1 & 1
      corners[i] = (bit == 1 and upper or lower).terrain
      names[i], digits, solids = corners[i].name, digits .. bit, solids + (corners[i].solid and 1 or 0)
    end
    meta.corners, meta.upper, meta.solid = corners, upper.terrain, solids >= 2
    if set.info.terrains[ground.key(names)] then
      check.fail("%s and %s need two different terrains, and have one border at most", border[1], border[2])
    end
    for variant = 1, style.variants do
      local name = ("%s_%s_%d"):format(model, digits, variant)
      local tile = { corners = mask, seed = seed_of(model), variant_seed = seed_of(name) }
      tile.upper_z, tile.lower_z = upper.z, lower.z
      local pair = { upper.looks[(variant - 1) % #upper.looks + 1], lower.looks[(variant - 1) % #lower.looks + 1] }
      add_tile(set, name, pair, meta, function(over, under, scale)
        local fields = overlay(style, tile, { rise = camera.rise * scale })
        return native.border(over, under, lattice_at(camera, scale) or {}, fields, style.bands)
      end)
      tiles[variant] = name
    end
    set.info.terrains[ground.key(names)] = tiles
  end
end

--- Names terrains, cuts their tiles to diamonds, and adds the tiles for every way that two of them can meet.
---@param set gmm.Set
---@param terrains table<string, string|string[]|gmm.TerrainOptions>
---@param borders? gmm.Border[]
---@return gmm.Set
function ground.terrains(set, terrains, borders)
  plan.camera_of(set)
  local fills, changes, by_corners = {}, {}, overlay(set.info.terrains)
  for name, given in pairs(check.type(terrains, "the terrains", "table")) do
    fills[name] = read_terrain(set, name, given, changes)
    local tiles = {}
    for i, look in ipairs(fills[name].looks) do
      tiles[i] = look.name
    end
    by_corners[ground.key({ name, name, name, name })] = tiles
  end
  local result = cut(set, changes)
  result.info.terrains = by_corners
  for _, border in ipairs(check.list(borders or {}, "the borders")) do
    add_border(result, fills, border)
  end
  return result
end

--- The terrains at the corners of these tiles, by name, and the place of each name in that list.
---@param frames gmm.Frame[]
---@return gmm.Terrain[]
---@return table<string, integer>
function ground.terrains_of(frames)
  local by_name, list, places = {}, {}, {}
  for _, frame in ipairs(frames) do
    for _, terrain in ipairs(frame.meta.corners or {}) do
      by_name[terrain.name] = terrain
    end
  end
  for name, terrain in pairs(by_name) do
    list[#list + 1], places[name] = terrain, #list + 1
  end
  return list, places
end

return ground
