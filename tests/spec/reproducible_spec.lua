local Project = require("support.project")

describe("the homestead's atlas and sheet", function()
  it("are the same bytes at any thread count, directory, cache state and instruction set", function()
    local project = Project.new()
    project.program = Project.OPTIMISED
    local copy = "mkdir -p %s && cp -r %s/models %s/pipelines %s"
    for _, folder in ipairs({ ".", "'别处 elsewhere'" }) do
      project:sh(copy:format(folder, Project.quote(Project.checkout), Project.quote(Project.checkout), folder))
    end
    local expected
    for i, start in ipairs({
      '"$gmm" build pipelines/homestead.lua -j 8',
      '"$gmm" build pipelines/homestead.lua -j 2', -- from the cache
      'GMM_SIMD=off "$gmm" build pipelines/homestead.lua -j 3 --no-cache',
      "cd '别处 elsewhere/models' && \"$gmm\" build ../pipelines/homestead.lua -j 1 --no-cache",
    }) do
      local result = project:sh(("%s --only '{atlas,sheets}/outdoor*' -o %s"):format(start, project:path(i)))
      assert.equal(0, result.status, result.stderr)
      expected = expected or project:snapshot(tostring(i))
      assert.same(expected, project:snapshot(tostring(i)), start)
    end
    assert.truthy(expected["atlas/outdoor.json"] and expected["atlas/outdoor.png"])
  end)
end)

describe("incremental builds", function()
  local PIPELINE = [[
    local gmm = require("gmm")
    require("models.materials")
    local set = gmm.iso.bake(gmm.iso.load("models/props/**.lua"), { turns = gmm.param("turns", 2), shadow = true })
    gmm.output("atlas/props", gmm.pack(set, { max_size = 256 }))
    gmm.output("sprites", set)
    gmm.output("sheet.png", gmm.contact_sheet(set, { width = 400, scale = 1 }))]]

  local function pick(list)
    return list[math.random(#list)]
  end

  -- Every number has one width, so that many edits keep the file's size.
  local function length()
    return ("0.%d"):format(math.random(2, 9))
  end

  local function random_model()
    local shape = pick({
      "box({ size = { %s, 0.5, p.height }",
      "cylinder({ radius = %s / 2, height = p.height",
      "rock({ radius = %s * math.random(2, 3) / 5, height = p.height",
    }):format(length())
    return ([[
      return require("gmm.iso").model({
        params = { height = %s },
        variants = %d,
        build = function(m, p)
          m:%s, material = "%s" })
          m:box({ at = { 0, 0, p.height }, size = require("models.kit").cap, material = "coat_b" })
        end,
      })]]):format(length(), math.random(2), shape, pick({ "coat_a", "coat_b", "coat_c" }))
  end

  local EDITS = {}

  function EDITS.materials(project)
    local source = [[require("gmm.iso").materials({
      coat_a = { color = "#a0%d040", pattern = "%s" },
      coat_b = { from = "coat_a", tone = %s },
      coat_c = { texture = "art/cloth.png" },
    })]]
    project:write("models/materials.lua", source:format(math.random(9), pick({ "plank", "brick" }), length()))
  end

  function EDITS.texture(project)
    project:sh(("mkdir -p art && convert -size 4x4 gradient:red-'#%03d' art/cloth.png"):format(math.random(999)))
  end

  function EDITS.kit(project)
    project:write("models/kit.lua", ("return { cap = %s }"):format(length()))
  end

  function EDITS.add(project, files)
    local name = ("models/props/%sprop%d.lua"):format(pick({ "", "more/" }), math.random(1e6))
    table.insert(files, name)
    project:write(name, random_model())
  end

  function EDITS.change(project, files)
    project:write(pick(files), random_model())
  end

  function EDITS.remove(project, files)
    if #files > 1 then
      os.remove(project:path(table.remove(files, math.random(#files))))
    end
  end

  function EDITS.rename(project, files)
    local name = ("models/props/moved%d.lua"):format(math.random(1e6))
    os.rename(project:path(files[1]), project:path(name))
    files[1] = name
  end

  function EDITS.tweak(project, files)
    local edits = '{"version":1,"tweaks":{"turns":{"value":%d},"%s.height":{"value":%s}}}'
    project:write("pipelines/game.edits.json", edits:format(math.random(4), pick(files):match("(%w+)%.lua$"), length()))
  end

  function EDITS.break_and_mend(project, files)
    local name = pick(files)
    local source = project:read(name)
    project:write(name, (source:gsub("coat_b", "coat_z")))
    assert.matches(name .. ":%d+: unknown material", project:fails("build", "pipelines/game.lua"))
    project:write(name, source)
  end

  function EDITS.build_a_part(project)
    project:ok("build", "pipelines/game.lua", "--only", "sprites/*", "-D", "turns=3")
  end

  local NAMES = {}
  for name in pairs(EDITS) do
    table.insert(NAMES, name)
  end
  table.sort(NAMES)

  for seed = 1, tonumber(os.getenv("GMM_TEST_SEQUENCES") or 3) do
    it("equal clean ones after each random edit, with seed " .. seed, function()
      math.randomseed(seed)
      local project, files, reused, changes, last = Project.new({ ["pipelines/game.lua"] = PIPELINE }), {}, 0, 0, nil
      project.program = seed == 1 and Project.SANITIZED or Project.OPTIMISED
      for _, name in ipairs({ "texture", "materials", "kit", "add", "add", "add" }) do
        EDITS[name](project, files)
      end
      local order = { table.unpack(NAMES) }
      for _ = 1, 5 do
        table.insert(order, pick(NAMES))
      end
      while #order > 0 do
        local name = table.remove(order, math.random(#order))
        EDITS[name](project, files)
        reused = reused + project:ok("build", "pipelines/game.lua", "-j", tostring(math.random(8))).steps.cached
        project:sh(
          ("rm -rf clean && %s build pipelines/game.lua --no-cache -o clean"):format(Project.quote(Project.OPTIMISED))
        )
        local built = project:snapshot("assets/game")
        assert.same(project:snapshot("clean"), built, name)
        changes, last = changes + (built["sheet.png"] ~= last and 1 or 0), built["sheet.png"]
      end
      assert.is_true(reused > 100 and changes > 4, "the edits must reach the outputs, and the cache be used")
    end)
  end
end)
