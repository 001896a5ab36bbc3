-- Cliffs, ramps and stairs are held to the exact relief, pixel by pixel.

local Project = require("support.project")

local HILLS = 'local hills = require("hills")\n'

describe("cliffs", function()
  local project

  setup(function()
    project = Project.new({ ["hills.lua"] = require("support.hill_kit") })
    project.program = Project.OPTIMISED
  end)

  it("leave no gap and stay on the relief, in every style and at other cameras", function()
    local found = project:eval(HILLS .. [[
      local found = {}
      for seed, options in ipairs({
        { tile = 16 }, { tile = 32 }, { tile = 24, style = "pixel" }, { tile = 20, style = "hd" },
        { tile = { 16, 16 }, yaw = 0 }, { tile = { 24, 18 }, yaw = math.deg(math.atan(0.5)) }, { tile = 22 },
      }) do
        options.rays = 16
        local set = hills.sprites(options)
        set = seed < 7 and gmm.level.diamonds(set, "land") or set
        set = seed % 2 == 0 and gmm.level.cliffs(set, hills.KINDS) or set
        local scene = hills.scene(set, seed, 8, seed % 3 == 0 and 0.5 or nil)
        found[seed] = hills.faults(scene)
        found[seed].slopes = #scene:data().ground.slopes
      end
      return found]])
    for seed, it in ipairs(found) do
      assert.same({ 0, 0, 0 }, { it.empty, it.behind, it.astray }, seed)
      assert(it.pixels > 2000 and it.slopes > 2, seed)
    end
  end)

  it("go down to sunken water, and no further than the ground at the map's edge", function()
    local found = project:eval(HILLS .. [[
      local function lowest(ground, size)
        local scene, low = gmm.scene.new(hills.sprites({ tile = 16 }), { size = { size, size } }), math.huge
        scene:ground(ground)
        scene:ground("land", { from = { size // 2, size // 2 }, height = 0.9 })
        local ground = scene:data().ground
        for i = 1, #ground.cliffs, 3 do
          local _, meta = scene.set:get(ground.looks[ground.cliffs[i + 1] ])
          low = math.min(low, ground.cliffs[i + 2] - meta.cliff.depth)
        end
        return math.floor(low * 100 + 0.5)
      end
      return { lowest("land", 7), lowest("sea", 7), lowest("land", 1) }]])
    assert.same({ -10, -60, -4 }, found)
  end)

  it("take few sprites however many heights there are, and leave the scene's set as it was", function()
    local found = project:eval(HILLS .. [[
      local set = hills.sprites({ tile = 8, rays = 16 })
      local scene = gmm.scene.new(set, { size = { 48, 48 } })
      scene:ground("land", { height = function() return 3 * math.random() end })
      return { #scene:data().ground.looks, #set.names }]])
    assert(found[1] < 130, found[1])
    assert.equal(3, found[2])
  end)

  it("are baked in the set's style and at its size, and only when they are wanted", function()
    local found = project:eval(HILLS .. [[
      local function cap(set)
        return (gmm.level.cliffs(set, { rock = {} }):get("cliff_rock_cap_1111_1"))
      end
      local ink = hills.sprites({ style = "pixel", palette = { "#ff0000", "#0000ff" } })
      local colors = {}
      for pixel in cap(ink):layer("color"):pixels():gmatch("....") do
        colors[pixel:byte(4) > 0 and ("%02x%02x%02x"):format(pixel:byte(1, 3)) or "clear"] = true
      end
      local unmade = gmm.level.cliffs(ink, { rock = {} }).entries.cliff_rock_cap_1111_1.image == nil
      local doubled = cap(hills.sprites():resize({ scale = 2 })):hash() == cap(hills.sprites({ tile = 64 })):hash()
      colors.ff0000, colors["0000ff"] = nil, nil
      return { colors, unmade, doubled }]])
    assert.same({ { clear = true }, true, true }, found)
  end)

  it("refuse what they cannot make", function()
    for code, message in pairs({
      ["gmm.level.cliffs(set, {})"] = "name at least one kind",
      ["gmm.level.cliffs(set, { a = { step = 0 } })"] = "step must be from 0.25 to 2",
      ['gmm.level.cliffs(set, { a = { face = "brik" } })'] = 'unknown material "brik"',
      ["gmm.level.cliffs(gmm.level.cliffs(set, hills.KINDS), { rock = {} })"] = "needs a new name",
      [ [[local scene = gmm.scene.new(gmm.level.cliffs(set, hills.KINDS), { size = { 2, 2 } })
        scene:ground("land", { height = 1, cliff = "ice" }); scene:data()]] ] = '"ice".*rock.*wall',
    }) do
      assert.matches(message, project:eval_error(HILLS .. "local set = hills.sprites()\n" .. code))
    end
  end)
end)
