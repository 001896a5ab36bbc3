--- A scene as one of Godot's. Nodes are named for what they are and where, so an edit elsewhere leaves their paths.

local Document = require("ops.godot.document")
local Space = require("ops.godot.space")
local boxes = require("ops.scene.boxes")
local day = require("ops.godot.day")
local footing = require("ops.scene.footing")
local godot_text = require("ops.export.godot_text")
local models = require("ops.godot.models")
local overlay = require("engine.overlay")
local terrain = require("ops.godot.terrain")

local made_of = godot_text.made_of

local LIGHTS_A_BATCH = 8 -- Compatibility's default
local SMALL = 64 -- tiles a side
local ORIGIN, OBSTACLES = { 0, 0, 0 }, "gmm_obstacles"

--- Internal.
---@class gmm.godot.Writing
---@field document gmm.godot.Document
---@field scene gmm.Scene
---@field data gmm.SceneData
---@field space gmm.godot.Space

---@param what string
---@param at number[]
---@return string
local function name_at(what, at)
  return ("%s_%d_%d"):format(what, math.floor(at[1]), math.floor(at[2]))
end

---@param job gmm.godot.Writing
---@param look string
---@return gmm.godot.Choice
---@return table facing
local function choice_of(job, look)
  local choice = models.choice(look, job.scene.looks.used[look].meta)
  return choice, Space.facing(choice.turn / choice.turns + choice.front)
end

---@param job gmm.godot.Writing
---@param body string
---@param box number[] x0, y0, x1, y1, and its two heights in either order
---@param origin number[]
---@param group? string
local function add_box(job, body, box, origin, group)
  local size = { box[3] - box[1], box[4] - box[2], math.max(math.abs(box[6] - box[5]), 0.01) }
  local middle = { (box[1] + box[3]) / 2, (box[2] + box[4]) / 2, (box[5] + box[6]) / 2 }
  for axis = 1, 3 do -- equal shapes are shared
    size[axis], middle[axis] = math.floor(size[axis] * 1e4 + 0.5) / 1e4, middle[axis] - origin[axis]
  end
  job.document:node(body, group and "Obstacle" or "Floor", "CollisionShape3D", {
    transform = job.space:transform(middle),
    shape = job.document:resource("BoxShape3D", { size = job.space:vector(size) }),
  }, group)
end

---@param job gmm.godot.Writing
---@param parent string
---@param light gmm.Light
---@param origin number[]
---@param name string
local function add_lamp(job, parent, light, origin, name)
  local at = job.space:transform(boxes.sum(light.at, { -origin[1], -origin[2], -origin[3] }))
  local properties = overlay(job.space:lamp(light), { script = job.document:script("lamp"), transform = at })
  job.document:node(parent, name, "Node3D", properties)
end

