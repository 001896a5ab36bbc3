--- Scenes: baked sprites placed on tiles, to be lit by gmm.light.

local SHOT = require("ops.scene.options").shot
local catalog = require("engine.catalog")
local check = require("engine.check")
local files = require("engine.files")
local outputs = require("engine.outputs")
local path = require("engine.path")
local random = require("engine.random")
local sandbox = require("engine.sandbox")
local shoot = require("ops.scene.compose")
local step = require("native.step")
local views = require("ops.scene.view")

---@class gmm.Scene
local Scene = require("ops.scene.placing")
Scene.check = require("ops.scene.plan")
Scene.terrain = require("ops.scene.terrain")
Scene.data = require("ops.scene.data")
for _, name in ipairs({ "check", "terrain", "data" }) do -- their files do not know the class
  local method = Scene[name]
  Scene[name] = function(self, ...)
    check.self(self, Scene)
    return method(self, ...)
  end
end

--- The layers albedo, normal, height and material of what the camera sees.
---@param options? gmm.ShotOptions
---@return gmm.Image
function Scene:gbuffer(options)
  check.self(self, Scene)
  options = SHOT:read(options)
  return shoot(self, views.of(self, options), options).solid
end

--- The pixel at which a render with these options shows a point, given in tiles from the scene's corner.
---@param point number[] x, y, z
---@param options? gmm.ShotOptions
---@return integer x
---@return integer y
function Scene:project(point, options)
  check.self(self, Scene)
  local view = views.of(self, SHOT:read(options))
  local x, y, z = table.unpack(check.list(point, "the point", 3, 3))
  return views.project(view, check.number(x, "x"), check.number(y, "y"), check.number(z, "z"))
end

---@class gmm.scene
local scene = { new = step.keep_line(Scene.new) }

--- Reads an isometric map that was painted in Tiled (.tmx or .tmj) with a tileset of these sprites.
---@param set gmm.Set
---@param file string
---@param options? gmm.MapOptions
---@return gmm.Scene
function scene.read(set, file, options)
  return (require("ops.scene.tiled_read")(set, file, options))
end

---@param scenes table<string, gmm.Scene>
---@param from gmm.Scene
---@param door gmm.Door
local function link(scenes, from, door)
  local target = check.member(scenes, door.to, "scene")
  for _, back in ipairs(target.doors) do
    door.arrive = door.arrive or back.to == from.name and back.at or nil
  end
  door.arrive = door.arrive or target.start or target.look_at
  target:middle(door.arrive[1] - 0.5, door.arrive[2] - 0.5, "the door's far side")
end

--- Names the scenes by their keys, joins their doors, and warns of what the plan checker finds.
---@param scenes table<string, gmm.Scene>
---@return table<string, gmm.Scene> scenes
function scene.join(scenes)
  for name, member in pairs(check.type(scenes, "the scenes", "table")) do
    if getmetatable(member) ~= Scene then
      check.fail('"%s" must be a scene from gmm.scene.new, not %s', name, type(member))
    end
    member.name, member.derived = check.name(name, "a scene's name"), {}
    catalog.add({ kind = "scene", name = name, value = member, origin = member.origin })
  end
  for _, member in pairs(scenes) do
    for _, door in ipairs(member.doors) do
      step.within(door.origin, link, scenes, member, door)
    end
    for _, problem in ipairs(outputs.advises and member:check() or {}) do
      step.within(problem.origin, outputs.warn, problem.message)
    end
  end
  return scenes
end

--- The scenes of the files that match, by file name, joined. Each file returns a function that is given the
--- further arguments and returns a scene.
---@param pattern string
---@param ... any
---@return table<string, gmm.Scene>
function scene.load(pattern, ...)
  local scenes, arguments = {}, table.pack(...)
  local paths, names = files.find(check.type(pattern, "the glob", "string"))
  for i, file in ipairs(paths) do
    local build, name = sandbox.load_file(file), path.without_ending(names[i])
    if type(build) ~= "function" then
      check.fail("%s must return a function that makes a scene, not %s", file, type(build))
    end
    scenes[name] = random.using(random.new(name), function()
      return build(table.unpack(arguments, 1, arguments.n)) or false
    end)
  end
  return scene.join(scenes)
end

return scene
