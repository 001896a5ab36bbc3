local Project = require("support.project")

local PIPELINE = [[
local gmm = require("gmm")
local kit = require("kit")
local baked = kit.things({ ["木 box"] = kit.block({ -0.3, -0.3, 0 }, { 0.3, 0.3, 0.6 }, "#4080c0") })
local painted = gmm.level.paint_over(baked, "art/paint/")
gmm.output("r.json", function()
  local before, after, layers = baked:get("木 box"), painted:get("木 box"), {}
  local x, y = before.pivot_x - after.pivot_x, before.pivot_y - after.pivot_y
  for _, layer in ipairs(before.layers) do
    layers[layer] = before:compare(after:crop(-x, -y, before.width, before.height), { layer = layer }).pixels
  end
  local scene = gmm.scene.new(painted, { size = { 1, 1 } })
  scene:place("木 box", 0, 0)
  local across, down = scene:project({ 0.5, 0.5, 0 })
  return {
    changed = layers, grown = { after.width - before.width, after.height - before.height },
    lit = { gmm.light.render(scene):pixel(across + 3, down - 3) },
    above = after.height > before.height and { after:pixel(after.pivot_x, 0, "normal") } or nil,
  }
end)]]
local FILE = "art/paint/木 box.png"
local NONE = { color = 0, albedo = 0, normal = 0, height = 0, material = 0, screen_normal = 0 }

describe("a paint-over", function()
  local project, pivot

  local function build(...)
    local result = project:ok("build", "pipelines/a.lua", ...)
    return project:json("assets/a/r.json"), table.concat(result.warnings, "\n")
  end

  local function retouch(operations)
    assert.equal(0, project:sh(("convert '%s' +antialias %s '%s'"):format(FILE, operations, FILE)).status)
  end

  before_each(function()
    project = Project.new({ ["kit.lua"] = require("support.level_kit"), ["pipelines/a.lua"] = PIPELINE })
    project:ok("paint", "pipelines/a.lua", "木 box")
    pivot = project:json("pipelines/a.edits.json").paint_overs["art/paint/木 box"].pivot
  end)

  it("starts as a file that changes nothing, and is never written over", function()
    local found, warnings = build()
    assert.same({ NONE, { 0, 0 }, "" }, { found.changed, found.grown, warnings })
    retouch("-negate")
    local drawn = project:read(FILE)
    assert.matches("painted already", project:fails("paint", "pipelines/a.lua", "木 box"))
    assert.matches('unknown sprite "crat"', project:fails("paint", "pipelines/a.lua", "crat"))
    assert.equal(drawn, project:read(FILE))
    retouch("-background white -flatten")
    assert.matches(FILE .. ": the paint-over has a background", project:fails("build", "pipelines/a.lua"), 1, true)
  end)

  it("recolours lit scenes, keeps the other layers, and may leave the silhouette however it is cropped", function()
    local plain, x, y = build(), pivot[1], pivot[2]
    retouch(
      ("-fill red -draw 'rectangle %d,%d %d,%d' -draw 'line %d,2 %d,%d'"):format(
        x + 2,
        y - 4,
        x + 4,
        y - 2,
        x,
        x,
        y - 19
      )
    )
    local found, warnings = build()
    assert.equal("", warnings)
    assert.same({ color = 9, albedo = 9, normal = 0, height = 0, material = 0, screen_normal = 0 }, found.changed)
    assert.is_true(plain.lit[3] > plain.lit[1] and found.lit[1] > 150 and found.lit[3] < 60)
    assert.is_true(found.grown[2] > 5)
    assert.same({ 128, 128, 255, 255 }, found.above)
    for _, change in ipairs({ "-trim +repage", "-background none -gravity southeast -extent 90x70" }) do
      retouch(change)
      assert.same(found, (build()))
    end
  end)

  it("warns once the model has changed, until that is accepted", function()
    local drawn = project:read(FILE)
    project:write("pipelines/a.lua", (PIPELINE:gsub("0%.6", "0.7")))
    for _ = 1, 2 do
      assert.matches(
        'a.lua:4: warning: "木 box" has changed since .* `gmm paint pipelines/a.lua %-%-accept`',
        select(2, build())
      )
    end
    project:ok("paint", "pipelines/a.lua", "--accept")
    assert.equal("", select(2, build("--no-cache")))
    assert.same(pivot, project:json("pipelines/a.edits.json").paint_overs["art/paint/木 box"].pivot)
    assert.equal(drawn, project:read(FILE))
  end)

  it("is reported when it has no sprite, no record or no file", function()
    project:sh(
      ("cp '%s' art/paint/barrel.PNG && cp pipelines/a.edits.json kept && rm pipelines/a.edits.json"):format(FILE)
    )
    project:write("art/paint/crate.psd", "")
    local found, warnings = build()
    assert.same(NONE, found.changed)
    assert.matches("art/paint/crate.psd is left out", warnings, 1, true)
    assert.matches("art/paint/barrel.PNG is named after no sprite", warnings, 1, true)
    assert.matches(FILE .. " is new", warnings, 1, true)
    project:sh("rm -r art && mv kept pipelines/a.edits.json")
    assert.matches("has no file; its entry is kept", select(2, build()), 1, true)
    project:write(FILE, "not a picture")
    assert.matches(FILE, project:fails("build", "pipelines/a.lua"), 1, true)
  end)
end)
