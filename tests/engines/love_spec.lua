-- The formats love and lua in the real LÖVE, under Xvfb, against gmm's own renders.

local Project = require("support.project")
local atlas = require("support.atlas")

local WIDTH, HEIGHT = 400, 240

local function read(file)
  local handle <close> = assert(io.open(file))
  return handle:read("a")
end

-- Runs code in LÖVE, with screenshot and write from the driver, and returns what it returns.
local function play(project, code, gamma)
  project:write("main.lua", read("tests/engines/love/driver.lua"))
  project:write("script.lua", "local screenshot, write = ... " .. code)
  local conf = "function love.conf(t) t.window.width, t.window.height, t.modules.audio = %d, %d, false\n"
    .. "t.gammacorrect = %s end"
  project:write("conf.lua", conf:format(WIDTH, HEIGHT, gamma or false))
  local result = project:sh('HOME="$PWD/.." xvfb-run -a timeout 120 love .')
  assert.equal(0, result.status, result.stderr)
  return load(project:read("result.lua"))()
end

local function succeed(project, ...)
  local result = project:gmm(...)
  assert.equal(0, result.status, result.stderr)
end

local function new_project()
  local project = atlas.project()
  project.program = Project.OPTIMISED
  return project
end

-- A figure, which GMM_FIGURES=1 prints.
local function figure(name, value)
  if os.getenv("GMM_FIGURES") then
    print(name, value)
  end
  return value
end

-- The mean of a function of each pixel's first byte, within a box. It may return nil to leave the pixel out.
local function mean(value_at, box)
  local left, top, right, bottom = table.unpack(box or { 0, 0, WIDTH - 1, HEIGHT - 1 })
  local sum, count = 0, 0
  for y = math.max(top, 0), math.min(bottom, HEIGHT - 1) do
    for x = math.max(left, 0), math.min(right, WIDTH - 1) do
      local value = value_at((y * WIDTH + x) * 4 + 1)
      sum, count = sum + (value or 0), count + (value and 1 or 0)
    end
  end
  assert.is_true(count > 200)
  return sum / count
end

local function brightness(bytes, at)
  local r, g, b = bytes:byte(at, at + 2)
  return (r + g + b) / 3
end

-- The mean error of a channel, out of 255.
local function difference(a, b, box)
  return mean(function(at)
    local r, g, blue = a:byte(at, at + 2)
    local x, y, z = b:byte(at, at + 2)
    return (math.abs(r - x) + math.abs(g - y) + math.abs(blue - z)) / 3
  end, box)
end

-- Two pictures show the same sprite's texel at a pixel if they have the same colour there, at the same height.
local function same_owner(project, ours, theirs, box)
  local a, a_height = project:read(ours .. "-albedo.rgba"), project:read(ours .. "-height.rgba")
  local b, b_height = project:read(theirs .. "-albedo.rgba"), project:read(theirs .. "-height.rgba")
  return mean(function(at)
    local apart = string.unpack(">I2", a_height, at) - string.unpack(">I2", b_height, at)
    return a:sub(at, at + 2) == b:sub(at, at + 2) and math.abs(apart) <= 1 and 1 or 0
  end, box)
end

-- For LÖVE: screenshots of a world's colours and heights. Alpha is data in the latter, so it is not blended.
local LAYERS = [[
  local function layers(name, world)
    for _, layer in ipairs({ "albedo", "height" }) do
      screenshot(name .. "-" .. layer, function()
        love.graphics.setBlendMode("replace", "premultiplied")
        world:draw(nil, nil, layer)
        love.graphics.setBlendMode("alpha")
      end)
    end
  end
]]

-- For gmm: the same, and lit pictures by name.
local REFERENCE = ([[
  local function reference(name, scene, shot, times)
    shot.width, shot.height, shot.cutaway = %d, %d, "off"
    local weather = shot.weather
    shot.weather = nil
    for _, layer in ipairs({ "albedo", "height" }) do
      gmm.output(name .. "-" .. layer .. ".rgba", scene:gbuffer(shot):layer(layer):pixels())
    end
    for suffix, time in pairs(times) do
      shot.time, shot.weather = time, weather
      gmm.output(name .. "-" .. suffix .. ".rgba", gmm.light.render(scene, shot):pixels())
    end
  end
]]):format(WIDTH, HEIGHT)

