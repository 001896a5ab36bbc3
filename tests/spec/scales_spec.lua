-- Atlases at other scales, and drawn tiles on a grid.

local Project = require("support.project")

local KIT = [[
local gmm, kit = require("gmm"), require("kit")
local function layout(set, scale, options)
  options = options or {}
  options.scales = { scale }
  return gmm.pack(set, options):layout()
end
local function hashes(made)
  local found = {}
  for _, f in ipairs(made.frames) do
    found[f.name] = { f.image:hash(), f.pivot_x - f.offset_x, f.pivot_y - f.offset_y }
  end
  return found
end
-- The least alpha in the middle of a field of one tile, and whether every pivot is whole.
local function field(made, name, width)
  local f, items, least, whole = made.by_name[name], {}, 255, true
  for i = 0, 35 do
    local x, y = (i % 6 - i // 6 + 6) * width // 2, (i % 6 + i // 6 + 1) * width // 4
    items[i + 1] = { f.image, x + f.offset_x - f.pivot_x // 1, y + f.offset_y - f.pivot_y // 1 }
  end
  local middle = gmm.image.compose(gmm.image.new(6 * width, 3 * width), items):crop(2 * width, width, 2 * width, width)
  for alpha in middle:pixels():gmatch("...(.)") do least = math.min(least, alpha:byte()) end
  for _, each in ipairs(made.frames) do whole = whole and each.pivot_x % 1 == 0 and each.pivot_y % 1 == 0 end
  return { least, whole }
end
]]

describe("an atlas at another scale", function()
  local project = Project.new({ ["kit.lua"] = require("support.level_kit") })

  it("is baked at that scale, through terrains, merges, filters, flips, tints and a project's own set", function()
    local scaled, baked = table.unpack(project:eval(KIT .. [[
      local function sprites(tile)
        local things = gmm.iso.bake({ post = kit.block({ -0.4, -0.2, 0 }, { 0.1, 0.3, 1 }, "#c08020") },
          { tile = tile, shadow = true, outline = true })
        local own = gmm.sprites.new():add("copy", things:get("post"))
        local floor = gmm.level.diamonds(gmm.iso.bake({ floor = kit.slab(0, "#888") }, { tile = tile }))
        local ground = kit.ground({ tile = tile }):filter("{land,*_1100_*}{,/*}")
        return { ground, floor, own, things, red = things:flip():tint("#f88") }
      end
      return { hashes(layout(sprites(32), 0.5)), hashes(layout(sprites(16), 1)) }]]))
    assert.truthy(baked["land-sea_1100_1/1"] and baked["red/post.shadow"])
    assert.same(baked, scaled)
  end)

  it("cuts strips that add up to the sprite of that scale", function()
    assert.same(
      { true, 0 },
      project:eval(KIT .. [[
      local set = gmm.iso.bake({ hall = kit.block({ -2, -0.5, 0 }, { 2, 0.5, 1 }, "#842", { footprint = { 4, 1 } }) })
      local function drawn(made)
        local items = {}
        for i, f in ipairs(made.frames) do
          items[i] = { f.image, 40 + f.offset_x - f.pivot_x, 40 + f.offset_y - f.pivot_y }
        end
        return gmm.image.compose(gmm.image.new(80, 80), items)
      end
      local cut = layout(gmm.level.strips(set), 0.5)
      return { #cut.frames > 1, drawn(cut):compare(drawn(layout(set, 0.5))).pixels }]])
    )
  end)

  it("leaves no seams and whole pivots where sprites can only be resampled", function()
    local found = project:eval(KIT .. [[
      local function touched(set) return set:blit(gmm.image.new(1, 1)) end
      local flat = kit.block({ -0.5, -0.5, -0.01 }, { 0.5, 0.5, 0 }, "#2c2")
      local uncut = gmm.iso.bake({ land = flat, crate = kit.slab(0.7, "#842") })
      local drawn = { land = gmm.image.new(32, 16, function(x, y)
        return 0, 200, 0, math.abs(x - 15.5) / 16 + math.abs(y - 7.5) / 8 < 1 and 255 or 0
      end) }
      local found = { field(layout(kit.ground():resize({ scale = 0.5 }), 1), "land", 16) }
      for _, scale in ipairs({ 0.25, 0.5, 0.75, 1.5 }) do
        table.insert(found, field(layout(touched(kit.ground()), scale), "land", 32 * scale))
        table.insert(found, field(layout(touched(uncut), scale), "land", 32 * scale))
        table.insert(found, field(layout(drawn, scale, { tile = 32 }), "land", 32 * scale))
      end
      return found]])
    assert.equal(13, #found)
    for i, each in ipairs(found) do
      assert.same({ 255, true }, each, i)
    end
  end)

  it("enlarges pixel art by its pixels, and warns where tiles cannot meet", function()
    assert.same(
      { true, true, false },
      project:eval(KIT .. [[
      local function doubled(style, filter)
        local set = gmm.iso.bake({ crate = kit.slab(1, "#842") }, { style = style })
        return layout(set, 2, { filter = filter }).frames[1].hash == layout(set:resize({ scale = 2 }), 1).frames[1].hash
      end
      gmm.output("odd", gmm.pack(kit.ground(), { scales = { 0.3 } }))
      return { doubled("pixel"), doubled("plain", "nearest"), doubled("plain") }]])
    )
    assert.matches("9.6x4.8 pixels and cannot meet", project:ok("build", "pipelines/eval.lua").warnings[1], 1, true)
  end)
end)
