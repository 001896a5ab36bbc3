--- Scenes as the web renderer takes them: plain data, and one atlas of the sprites that they use.
--- scripts/web/types.d.ts describes the data.

local Looks = require("ops.scene.looks")
local carried = require("ops.scene.carried")
local check = require("engine.check")
local climate = require("ops.light.custom.climate")
local constants = require("ops.light.constants")
local frames = require("ops.pack.frames")
local image = require("native.image")
local json = require("native.json")
local native = require("native.web")
local overlay = require("engine.overlay")
local pack = require("ops.pack")
local sprites = require("engine.set")
local views = require("ops.scene.view")

local MAX_ATLAS_SIDE = 4096

--- The step that each layer's values are rounded to.
local STEPS = { albedo = 4, normal = 8, height = 64, material = 8 }

--- Outdoors first, and then each building from its lowest storey up.
---@param given any
---@return gmm.Scene[]
local function scenes_of(given)
  local list = {}
  for name, scene in pairs(check.type(given, "the scenes", "table").derive and { given } or given) do
    if type(scene) ~= "table" or not (getmetatable(scene) or {}).derive then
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
  local looks, player = Looks.new(scene.set), model and { idle = {}, walk = {} }
  for name in pairs(scene:data().looks) do
    looks.used[name] = scene.looks.used[name]
  end
  for action, names in pairs(player or {}) do
    for turn = 0, 3 do
      names[turn + 1] = looks:find(model .. "/" .. action, turn).name
    end
  end
  return looks.used, player
end

---@param frame gmm.Frame
---@return number[]
local function rect_of(frame)
  local x, y = frames.from_pivot(frame)
  return { frame.x, frame.y, frame.width, frame.height, -x, -y, frame.z0 or 0, frame.z1 or 0 }
end

---@param set gmm.Set
---@param layers? string[]
---@return gmm.Layout
local function atlas_of(set, layers)
  local options = { layers = layers, max_size = MAX_ATLAS_SIDE, padding = 0, bleed = false, animations = false }
  local layout = pack(set, options):layout()
  if layout.pages[2] then
    check.fail("the scenes' sprites do not fit one atlas of %d pixels a side", MAX_ATLAS_SIDE)
  end
  return layout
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
---@return table<string, any> data its looks still name their sprites
local function describe(scene, model, named)
  local data, view = overlay(scene:data()), views.of(scene, {})
  data.frame, data.doors = { view.width, view.height }, json.array({})
  data.looks, data.player = looks_of(scene, model)
  data.weathers = climate.weathers(scene)
  for _, door in ipairs(scene:data().doors) do
    data.doors[#data.doors + 1] = named[door.to] and door or nil
  end
  return data
end

--- The names of the looks that walkers and the visitor wear.
---@param data table<string, any>
---@return table<string, true>
local function walking_looks(data)
  local worn = {}
  for _, walker in ipairs(data.walkers) do
    for _, leg in ipairs(walker.legs) do
      worn[leg.look] = true
    end
  end
  for _, names in pairs(data.player or {}) do
    for _, name in ipairs(names) do
      worn[name] = true
    end
  end
  return worn
end

--- Packs the sprites of the scenes' looks, and puts their rectangles in their place.
---@param scenes gmm.Scene[]
---@param described table[]
---@return table<string, gmm.Image> images by layer
local function pack_looks(scenes, described)
  -- A walker without a stamp casts the shadow of a post, whose one texel is filled from bottom to top.
  local set, stamps = sprites.new(), sprites.new():add("post", image.blank(1, 1, "#ff0000"))
  for i, scene in ipairs(scenes) do
    for _, look in pairs(described[i].looks) do
      for _, frame in ipairs(look.frames) do
        if not set:has(i .. "/" .. frame) then
          set:add(i .. "/" .. frame, (scene.set:get(frame)))
        end
      end
    end
    for name in pairs(walking_looks(described[i])) do
      for j, frame in ipairs(described[i].looks[name].frames) do
        local stamp = select(2, scene.set:get(frame)).stamp
        if stamp then
          stamps:add(("%d:%d/%s"):format(i, j, name), stamp)
        end
      end
    end
    for _, piece in ipairs(described[i].pieces) do
      if piece.casts and not stamps:has(i .. "/" .. piece.look) then
        stamps:add(i .. "/" .. piece.look, scene:stamp_of(described[i].looks[piece.look]))
      end
    end
  end

  local atlas, from_above = atlas_of(set, check.keys(STEPS)), atlas_of(stamps)
  for i, data in ipairs(described) do
    local lights, walking = carried_lights(scenes[i], data), walking_looks(data)
    data.post = rect_of(from_above.by_name.post)
    for name, look in pairs(data.looks) do
      local rects, bodies, stamp = {}, {}, from_above.by_name[i .. "/" .. name]
      for j, frame in ipairs(look.frames) do
        rects[j] = rect_of(atlas.by_name[i .. "/" .. frame])
        local body = from_above.by_name[("%d:%d/%s"):format(i, j, name)]
        bodies[j] = body and rect_of(body) or false
      end
      local top = look.meta.bounds.max[3]
      data.looks[name] = { frames = rects, fps = look.fps, top = top, stamp = stamp and rect_of(stamp) }
      data.looks[name].lights, data.looks[name].stamps = lights[name], walking[name] and bodies
    end
  end
  local images = { stamps = native.coarsen(from_above.pages[1].images.color, 1) }
  for layer, rounding in pairs(STEPS) do
    images[layer] = native.coarsen(atlas.pages[1].images[layer], rounding, layer == "height")
  end
  return images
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
  for i, scene in ipairs(scenes) do
    described[i] = describe(scene, model and check.name(model, "player"), named)
  end
  return {
    title = options.title or first:data().title,
    opening = { scene = first.name, time = options.time, weather = climate.weather(first, options.weather) },
    constants = constants,
    scenes = described,
  },
    pack_looks(scenes, described)
end
