-- The modules feed each other, in the spellings that come first to mind.
local Project = require("support.project")

-- The clip is a red block on green that grows and shrinks every 12 frames, from 30 to 60 pixels tall.
local ART = [[
  mkdir -p art/icons art/hero models/props clip
  convert -size 16x16 xc:none -fill gold -draw 'circle 8,8 8,1' art/icons/coin.png
  for i in 1 2 10; do convert -size 8x$((10 + i)) xc:tomato art/hero/walk_$i.png; done
  for h in 30 34 40 46 52 56 60 57 50 44 38 32; do
    n=$((n + 1)); convert -size 64x80 xc:'#20e030' -fill '#c02020' -draw "rectangle 20,$((70 - h)) 39,69" clip/$n.png
  done
  ffmpeg -v error -stream_loop 2 -r 12 -i clip/%d.png -pix_fmt yuv420p art/walk.mp4
]]

local project = Project.new({
  ["models/props/crate.lua"] = 'return require("gmm.iso").model({ build = function(m) m:box({ size = 0.5 }) end })',
})
assert(project:sh(ART).status == 0)

local function eval(code)
  return project:eval('local coin, hero = gmm.image.load("art/icons/coin.png"), gmm.images("art/hero") ' .. code)
end

describe("a pipeline", function()
  it("packs models, a keyed loop and glowing icons in four lines", function()
    project:write(
      "pipelines/game.lua",
      [[
      local gmm = require("gmm")
      local props = gmm.iso.bake(gmm.iso.load("models/props/*.lua"), { turns = 4 })
      local hero = gmm.sheet.loop(gmm.key(gmm.video("art/walk.mp4")), { frames = 8 })
      local icons = gmm.fx.bloom(gmm.images("art/icons/**.png"))
      gmm.output("atlas/game", gmm.pack({ props = props, hero = hero, icons = icons },
        { formats = { "json", "godot" } }))]]
    )
    project.program = Project.OPTIMISED
    finally(function()
      project.program = Project.SANITIZED
    end)
    local _, said = project:ok("build", "pipelines/game.lua")
    assert.not_matches("warning", said)
    local atlas = project:json("assets/game/atlas/game.json")
    assert.equal(8, #atlas.animations["hero/walk"])
    assert.equal(8, atlas.playback["hero/walk"].fps)
    assert.is_table(atlas.frames["props/crate#3"])
    assert.is_true(atlas.frames["icons/coin"].frame.w > 20, "the halo is cut off")
    assert.matches("hero/walk", project:read("assets/game/atlas/game.tres"), 1, true)
  end)

  it("keys a clip when its frames are wanted, and keeps the options for a sheet", function()
    local found = eval([[
      local clip = gmm.video("clip")
      local function area(image)
        return #image:pixels():gsub("...(.)", function(a) return a == "\255" and "x" or "" end)
      end
      local thin = gmm.key(clip, { shrink = 2 })
      local function sheet(source, key)
        return gmm.sheet(source, { loop = false, cell = 32, key = key }).image:hash()
      end
      local loop = gmm.sheet.loop(gmm.images("clip"), { loop = false, frames = 12, height = 90 })
      local layout, tall = gmm.pack(loop):layout(), 0
      for _, frame in ipairs(layout.frames) do tall = tall + frame.height / 12 end
      return {
        areas = { area(clip:images()[1]), area(gmm.key(clip):images()[1]), area(thin:images()[1]) },
        same = sheet(thin) == sheet(clip, { shrink = 2 }), differs = sheet(thin) ~= sheet(clip), tall = tall,
      }]])
    assert.same({ 64 * 80, 20 * 30, 16 * 26 }, found.areas)
    assert.is_true(found.same and found.differs)
    assert.near(90, found.tall, 4)
  end)

  it("packs sheets, clips, rigs and nested tables as they are", function()
    local found = eval([[
      local layout = { width = 16, height = 16, parts = { coin = { cx = 8, cy = 8, scale = 1, rotation = 0, z = 0 } } }
      local all = gmm.sprites.merge({
        a = gmm.sheet("clip", { loop = false, frames = 2, cell = 16 }), b = gmm.video("clip"),
        c = gmm.rig({ parts = "art/icons", layout = layout }), ui = { small = { coin = coin }, hero },
      })
      return { all.animations["a/clip"].frames, #all.animations["b/clip"].frames, all.animations["c/idle"].loop,
        all:filter("ui/**").names }]])
    assert.same({
      { "a/clip/0", "a/clip/1" },
      12,
      true,
      { "ui/walk_1", "ui/walk_2", "ui/walk_10", "ui/small/coin" },
    }, found)
  end)

  it("gives a named effect its parameters, and a cut-out room for its halo", function()
    local found = eval([[
      local lit = gmm.fx.bloom(coin:with_pivot(8, 16), { reach = 5 })
      local looks = gmm.fx.frames(hero, "light", { frames = 2 })
      for _, name in ipairs(gmm.fx.names) do assert(gmm.fx[name]) end
      return { lit.width, lit.pivot_y, gmm.fx.bloom(hero):get("walk_1").width, looks.animations.walk_10.frames,
        gmm.fx.light(coin, { ambient = 0.5 }):hash() == gmm.fx.apply(coin, { "light", ambient = 0.5 }):hash() }]])
    assert.same({ 26, 21, 8, { "walk_10/0", "walk_10/1" }, true }, found)
  end)

  it("names pivots, pads, animates by glob, and writes a set as the film that its path asks for", function()
    local found = eval([[
      gmm.output("walk.gif", hero:crop(0, 0, 8, 8):blit(coin):animate("walk", "walk_*", { fps = 5 }))
      local tall = hero:with_pivot("bottom"):pad(3):get("walk_10")
      local _, meta = gmm.sprites.new():add("panel", coin, { borders = { 1, 2, 3, 4 } }):pad(2):get("panel")
      return { hero:animate("some", "walk_1*").animations.some.frames,
        tall.height, tall.pivot_x, tall.pivot_y, meta.borders }]])
    assert.same({ { "walk_1", "walk_10" }, 26, 7, 23, { 3, 4, 5, 6 } }, found)
    assert.equal("GIF ", project:sh("identify -format '%m ' 'assets/eval/walk.gif[0]'").stdout)
  end)

  it("writes one picture when only colour is asked for", function()
    eval([[gmm.output("one/a", gmm.pack(gmm.iso.bake(gmm.iso.load("models/props/*.lua")), { layers = { "color" } }))]])
    assert.equal("a.json\na.png\n", project:sh("ls assets/eval/one").stdout)
  end)

  it("keeps drawings on the pages that a game lights", function()
    local found = eval(
      [[
      local crate = gmm.iso.bake(gmm.iso.load("models/props/*.lua"))
      local layout = gmm.pack({ crate, coin = coin }):layout()
      local x, y, images = layout.by_name.coin.x + 7, layout.by_name.coin.y + 7, layout.pages[1].images
      return { { images.albedo:pixel(x, y) }, { images.screen_normal:pixel(x, y) }, { images.height:pixel(x, y) } }]]
    )
    assert.same({ { 255, 215, 0, 255 }, { 128, 128, 255, 255 }, { 0, 0, 0, 0 } }, found)
  end)

  it("finds the cycle of a figure that only bobs", function()
    local found = eval([[
      local periods = {}
      for i, period in ipairs({ 8, 13 }) do
        local frames = gmm.sprites.new()
        for n = 0, 2 * period + 3 do
          local y = 24 + math.floor(12 * math.sin(2 * math.pi * n / period) + 0.5)
          frames:add("f" .. n, gmm.image.new(48, 64, "#20e030"):blit(coin, 16, y))
        end
        periods[i] = gmm.sheet(frames, { cell = 32 }).data.rows[1].loop.period
      end
      return periods]])
    assert.same({ 8, 13 }, found)
  end)

  it("answers a first guess with the way to do it", function()
    local guesses = {
      ["gmm.fx.blom(coin)"] = 'did you mean "bloom"',
      ["require('gmm.iso').bak()"] = 'did you mean "bake"',
      ["gmm.image('a.png')"] = "gmm.image is not a function; it holds .* load,",
      ["gmm.key('art/walk.mp4')"] = "read files with .* gmm.video",
      ["gmm.key(gmm.video('clip'), { sofft = 1 })"] = 'did you mean "soft"',
      ["gmm.sheet(gmm.key(gmm.video('clip')), { key = {} })"] = "is keyed already",
      ["gmm.sheet('clip', { cell = 32, height = 32 })"] = "give cell or height, not both",
      ["gmm.pack(coin)"] = "an image needs a name",
      ["gmm.pack({ a = 'art/*.png' })"] = "gmm.images reads pictures",
      ["gmm.pack({ a = gmm.iso.load('models/props/*.lua') })"] = "until gmm.iso.bake",
      ["local t = {} t.t = t gmm.pack(t)"] = "nest at most 16 deep",
      ["gmm.output(gmm.pack(hero), 'a')"] = "the path is an atlas",
      ["library('engine.outputs').expand_one('a.json', gmm.pack(hero))"] = 'leave the ending off "a.json"',
      ["gmm.iso.bake({}, { scale = 2 })"] = "tile sets the size",
      ["coin:resize(2)"] = "{ scale = 2 }",
      ["coin:blit(hero)"] = "not a sprite set",
      ["hero:animate('run', 'run_*')"] = 'no sprite matches "run_%*"',
    }
    local tries = {}
    for code in pairs(guesses) do
      table.insert(tries, ("[ %q ] = select(2, pcall(function() %s end)) or ''"):format(code, code))
    end
    local said = eval(("return { %s }"):format(table.concat(tries, ",\n")))
    for code, expected in pairs(guesses) do
      assert.matches(expected, said[code])
    end
  end)
end)