---@param job gmm.godot.Writing
local function add_ground(job)
  local document, ground, width, scale = job.document, job.data.ground, job.data.size[1], job.space.height_scale
  local looks, sprites, heights, cliffs = {}, {}, ground.heights or {}, ground.cliffs or {}
  for i, name in ipairs(ground.looks) do
    looks[i] = { frames = job.data.looks[name].frames, fps = job.data.looks[name].fps }
  end
  local function lay(tile, look, z)
    table.move({ look - 1, tile % width + 0.5, z * scale, tile // width + 0.5 }, 1, 4, #sprites + 1, sprites)
  end
  for index, look in ipairs(ground.tiles) do
    if look > 0 then
      lay(index - 1, look, heights[index] or 0)
    end
  end
  for i = 1, #cliffs, 3 do
    lay(table.unpack(cliffs, i, i + 2))
  end
  local node = document:node(".", "Ground", "Node3D", {
    script = document:script("ground"),
    atlas = document:atlas(),
    looks = godot_text.list(looks),
    sprites = made_of("PackedFloat32Array", sprites),
    shade = made_of("PackedVector3Array", terrain.shade(job.scene, scale)),
  })
  local body = document:node(node, "Body", "StaticBody3D")
  local surface = { data = made_of("PackedVector3Array", terrain.surface(job.scene, scale)), backface_collision = true }
  document:node(body, "Surface", "CollisionShape3D", { shape = document:resource("ConcavePolygonShape3D", surface) })
  for _, box in ipairs(terrain.barriers(job.scene)) do
    add_box(job, body, box, ORIGIN, OBSTACLES)
  end
end

--- Each piece has its own lights and body, which go where it is moved.
---@param job gmm.godot.Writing
local function add_pieces(job)
  local document, data, nodes, bodies = job.document, job.data, {}, {}
  local folder = document:node(".", "Pieces", "Node3D")
  for i, piece in ipairs(data.pieces) do
    local choice, facing = choice_of(job, piece.look)
    local cut_away = data.ceiling and piece.cutaway
    nodes[i] = document:node(folder, name_at(choice.model, piece.at), "Node3D", {
      script = document:script("sprite"),
      atlas = document:atlas(),
      transform = job.space:transform(piece.at),
      model = choice.model,
      action = choice.action ~= "" and choice.action or nil,
      facing = choice.turn + choice.front > 0 and facing or nil,
      bias = piece.bias,
      lit = false,
      window = piece.window,
      casts_shadow = (piece.blocks or not data.ceiling and piece.casts) == true,
      visible = not cut_away,
      ["metadata/role"] = piece.role,
    }, piece.cutaway and "gmm_cutaway")
  end
  for _, kind in ipairs({ { data.obstacles, OBSTACLES }, { data.floors } }) do
    for _, box in ipairs(kind[1]) do
      bodies[box[7]] = bodies[box[7]] or document:node(nodes[box[7]], "Body", "StaticBody3D")
      add_box(job, bodies[box[7]], box, data.pieces[box[7]].at, kind[2])
    end
  end
  local loose = document:node(".", "Lights", "Node3D")
  for _, light in ipairs(data.lights) do
    local piece = data.pieces[light.piece]
    if piece and not (data.ceiling and piece.cutaway) then -- what is hidden still shines
      add_lamp(job, nodes[light.piece], light, piece.at, light.kind)
    else
      add_lamp(job, loose, light, ORIGIN, name_at(light.kind, light.at))
    end
  end
end

---@param job gmm.godot.Writing
local function add_walkers(job)
  local document, space = job.document, job.space
  local folder = document:node(".", "Walkers", "Node3D")
  for _, walker in ipairs(job.data.walkers) do
    local legs, model = {}, nil
    for i, leg in ipairs(walker.legs) do
      local choice, facing = choice_of(job, leg.look)
      legs[i] = { from = space:vector(leg.from), to = space:vector(leg.to), seconds = leg.seconds + 0.0 }
      legs[i].action, legs[i].facing, model = choice.action, facing, choice.model
    end
    document:node(folder, walker.model, "Node3D", {
      script = document:script("walker"),
      atlas = document:atlas(),
      transform = space:transform(walker.legs[1].from),
      model = model,
      legs = legs,
      phase = walker.phase + 0.0,
      lit = walker.lights ~= nil,
    })
  end
end

--- Where one stands at a point: on the highest floor, or the ground.
---@param job gmm.godot.Writing
---@param at number[]
---@return table
local function standing(job, at)
  local levels = footing.levels(job.scene, at)
  return job.space:transform({ at[1], at[2], levels[#levels] })
end

---@param job gmm.godot.Writing
local function add_doors(job)
  local document = job.document
  local folder = document:node(".", "Doors", "Node3D")
  for _, door in ipairs(job.data.doors) do
    local node = document:node(folder, name_at(door.to, door.at), "Area3D", {
      transform = job.space:transform({ door.at[1], door.at[2], door.z }),
      ["metadata/to"] = door.to,
      ["metadata/arrive"] = door.arrive and made_of("Vector2", { door.arrive[1], door.arrive[2] }),
      ["metadata/toward"] = door.turn and Space.facing(door.turn / 4),
    }, "gmm_doors")
    document:node(node, "Shape", "CollisionShape3D", {
      transform = job.space:transform({ 0, 0, 0.5 }),
      shape = document:resource("BoxShape3D", {}),
    })
  end
end

--- For gmm's own visitor, as nearly as whole cells allow.
---@param job gmm.godot.Writing
local function add_navigation(job)
  local small, scale = math.max(table.unpack(job.data.size)) <= SMALL, job.space.height_scale
  local cell, level = small and 1 / 16 or 1 / 8, 1 / 16
  job.document:node(".", "Navigation", "NavigationRegion3D", {
    script = job.document:script("navigation"),
    navigation_mesh = job.document:resource("NavigationMesh", {
      geometry_parsed_geometry_type = 1, -- static colliders
      cell_size = cell,
      cell_height = level,
      agent_radius = math.ceil(boxes.RADIUS / cell) * cell,
      agent_height = math.floor(boxes.HEADROOM * scale / level) * level,
      agent_max_climb = math.floor(boxes.STEP * scale / level) * level,
      agent_max_slope = math.deg(math.atan(1.25 * scale)),
      edge_max_error = 1.0,
    }),
  })
end

---@param scene gmm.Scene
---@param space gmm.godot.Space
---@param options gmm.GodotOptions
---@return string
return function(scene, space, options)
  local document, data = Document.new("../"), scene:data()
  local job, lights = { document = document, scene = scene, data = data, space = space }, #data.lights
  for _, walker in ipairs(data.walkers) do
    lights = lights + (walker.lights or 0)
  end
  document:node(nil, data.name, "Node3D", {
    script = document:script("world"),
    ["metadata/title"] = data.title,
    ["metadata/zone"] = lights > LIGHTS_A_BATCH and 8 or lights > 0 and 16 or 32,
  })
  document:node(".", "Day", "Node3D", day(document, space, data, options))
  local view = { script = document:script("camera"), atlas = document:atlas(), target = space:vector(data.look_at) }
  document:node(".", "Camera", "Camera3D", view)
  document:node(".", "Start", "Marker3D", { transform = standing(job, data.start) })
  add_ground(job)
  add_pieces(job)
  add_walkers(job)
  add_doors(job)
  add_navigation(job)
  return document:as_scene()
end
