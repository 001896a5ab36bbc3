-- Tilesets in the real Godot. tilesets.gd does the painting.

local Project = require("support.project")

local GODOT = Project.quote(Project.checkout .. "/build/tools/godot/godot")
local MANY = 3000
-- A layer's tile_map_data, painted with the tileset that gmm 0.1.0 wrote for the same kit.
local RELEASED = "AAAAAAAAAGcAAAwAAAABAAAABnQAACgAAAACAAAAi2sAADkAAAADAAAAiBEAAA8AAAAEAAAAv2UAACoAAAA="

local PIPELINE = [[
local kit, many = require("kit"), gmm.sprites.new()
local function tileset(name, set, options)
  options.formats = { "godot_tileset" }
  gmm.output(name, gmm.pack(set, options))
end
local ground = gmm.level.cliffs(kit.ground(nil, { variants = 3 }), { rock = { variants = 1 } })
tileset("ground", { ground, kit.things() }, {})
for i = 0, %d - 1 do
  many:add(tostring(i), gmm.image.new(4, 4, { i %% 256, i // 256, 200 }))
end
tileset("many", many, {})
local function drawn(height, red)
  return gmm.image.new(64, height, function(x, y)
    return red, 200, 0, math.min(y + 0.5, height - y - 0.5) > math.abs(x - 31.5) / 2 and 255 or 0
  end)
end
tileset("drawn", { grass = drawn(32, 0), wall = drawn(96, 255) }, { tile = { 64, 32 } })]]

describe("a tileset in Godot", function()
  local project, found, said

  setup(function()
    local script <close> = assert(io.open("tests/engines/tilesets.gd"))
    project = Project.new({
      ["kit.lua"] = require("support.level_kit"),
      ["assets/project.godot"] = 'config_version=5\n[rendering]\nrenderer/rendering_method="gl_compatibility"\n',
      ["assets/tilesets.gd"] = script:read("a"),
      ["assets/released.txt"] = RELEASED,
    })
    project.program = Project.OPTIMISED
    project:eval(PIPELINE:format(MANY))
    local result = project:sh(([[export XDG_DATA_HOME=$PWD/.data XDG_CONFIG_HOME=$PWD/.config
      timeout 120 %s --headless --path assets --import >/dev/null 2>&1 &&
      xvfb-run -a timeout 120 %s --path assets --audio-driver Dummy -s tilesets.gd]]):format(GODOT, GODOT))
    assert.equal(0, result.status, result.stderr)
    found, said = project:json("assets/found.json"), result.stderr
  end)

  it("loads without an error", function()
    assert.not_matches("ERROR", said)
  end)

  it("paints ponds, islands and cliffs with no wrong cell, in any order", function()
    local none = { ["at once"] = 0, ["in rows"] = 0, shuffled = 0 }
    assert.same({ none, none, none }, { found.ponds, found.islands, found.cliffs })
  end)

  it("draws a 64x64 field without a gap in at most 32 calls", function()
    assert(found.calls > 0 and found.calls <= 32, found.calls)
    local covered = 0
    for _ in project:image("assets/field.png").bytes:gsub("...(.)", "%1"):gmatch("\255") do
      covered = covered + 1
    end
    assert.equal(64 * 64 * 32 * 16 // 2, covered)
  end)

  it("shows each of thousands of tiles, of which some have one id", function()
    assert.matches("have one tile id in Godot", project:ok("build", "pipelines/eval.lua").warnings[1])
    local shot = project:image("assets/many.png")
    for i = 0, MANY - 1 do
      local x, y, color = i % 100 * 4, i // 100 * 4, { i % 256, i // 256, 200, 255 }
      assert.same({ color, color }, { shot.at(x, y), shot.at(x + 3, y + 3) })
    end
  end)

  it("stands drawn tiles of any height on their diamonds", function()
    local shot, grass, wall = project:image("assets/drawn.png"), { 0, 200, 0, 255 }, { 255, 200, 0, 255 }
    assert.same({ wall, wall, grass, grass }, { shot.at(64, 0), shot.at(64, 95), shot.at(64, 96), shot.at(64, 127) })
    assert.same({ grass, grass }, { shot.at(1, 96), shot.at(126, 96) })
  end)

  it("keeps the cells of a map painted with a released tileset", function()
    local names = { "land", "sea/0", "land-sea_1100_1/0", "land-sea_0001_1/0", "crate" }
    for i, name in ipairs(names) do
      assert.equal(name, found.kept[tostring(i - 1)])
    end
  end)
end)
