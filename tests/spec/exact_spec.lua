local Project = require("support.project")
local json = require("dkjson")

-- Bakes `models` (Lua code) under each of `looks`, and has exact rays judge the layers.
local function judge(project, models, looks)
  project:eval(([[
    local iso = gmm.iso
    local models, sprites = %s, {}
    local meshes = iso.obj(models)
    for _, look in ipairs(%s) do
      look.turns = 1
      local set = iso.bake(models, look)
      for _, name in ipairs(set.names) do
        local sprite, meta = set:get(name)
        if (meta.frame or 0) == 0 then
          sprites[#sprites + 1] = {
            camera = set.info.camera, reach = look.reach or 1, ground = true, z0 = sprite.z0, z1 = sprite.z1,
            width = sprite.width, height = sprite.height, pivot_x = sprite.pivot_x, pivot_y = sprite.pivot_y,
          }
          gmm.output(#sprites .. ".obj", meshes[name])
          gmm.output(#sprites .. ".height", sprite:pixels("height"))
          gmm.output(#sprites .. ".material", sprite:pixels("material"))
        end
      end
    end
    gmm.output("sprites.json", sprites)]]):format(models, looks))
  local run =
    project:sh("node " .. Project.quote(Project.checkout .. "/tests/support/exact_rays.mjs") .. " assets/eval")
  assert(run.status == 0, run.stderr)
  local result = json.decode(run.stdout)
  assert.is_true(result.texels > 5000 and result.occluded > 200)
  assert.equal(0, result.wrong_coverage)
  assert.is_true(result.on_edges < result.texels / 50)
  assert.is_true(result.worst_depth < 0.002)
  assert.is_true(result.mean_ao < 0.04 and result.worst_sprite_ao < 0.04)
end

describe("baked layers against exact rays", function()
  it("hold for random heaps of shapes, under several cameras", function()
    local heaps = [[iso.model({ variants = 3, build = function(m)
      local r = m.random
      for _ = 1, 4 do
        local function place(options)
          options.at = { r:spread(0.8), r:spread(0.8), r:float(0, 1.2) }
          options.rotate = { r:spread(60), r:spread(60), r:spread(180) }
          return options
        end
        m:box(place({ size = { r:float(0.1, 1), r:float(0.1, 1), r:float(0.1, 2) } }))
        m:sphere(place({ radius = r:float(0.1, 0.5) }))
        m:leaf(place({ length = 0.8 }))
      end
    end })]]
    judge(Project.new(), heaps, "{ {}, { tile = { 48, 20 }, reach = 2 }, { yaw = 10, pitch = 55 } }")
  end)

  it("hold for the homestead's models", function()
    local project = Project.new()
    project:sh("cp -r " .. Project.quote(Project.checkout .. "/models") .. " .")
    judge(
      project,
      'iso.load("models/{buildings/barn,nature/pine,crops/corn,props/barrel,props/well,people/*}.lua")',
      "{ {} }"
    )
  end)
end)
