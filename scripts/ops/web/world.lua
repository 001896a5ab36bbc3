--- Scenes as the web renderer takes them: plain data, and an atlas of the sprites that they use.
--- scripts/web/types.d.ts describes the data.

local Looks = require("ops.scene.looks")
local carried = require("ops.scene.carried")
local check = require("engine.check")
local climate = require("ops.light.custom.climate")
local constants = require("ops.light.constants")
local days = require("ops.web.days")
local is_scene = require("ops.scene.is_scene")
local json = require("native.json")
local overlay = require("engine.overlay")
local pack_looks = require("ops.web.atlas")
local shorten = require("ops.web.packed")
local stock_of = require("ops.web.stock")
local views = require("ops.scene.view")

--- Outdoors first, and then each building from its lowest storey up.
---@param given any
---@return gmm.Scene[]
local function scenes_of(given)
  local list = {}
  for name, scene in pairs(check.type(given, "the scenes", "table").derive and { given } or given) do
    if not is_scene(scene) then
      check.fail('"%s" must be a scene from gmm.scene, not %s', name, type(scene))
    end
    table.insert(list, scene)
  end
  local function rank(scene)
    return scene.ceiling and (scene.building or scene.name) or ""
  end
  table.sort(check.list(list, "the scenes", 1), function(a, b)
    return rank(a) < rank(b) or rank(a) == rank(b) and a.storey < b.storey
  end)
  return list
end

---@param scenes gmm.Scene[]
---@return table<string, gmm.Scene>
local function by_name(scenes)
  local named = {}
  for _, scene in ipairs(scenes) do
    for _, door in ipairs(scene.doors) do
      if not door.arrive then
        check.fail('the door to "%s" leads nowhere yet; pass the scenes through gmm.scene.join', door.to)
      end
    end
    if named[scene.name] then
      check.fail('two scenes are named "%s"; gmm.scene.join names them', scene.name)
    end
    named[scene.name] = scene
  end
  return named
end

--- The model of the first walker that every scene's sprites can show walking and standing.
---@param scenes gmm.Scene[]
---@return string?
local function default_player(scenes)
  for _, home in ipairs(scenes) do
    for _, walker in ipairs(home.walkers) do
      local everywhere = true
      for _, scene in ipairs(scenes) do
        local stems = scene.looks.stems
        everywhere = everywhere and stems[walker.model .. "/walk"] ~= nil and stems[walker.model .. "/idle"] ~= nil
      end
      if everywhere then
        return walker.model
      end
    end
  end
end

--- The looks that a scene and its visitor need, and the names of the visitor's.
---@param scene gmm.Scene
---@param model? string
---@return table<string, gmm.Look>
---@return table<string, string[]>?
local function looks_of(scene, model)
  local looks = Looks.new(scene.set)
  for name in pairs(scene:data().looks) do
    looks.used[name] = scene.looks.used[name]
  end
  if not model then
    return looks.used
  end
  local player, eight_ways = {}, true
  local function add(key, action, first)
    player[key] = {}
    for turn = 0, 3 do
      local look = looks:facing(model .. "/" .. action, first + turn)
      player[key][turn + 1], eight_ways = look.name, eight_ways and (look.meta.turns or 1) % 8 == 0
    end
  end
  add("idle", "idle", 0)
  add("walk", "walk", 0)
  if eight_ways then
    add("idle_diagonal", "idle", 0.5)
    add("walk_diagonal", "walk", 0.5)
  end
  return looks.used, player
end

--- The lights of the looks that walkers and the visitor wear.
---@param scene gmm.Scene
---@param data table<string, any> as describe has it
---@return table<string, gmm.Light[][]>
local function carried_lights(scene, data)
  local lights, count, most = {}, #data.lights, 0
  for name, look in pairs(scene:data().looks) do
    lights[name] = look.lights
  end
  for _, names in pairs(data.player or {}) do
    for _, name in ipairs(names) do
      local own, held = carried.of_look(scene, data.looks[name])
      lights[name], most = own, math.max(most, held)
    end
  end
  for _, walker in ipairs(data.walkers) do
    count = count + (walker.lights or 0)
  end
  if count + most > constants.max_lights then
    local format = '"%s" has %d lights and windows with those of the player; the limit is %d'
    check.fail(format, scene.name, count + most, constants.max_lights)
  end
  return lights
end

---@param scene gmm.Scene
---@param model? string
---@param named table<string, gmm.Scene>
---@param more string[]
---@return table<string, any> data its looks still name their sprites
local function describe(scene, model, named, more)
  local data, view = overlay(scene:data()), views.of(scene, {})
  data.frame, data.doors = { view.width, view.height }, json.array({})
  data.looks, data.player = looks_of(scene, model)
  data.carried = carried_lights(scene, data)
  data.weathers, data.climate = climate.weathers(scene), nil
  data.stock, data.kinds = stock_of(scene, more, data.looks)
  data.volume = data.volume and overlay(data.volume, { density = constants.voxels })
  for _, door in ipairs(scene:data().doors) do
    data.doors[#data.doors + 1] = named[door.to] and door or nil
  end
  return data
end

--- The names of each scene's sprites that the option `pieces` lists. Some scene must have each.
---@param scenes gmm.Scene[]
---@param listed string[]
---@return string[][]
local function listed_pieces(scenes, listed)
  local lists = {}
  for i in ipairs(scenes) do
    lists[i] = {}
  end
  for _, glob in ipairs(listed) do
    local found = false
    for i, scene in ipairs(scenes) do
      for _, name in ipairs(scene.looks:choices(glob)) do
        lists[i][#lists[i] + 1], found = scene.looks.stems[name] and name, found or scene.looks.stems[name] ~= nil
      end
    end
    if not found then
      check.unknown("sprite", glob, check.keys(scenes[1].looks.stems))
    end
  end
  return lists
end

---@param given gmm.Scene|table<string, gmm.Scene>
---@param options gmm.WebOptions
---@return table<string, any> manifest all but the images' addresses
---@return table<string, gmm.Image> images
return function(given, options)
  local scenes, described = scenes_of(given), {}
  local named = by_name(scenes)
  local first = check.member(named, options.scene or scenes[1].name, "scene")
  local model = options.player == nil and default_player(scenes) or options.player or nil
  local more, tables = listed_pieces(scenes, options.pieces), {}
  for i, scene in ipairs(scenes) do
    described[i] = describe(scene, model and check.name(model, "player"), named, more[i])
    described[i].day = days.add(tables, scene)
  end
  local images = pack_looks(scenes, described, options.max_size)
  for _, data in ipairs(described) do
    shorten(data)
  end
  return {
    title = options.title or first:data().title,
    opening = { scene = first.name, time = options.time, weather = climate.weather(first, options.weather) },
    constants = {
      days = tables,
      fixture = constants.fixture,
      switches = constants.switches,
      terms = constants.terms,
    },
    scenes = described,
  },
    images
end