describe("the template's game", function()
  local project, played
  local PLACES = { "gate", "barley", "open" }

  local function pictures(name)
    return project:read(name .. ".rgba"), project:read("assets/eval/" .. name .. ".rgba")
  end

  local function round(point, across, up, down)
    return { point[1] - across, point[2] - up, point[1] + across, point[2] + down }
  end

  setup(function()
    project = new_project()
    succeed(project, "init", "--template", "love")
    succeed(project, "build", "pipelines/game.lua")
    project:write("game.lua", project:read("main.lua"))
    played = play(project, LAYERS .. [[
      local game, played = love.filesystem.load("game.lua")(), {}
      love.load()
      local world, hero, watchman = game.world, game.hero, game.world.walkers[1]
      local PLACES = {
        { "gate", function() return hero.y < 20.4 end },
        { "barley", function() return hero.y > 26.5 end },
        { "open", function() return hero.x > 27 and hero.y < 25 end },
      }
      for _, place in ipairs(PLACES) do
        while not place[2]() do
          love.update(1 / 32)
          assert(world.seconds < 60, "the hero is stuck before the " .. place[1])
        end
        local name, hour = place[1], world.time
        local function show(suffix, time)
          world.time = time
          screenshot(name .. "-" .. suffix, function() world:draw() end)
        end
        layers(name, world)
        show("morning", 0.33)
        show("evening", 0.67)
        show("night", 0.95)
        watchman.lit = false
        show("unlit", 0.95)
        watchman.lit, world.time = true, hour
        played[name] = {
          x = hero.x, y = hero.y, z = hero.z, frame = hero.frame, seconds = world.seconds,
          feet = { world:project(hero.x, hero.y, hero.z) }, torch = { world:project(watchman.x, watchman.y, 0) },
        }
      end
      world:look_at(21.5, 21.5)
      world.time = 0.95
      watchman:move(21.2, 21.02):play("watchman/walk"):face(0, -1) -- his torch reaches into the gate's pillar
      screenshot("wall", function() world:draw() end)
      watchman.lit = false
      screenshot("wall-unlit", function() world:draw() end)
      played.before_wall = { world:project(21.5, 23) }
      played.calls = screenshot("game", love.draw)
      local start, laps = world.seconds, 0
      while world.seconds < start + 60 do
        local stop = game.stop
        love.update(1 / 16)
        laps = laps + (game.stop < stop and 1 or 0)
        played.earliest = math.min(played.earliest or 1, world.time)
        played.latest = math.max(played.latest or 0, world.time)
      end
      played.laps = laps
      return played]])
    local code = REFERENCE
      .. [[local sprites = gmm.iso.bake(gmm.iso.load("models/*.lua"), { tile = 48, outline = 0.5, rays = 16 })
      local function instant(name, x, y, z, frame, seconds)
        local scene = require("scenes.glade")(sprites)
        scene:place(frame, x - 0.5, y - 0.5, { lift = z })
        local times = { morning = 0.33, evening = 0.67, night = 0.95 }
        reference(name, scene, { look_at = { x - 0.5, y - 0.5 }, seconds = seconds }, times)
      end]]
    for _, name in ipairs(PLACES) do
      local at = played[name]
      code = code .. ("\ninstant(%q, %q, %q, %q, %q, %q)"):format(name, at.x, at.y, at.z, at.frame, at.seconds)
    end
    project:eval(code)
  end)

  it("strolls round through a whole day, in a few draw calls", function()
    assert.is_true(played.laps >= 2 and played.earliest < 0.01 and played.latest > 0.99)
    assert.is_true(figure("calls", played.calls) <= 12)
  end)

  it("shows at each pixel the sprite that gmm does, round the hero too", function()
    for _, name in ipairs(PLACES) do
      local theirs = "assets/eval/" .. name
      assert.is_true(figure("owner " .. name, same_owner(project, name, theirs)) >= 0.995)
      assert.is_true(
        figure("round the hero", same_owner(project, name, theirs, round(played[name].feet, 12, 44, 4))) >= 0.995
      )
    end
  end)

  it("hides the hero in part behind the gate, and to the waist in the barley", function()
    local function cloak(name)
      local albedo = project:read(name .. "-albedo.rgba")
      return mean(function(at)
        local r, g = albedo:byte(at, at + 1)
        return r > 2.5 * g and 1 or 0
      end, round(played[name].feet, 12, 44, 4))
    end
    for _, name in ipairs({ "gate", "barley" }) do
      local part = figure("cloak in the " .. name, cloak(name) / cloak("open"))
      assert.is_true(part > 0.1 and part < 0.85)
    end
  end)

  it("has the sun on the same sides as gmm, morning and evening", function()
    for _, name in ipairs(PLACES) do
      local morning, their_morning = pictures(name .. "-morning")
      local evening, their_evening = pictures(name .. "-evening")
      local agreed = mean(function(at)
        local theirs = brightness(their_morning, at) - brightness(their_evening, at)
        local ours = brightness(morning, at) - brightness(evening, at)
        return math.abs(theirs) > 12 and (ours * theirs > 0 and 1 or 0) or nil
      end)
      assert.is_true(figure("sides " .. name, agreed) > 0.98)
      assert.is_true(figure("morning", difference(morning, their_morning)) < 1.5)
      assert.is_true(figure("evening", difference(evening, their_evening)) < 1.5)
    end
  end)

  it("lights the night as gmm does, with a torch that moves", function()
    for _, name in ipairs(PLACES) do
      local night, theirs = pictures(name .. "-night")
      local near = round(played[name].torch, 50, 40, 30)
      assert.is_true(figure("night " .. name, difference(night, theirs)) < 1.5)
      local with, without =
        difference(night, theirs, near), difference(project:read(name .. "-unlit.rgba"), theirs, near)
      assert.is_true(figure("with the torch", with) < figure("without", without) / 10)
    end
  end)

  it("keeps a torch alight that is held into a wall", function()
    local lit, unlit = project:read("wall.rgba"), project:read("wall-unlit.rgba")
    assert.is_true(figure("by the wall", difference(lit, unlit, round(played.before_wall, 12, 6, 6))) > 10)
  end)
end)

