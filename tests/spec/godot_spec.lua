-- What needs no engine. tests/engines/godot_spec.lua plays the exports.

local Project = require("support.project")

local KIT = [[
  local function box(from, to, fields)
    fields = fields or {}
    function fields.build(m) m:box({ from = from, to = to, material = "stone" }) end
    return gmm.iso.model(fields)
  end
  local function bake(options, name)
    return gmm.iso.bake({
      floor = box({ -0.5, -0.5, -0.1 }, { 0.5, 0.5, 0 }),
      [name or "crate"] = box({ -0.3, -0.3, 0 }, { 0.3, 0.3, 1 }, { turns = 4 }),
    }, options or { tile = 16, rays = 16, shadow = true })
  end
  local function yard(set, size)
    local s = gmm.scene.new(set or bake(), { size = size or { 4, 4 } })
    s:ground("floor")
    return s
  end
]]

local function nodes_of(text)
  local paths = {}
  for name, parent in text:gmatch('\n%[node name="([^"]*)" type="%w+" parent="([^"]*)"') do
    assert.is_nil(paths[parent .. "/" .. name])
    paths[parent .. "/" .. name] = true
  end
  return paths
end

describe("an export to Godot", function()
  local project = Project.new()

  it("refers only to its own files, by relative paths, and has nothing to import", function()
    project:eval(KIT .. 'gmm.output("g", gmm.godot.scenes(gmm.scene.join({ yard = yard() })))')
    local files, references = project:snapshot("assets/eval/g"), 0
    for name in pairs(files) do
      local text = project:read("assets/eval/g/" .. name)
      assert.is_nil(name:find("%.png$") or name:find("shadow") or text:find("res://") or text:find("class_name"), name)
      for _, pattern in ipairs({ ' path="(.-)"', 'preload%("(.-)"', '#include "(.-)"', 'extends "(.-)"' }) do
        for file in text:gmatch(pattern) do
          assert.truthy(project:read("assets/eval/g/" .. (name:match("^.*/") or "") .. file), file)
          references = references + 1
        end
      end
    end
    assert.truthy(files["scenes/yard.tscn"] and files["models/crate.tscn"] and references > 20)
  end)

  it("has no scene for each cliff, and a stage at the hour that is asked for", function()
    project:eval(KIT .. 'gmm.output("g", gmm.godot.sprites(gmm.level.cliffs(bake(), { rock = {} }), { time = 0.75 }))')
    assert.equal("crate.tscn\nfloor.tscn\n", project:sh("ls assets/eval/g/models").stdout)
    assert.matches("\ntime = 0.75\n", project:read("assets/eval/g/stage.tscn"), 1, true)
  end)

  it("keeps its nodes' paths when something is placed before them", function()
    local function paths(more)
      project:eval(KIT .. "local s = yard() " .. more .. [[
        s:place("crate", 2, 2) s:place("crate", 2.2, 2.2, { overlap = true }) s:light("lamp", 1, 2, 1)
        gmm.output("g", gmm.godot.scenes(gmm.scene.join({ yard = s })))]])
      return nodes_of(project:read("assets/eval/g/scenes/yard.tscn"))
    end
    local before, after = paths(""), paths('s:place("crate", 0, 0) s:light("lamp", 3, 3, 1)')
    assert.is_true(before["Pieces/crate_2_2"] and before["Pieces/crate_2_2_2"] and after["Pieces/crate_0_0"])
    for path in pairs(before) do
      assert.is_true(after[path], path)
    end
  end)

  it("keeps a title and a name on their own lines, as text", function()
    project:eval(KIT .. [=[
      local s = gmm.scene.new(bake(nil, 'a"]:%s'), { size = { 2, 2 }, title = 'x"\\ [node name="y"]' })
      s:place('a"]:%s', 1, 1)
      gmm.output("g", gmm.godot.scenes(gmm.scene.join({ yard = s })))]=])
    local text = project:read("assets/eval/g/scenes/yard.tscn")
    assert.matches('\nmetadata/title = "x\\"\\\\ [node name=\\"y\\"]"\n', text, 1, true)
    assert.matches('\nmodel = "a\\"]:%s"\n', text, 1, true)
    assert.is_true(nodes_of(text)["Pieces/a_]__s_1_1"])
  end)

  it("covers each pixel with one patch near its height, and fills a stamp with boxes", function()
    local found = project:eval([[
      local proxy, step = library("native.proxy"), library("native.step")
      local sprite, meta = gmm.iso.bake({ it = gmm.iso.model({ build = function(m)
        m:sphere({ at = { 0, 0, 1.5 }, radius = 0.5, sides = 24, material = "stone" })
        m:box({ at = { 1, 0, 0 }, size = { 0.5, 1, 0.6 }, material = "stone" })
      end }) }, { tile = 48, rays = 16 }):get("it")
      local z0, z1 = select(11, library("native.pack").measure(library("native.pack").trim(sprite, false)))
      local bytes, seen, found = step.bytes(proxy.patches(sprite, 1)), {}, { worst = 0, wrong = 0, volume = 0 }
      for at = 1, #bytes, 48 do
        local left, top, width, height, z, across, down = string.unpack("<fffffff", bytes, at)
        for y = top // 1 | 0, top + height - 1 do
          for x = left // 1 | 0, left + width - 1 do
            local high, low, _, alpha = sprite:pixel(x, y, "height")
            local plane = z + across * (x + 0.5 - left - width / 2) + down * (y + 0.5 - top - height / 2)
            local miss = alpha > 0 and math.abs(z0 + (z1 - z0) * (256 * high + low) / 65535 - plane) or 0
            seen[x + 1000 * y], found.worst = (seen[x + 1000 * y] or 0) + 1, math.max(found.worst, miss)
          end
        end
      end
      for y = 0, sprite.height - 1 do
        for x = 0, sprite.width - 1 do
          local covered = select(4, sprite:pixel(x, y, "height")) > 0
          found.wrong = found.wrong + (covered and seen[x + 1000 * y] ~= 1 and 1 or 0)
        end
      end
      found.patches, bytes = #bytes // 48, step.bytes(proxy.boxes(meta.stamp))
      for at = 1, #bytes, 32 do
        local x0, y0, x1, y1, low, high = string.unpack("<ffffff", bytes, at)
        found.volume = found.volume + (x1 - x0) * (y1 - y0) * (high - low)
      end
      return found]])
    assert.equal(0, found.wrong)
    assert.is_true(found.worst <= 0.0801 and found.patches < 150)
    assert.near(0.3 + math.pi / 6, found.volume, 0.08)
  end)

  it("says what it cannot export", function()
    for call, said in pairs({
      ["sprites({ a = gmm.image.new(4, 4) })"] = "must be baked",
      ["sprites({ bake(), { a = gmm.image.new(4, 4) } })"] = '"a" has no albedo layer',
      ["sprites(bake({ tile = 16, pitch = 0 }))"] = "looks down at a slant",
      ["sprites(bake(), bake(nil, 'box'))"] = "unknown option",
      ["scenes(bake())"] = "sprites, not scenes",
      ["scenes({ a = 1 })"] = '"a" must be a scene',
      ["scenes(yard(nil, { 257, 2 }))"] = "is 257x2 tiles, and Godot's limit is 256",
      ["scenes({ yard(), yard() })"] = "two scenes are named",
      ["scenes({ yard(), yard(bake({ tile = 24 })) })"] = "export .* apart",
      ["scenes(yard(), { weather = 'snow' })"] = 'unknown weather "snow"',
      ["rig({})"] = "must be one from gmm.rig",
    }) do
      assert.matches(said, project:eval_error(KIT .. 'gmm.output("g", gmm.godot.' .. call .. ")"))
    end
  end)
end)
