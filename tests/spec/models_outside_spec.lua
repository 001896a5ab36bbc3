-- Imports held to outside truth: Blender's own render, and Assimp's test models.

local Project = require("support.project")

local CELL, FACINGS, FRAMES = 128, 8, 24

-- Lays each frame's facings side by side, as Blender's pictures have them.
local PIPELINE = [[local gmm = require("gmm")
for file, frames in pairs({ ["hero.glb"] = 24, ["hero.fbx"] = 24, ["still.obj"] = 1 }) do
  local model = gmm.iso.import(file, { name = "it", fps = 24, root_motion = true })
  local set, items = gmm.iso.bake(model, { turns = 8, tile = 84, pitch = 30, rays = 16, stamp = false }):start(), {}
  assert(#set.names == 8 * frames, #set.names)
  for i, name in ipairs(set.names) do
    local sprite, meta = set:get(name)
    local x, y = 128 * meta.turn + 64, 128 * (meta.frame or 0) + 110
    items[i] = { sprite:layer("albedo"), x - sprite.pivot_x, y - sprite.pivot_y }
  end
  gmm.output(file .. ".png", gmm.image.compose(gmm.image.new(128 * 8, 128 * frames), items))
end]]

-- The intersection over union of one cell, and the share of common pixels whose colour is near.
local function compare(ours, theirs, facing, frame)
  local both, either, alike = 0, 0, 0
  for y = frame * CELL, (frame + 1) * CELL - 1 do
    local start = 4 * CELL * (y * FACINGS + facing)
    local a, b = { ours:byte(start + 1, start + 4 * CELL) }, { theirs:byte(start + 1, start + 4 * CELL) }
    for i = 4, 4 * CELL, 4 do
      if a[i] > 127 and b[i] > 127 then
        local gap = math.abs(a[i - 3] - b[i - 3]) + math.abs(a[i - 2] - b[i - 2]) + math.abs(a[i - 1] - b[i - 1])
        both, alike = both + 1, alike + (gap <= 12 and 1 or 0)
      end
      either = either + ((a[i] > 127 or b[i] > 127) and 1 or 0)
    end
  end
  return both / either, alike / both
end

describe("imported models", function()
  it("agree with Blender's render of a character that it exported, in every frame and facing", function()
    if Project.shell("command -v blender") == "" then
      return pending("skipped: Blender is absent")
    end
    local project = Project.new({ ["pipelines/hero.lua"] = PIPELINE })
    project.program = Project.OPTIMISED
    local script = Project.quote(Project.checkout .. "/tests/support/blender_character.py")
    local made =
      project:sh("blender -b --factory-startup --python-exit-code 1 -P " .. script .. ' -- "$PWD" export truth')
    assert.equal(0, made.status, made.stderr)
    project:sh("convert $(seq -f truth/%g.png 0 23) -append truth.miff")
    project:ok("build", "pipelines/hero.lua")
    local truth = project:image("truth.miff").bytes
    for file, frames in pairs({ ["hero.glb"] = FRAMES, ["hero.fbx"] = FRAMES, ["still.obj"] = 1 }) do
      local ours, worst, worst_color = project:image("assets/hero/" .. file .. ".png").bytes, 1, 1
      for cell = 0, frames * FACINGS - 1 do
        local overlap, alike = compare(ours, truth, cell % FACINGS, cell // FACINGS)
        worst, worst_color = math.min(worst, overlap), math.min(worst_color, alike)
      end
      local figures = ("%s: the least IoU is %.4f, and %.3f of colours agree"):format(file, worst, worst_color)
      print(figures)
      assert.is_true(worst >= 0.98 and worst_color >= 0.98, figures)
    end
  end)

  it("bake or are refused with a reason, for each glTF, FBX and OBJ of assimp-testmodels", function()
    local files = Project.shell([[find /usr/share/assimp/models -iregex '.*\.\(gltf\|glb\|fbx\|obj\)' 2>/dev/null]])
    if files == "" then
      return pending("skipped: assimp-testmodels is absent")
    end
    local project, baked, count = Project.new(), 0, 0
    project.program = Project.OPTIMISED
    for file in files:gmatch("[^\n]+") do
      local result =
        project:gmm("bake", file, "--frames", "2", "--tile", "16", "--cache", "cache", "-o", "out" .. count)
      local named = result.stderr:find("gmm: [^\n]*" .. file:match("[^/]*$"):gsub("%p", "%%%0") .. "[:,] %a")
      assert.is_true(result.status == 0 or result.status == 1 and named ~= nil, file .. ": " .. result.stderr)
      baked, count = baked + (result.status == 0 and 1 or 0), count + 1
    end
    print(("%d of %d test models baked"):format(baked, count))
    assert.is_true(baked > 0.6 * count)
  end)
end)