describe("the manual's game", function()
  it("runs, and looks the same with LÖVE's gamma correction", function()
    local project, manual = new_project(), read("docs/love.md")
    project:write("pipelines/yard.lua", manual:match("```lua\n(%-%- pipelines/yard.lua.-)```"))
    project:write("game.lua", manual:match("```lua\n(%-%- main.lua.-)```"))
    succeed(project, "build", "pipelines/yard.lua")
    local code = 'require("game") love.update(1) screenshot("%s", love.draw)'
    play(project, code:format("plain"))
    play(project, code:format("corrected"), true)
    local plain = project:read("plain.rgba")
    assert.is_true(difference(plain, project:read("corrected.rgba")) < 0.5)
    assert.is_true(difference(plain, plain:sub(5) .. plain:sub(1, 4)) > 1) -- it is no blank
  end)
end)

describe("a world", function()
  local project, played

  setup(function()
    project = new_project()
    project:eval(REFERENCE .. [[
      local iso = gmm.iso
      local function model(build, fields)
        fields = fields or {}
        fields.build = build
        return iso.model(fields)
      end
      local ground = iso.bake({ turf = model(function(m)
        m:box({ from = { -0.5, -0.5, -0.2 }, to = { 0.5, 0.5, 0 }, material = "#80a060" })
      end, { look = { stamp = false } }) }, { tile = 40, rays = 16 })
      local things = iso.bake({
        ball = model(function(m)
          m:sphere({ at = { 0, 0, 0.7 }, radius = 0.7, material = { color = "#f0c060", metal = 1, roughness = 0.3 } })
        end),
        beam = model(function(m) m:box({ size = { 1.6, 0.2, 0.3 }, material = "#c05040" }) end),
        mast = model(function(m)
          m:box({ size = { 0.2, 0.2, 2.4 }, material = "#5060c0" })
          m:light({ kind = "beacon", at = { 0.4, 0, 2 }, facing = { 1, 0, -1 } })
        end),
      }, { tile = 40, style = "hd", rays = 16 })
      local lights = { beacon = { color = "#40ffff", intensity = 9, radius = 8, cone = 70 } }
      local set, scenes = gmm.sprites.merge({ ground, things }), {}
      for name, height in pairs({ hill = 1.5, mound = 0.5 }) do
        local s = gmm.scene.new(set, { size = { 16, 16 }, lights = lights, climate = { orbit = { sun_peak = 35 } } })
        s:ground("turf")
        s:ground("turf", { from = { 8, 4 }, to = { 10, 6 }, height = height })
        s:ground("turf", { from = { 9, 7 }, to = { 9, 8 } })
        s:ramp({ from = { 9, 7 }, to = { 9, 8 }, toward = "-y" })
        for _, at in ipairs({ { "ball", 7, 9 }, { "beam", 7.4, 9.2 }, { "mast", 5, 9 }, { "ball", 9, 5 } }) do
          s:place(table.unpack(at))
        end
        s:light("fire", 10, 11, 0.6)
        scenes[name] = s
      end
      gmm.output("a", gmm.love(scenes, { max_size = { 140, 60 }, rotate = true }))
      gmm.output("premultiplied", gmm.love(scenes.hill, { premultiply = true }))
      local arrow = model(function(m)
        m:box({ size = { 0.6, 0.1, 0.1 } })
        m:point("tip", { 1, 0, 0 })
      end, { front = "+x", turns = 8, actions = { idle = { frames = 2 }, walk = { frames = 2 } } })
      gmm.output("arrow", gmm.pack(iso.bake({ arrow = arrow }, { tile = 8 }), { formats = { "love" } }))
      reference("hill", scenes.hill, { look_at = { 7, 8 } }, { day = 0.36, night = 0.9 })
      reference("rain", scenes.hill, { look_at = { 7, 8 }, weather = "rain" }, { day = 0.6 })]])
    played = play(project, LAYERS .. [[
      local atlas, played = require("assets.eval.a"), { errors = {} }
      local world = atlas:scene("hill")
      world:look_at(7.5, 8.5, 0.5)
      layers("hill", world)
      for name, sky in pairs({ ["hill-day"] = { 0.36 }, ["hill-night"] = { 0.9 }, ["rain-day"] = { 0.6, "rain" } }) do
        world.time, world.weather = sky[1], sky[2] or "clear"
        screenshot(name, function() world:draw() end)
      end
      local twin = require("assets.eval.premultiplied"):scene()
      twin:look_at(7.5, 8.5, 0.5)
      layers("premultiplied", twin)

      local arrows = require("assets.eval.arrow")
      local function tip(arrow) return arrows.frames[arrow.frame].points.tip.at end
      played.along = {}
      for i = 0, 7 do
        local dx, dy = math.cos(i * math.pi / 4), math.sin(i * math.pi / 4)
        local at = tip(arrows:sprite("arrow"):face(dx, dy))
        played.along[i + 1] = at[1] * dx + at[2] * dy
      end
      played.turns = {
        arrows:sprite("arrow").frame,
        arrows:sprite("arrow/idle#3"):play("walk").frame,
        arrows:sprite("arrow/idle#3"):face(0, 1).frame,
      }

      local made, new_canvas = 0, love.graphics.newCanvas
      love.graphics.newCanvas = function(...)
        made = made + 1
        return new_canvas(...)
      end
      local function canvases_for(...)
        made = 0
        for _, width in ipairs({ ... }) do
          world:draw(width, 16)
        end
        return { made = made, alive = love.graphics.getStats().canvases }
      end
      collectgarbage("stop")
      canvases_for(16, 24)
      played.canvases = { canvases_for(16, 24, 16, 24), canvases_for(1, 2, 3, 4, 5, 6), canvases_for(8, 8, 8, 8) }
      collectgarbage("restart")
      love.graphics.present() -- it starts the count of draw calls again

      played.pages, played.rotated = #atlas.pages, 0
      for _, frame in pairs(atlas.frames) do
        played.rotated = played.rotated + (frame.rotated and 1 or 0)
      end
      played.footing = {
        world:height(9.5, 5.5), world:footing(9.5, 8, 0.7), world:footing(8.5, 6.9, 0) or false,
        world:footing(5.5, 9.5) or false, world:footing(-1, 3) or false,
      }
      world:remove(world.pieces[3])
      played.cleared = world:footing(5.5, 9.5)
      played.there_and_back = { world:unproject(world:project(3, 9, 0)) }

      local crowd, names = atlas:world(), { "ball", "beam", "mast" }
      for i = 0, 4999 do
        crowd:add(names[i % 3 + 1], i % 71 * 0.25, math.floor(i / 71) * 0.25, 0, { lit = false })
      end
      for i = 0, 80 do
        crowd:light("fire", i % 9 * 2, math.floor(i / 9) * 2, 2.5, { radius = 1 })
      end
      crowd:look_at(8.75, 8.75, 1)
      crowd.time = 0.6
      local instances, draw = {}, love.graphics.drawInstanced
      love.graphics.drawInstanced = function(mesh, count)
        instances[#instances + 1] = count
        draw(mesh, count)
      end
      played.calls = screenshot("crowd", function() crowd:draw(760, 440) end)
      played.instances = instances

      local sprite = world:add("ball", 1, 1)
      for name, mistake in pairs({
        name = function() world:add("bal", 1, 1) end,
        action = function() arrows:sprite("arrow"):play("run") end,
        model = function() arrows:sprite("arow") end,
        place = function() world:add("ball", 1) end,
        dot = function() world.add("ball", 1, 1) end,
        option = function() world:add("ball", 1, 1, 0, { cast = false }) end,
        kind = function() world:light("fir", 1, 1, 1) end,
        scene = function() atlas:scene() end,
        nan = function() sprite:face(0 / 0, 1) end,
        dt = function() world:update() end,
        twice = function() world:remove(world.pieces[3]) end,
        weather = function() crowd.weather = "snow" crowd:draw() end,
        field = function() sprite.x = nil world:draw() end,
      }) do
        played.errors[name] = select(2, pcall(mistake))
      end
      played.untouched = love.graphics.getCanvas() == nil and love.graphics.getShader() == nil
      return played]])
  end)

  it("draws hills, metal, spots and rain as gmm does, from rotated frames on many pages", function()
    assert.is_true(played.pages > 3 and played.rotated > 0)
    assert.is_true(figure("owner", same_owner(project, "hill", "assets/eval/hill")) >= 0.995)
    for _, name in ipairs({ "hill-day", "hill-night", "rain-day" }) do
      local ours, theirs = project:read(name .. ".rgba"), project:read("assets/eval/" .. name .. ".rgba")
      assert.is_true(figure(name, difference(ours, theirs)) < 0.5)
      assert.is_true(figure("the ball", difference(ours, theirs, { 168, 108, 192, 132 })) < 1.5)
    end
  end)

  it("draws 5,000 sprites and their shadows in at most 50 calls", function()
    assert.same({ 5000, 5000 }, played.instances)
    assert.is_true(figure("calls", played.calls) <= 50)
  end)

  it("has the same colours from premultiplied pages", function()
    local plain, premultiplied = project:read("hill-albedo.rgba"), project:read("premultiplied-albedo.rgba")
    assert.equal(
      0,
      mean(function(at)
        return math.abs(brightness(plain, at) - brightness(premultiplied, at)) > 2 and 1 or 0
      end)
    )
  end)

  it("turns a model's front to a direction, and keeps a turn that was named", function()
    for i = 1, 8 do
      assert.near(1, played.along[i], 1e-3)
    end
    assert.same({ "arrow/idle#0/0", "arrow/walk#3/0", "arrow/idle#2/0" }, played.turns)
  end)

  it("keeps the canvases of two sizes that alternate, and frees those of a resize", function()
    local both, resizing, settled = table.unpack(played.canvases)
    assert.equal(0, both.made)
    assert.is_true(resizing.made > 0 and settled.alive < resizing.alive - 30)
  end)

  it("knows its ground, and what is in the way", function()
    assert.same({ 1.5, 0.75, false, false, false }, played.footing)
    assert.equal(0, played.cleared)
    assert.same({ 3, 9 }, played.there_and_back)
  end)

  it("tells a game its mistakes, at its own line", function()
    for name, wanted in pairs({
      name = 'there is no sprite or animation "bal"; there are ball',
      action = 'there is no sprite or action "run"; there are idle, walk',
      model = 'there is no sprite or animation "arow"; there are arrow, arrow/idle, arrow/walk',
      place = "y must be a number, not nil",
      dot = "call the methods of a world with a colon",
      option = 'there is no option "cast"; there are casts',
      kind = 'there is no kind of light "fir"; there are fire',
      scene = "say which scene: hill, mound",
      nan = "dx must be a number, not nan",
      dt = "dt must be a number, not nil",
      twice = "only a sprite or a light that is in this world can be removed",
      weather = 'there is no weather "snow"',
      field = 'the x, y and z of a sprite "ball" must be numbers',
    }) do
      assert.matches("^script%.lua:%d+: gmm: " .. wanted:gsub("%p", "%%%0"), played.errors[name])
    end
    assert.is_true(played.untouched)
  end)

  it("is refused for a room, or for what is no scene", function()
    local room = [[gmm.scene.new(gmm.iso.bake({ a = gmm.iso.model({ build = function(m) m:box({ size = 1 }) end }) }),
      { size = { 2, 2 }, ceiling = 2 })]]
    assert.matches("draws only outdoor scenes", project:eval_error("gmm.love(" .. room .. ")"))
    assert.matches('"a" must be a scene', project:eval_error("gmm.love({ a = 1 })"))
  end)
end)

describe("an atlas of drawings", function()
  local project, sources, played

  setup(function()
    project = new_project()
    project:eval([[
      local set = require("sources")(require("sprites")())
      gmm.output("deep/it", gmm.pack(set, { formats = { "love" }, max_size = 62, rotate = true }))
      gmm.output("plain", gmm.pack(set, { formats = { "lua" }, max_size = 62, rotate = true }))
      local moves = gmm.sprites.new()
      for _, action in ipairs({ "idle", "hit" }) do
        for turn = 0, 7 do
          local name = ("man/%s#%d"):format(action, turn)
          for frame = 0, 2 do
            moves:add(name .. "/" .. frame, gmm.image.new(2, 2, "#fff"))
          end
          local timing = { durations = { 100, 300, 100 }, loop = action == "idle" }
          timing.events = { start = { 0 }, strike = { 2 } }
          moves:animate(name, name .. "/*", timing)
        end
      end
      gmm.output("moves", gmm.pack(moves, { formats = { "love" }, scales = { 0.5 } }))
      local many = {}
      for i = 1, 70000 do
        many[i] = { i }
      end
      gmm.output("many.lua", "return " .. library("ops.export.lua_text").literal(many))]])
    sources = atlas.sources(project)
    played = play(
      project,
      [[
      local graphics, played = love.graphics, { names = {}, log = {} }
      graphics.setDefaultFilter("nearest")
      graphics.setBlendMode("replace", "premultiplied")
      local function keep(file, f, draw)
        local canvas = graphics.newCanvas(f.source_width, f.source_height)
        canvas:renderTo(draw)
        write(file, canvas:newImageData():getString())
      end
      local atlas, plain = require("assets.eval.deep.it"), require("assets.eval.plain")
      for name, f in pairs(plain.frames) do
        table.insert(played.names, name)
        keep("love-" .. #played.names, f, function() atlas:draw(name, f.pivot_x or 0, f.pivot_y or 0) end)
        keep("lua-" .. #played.names, f, function()
          local page = graphics.newImage("assets/eval/" .. plain.pages[f.page].image)
          if f.rotated then
            local quad = graphics.newQuad(f.x, f.y, f.height, f.width, page:getDimensions())
            graphics.draw(page, quad, f.offset_x, f.offset_y + f.height, -math.pi / 2)
          else
            local quad = graphics.newQuad(f.x, f.y, f.width, f.height, page:getDimensions())
            graphics.draw(page, quad, f.offset_x, f.offset_y)
          end
        end)
      end
      played.no_world = select(2, pcall(atlas.world, atlas))
      played.many = require("assets.eval.many")[70000][1]

      local man = love.filesystem.load("assets/eval/moves@0.5x.lua")():sprite("man")
      local function note(what) table.insert(played.log, what or man.frame) end
      man.on_event = note
      for _, dt in ipairs({ 0, 0.1, 0.29, 0.01, 0.1 }) do
        man:update(dt)
        note()
      end
      man:update(0.15)
      note(man:face(-1, 0).frame)
      note(man:face(3, -2.5):face(0, 0):play("idle").frame)
      man:play("hit"):update(9)
      note(man.frame .. " " .. tostring(man.done))
      note(man:play("hit", true):seek(0.2).frame)
      man.on_event = function(name) note(name) man:play("hit", true) end
      man:play("hit", true):update(1)
      return played]]
    )
  end)

  it("draws every frame at its source's place, through the module and from the plain table", function()
    for _, format in ipairs({ "love", "lua" }) do
      local drawn = {}
      for i, name in ipairs(played.names) do
        local bytes = atlas.visible(project:read(format .. "-" .. i))
        drawn[name] = { width = sources[name].width, height = sources[name].height, bytes = bytes }
      end
      assert.same(sources, drawn)
    end
  end)

  it("plays durations and events, and turns to a direction", function()
    -- stylua: ignore
    assert.same({
      "start", "man/idle#0/0", "man/idle#0/1", "man/idle#0/1", "strike", "man/idle#0/2", "start", "man/idle#0/0",
      "man/idle#2/1", "man/idle#5/1", "start", "strike", "man/hit#5/2 true", "man/hit#5/1", "start",
    }, played.log)
  end)

  it("has no world", function()
    assert.matches("a world needs sprites from gmm.iso.bake", played.no_world, 1, true)
  end)

  it("may hold more tables than a function of LuaJIT's can", function()
    assert.equal(70000, played.many)
  end)
end)
