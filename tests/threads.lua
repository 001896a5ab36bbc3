-- Every kernel that shares out its work, on four threads. `scripts/test threads` runs this under ThreadSanitizer.
local Project = require("support.project")
local models = require("support.models")

local PIPELINES = {
  ["baking, packing and lighting"] = [[
    local kinds = gmm.iso.load("models/{ground/grass,props/well,props/lamps,props/hen}.lua")
    local set = gmm.iso.bake(kinds, { shadow = true })
    gmm.output("atlas", gmm.pack(set, { rotate = true, colors = 64 }))
    local yard = gmm.scene.new(set, { size = { 6, 6 } })
    yard:ground("grass_*")
    yard:place("well", 2, 2)
    local kit = require("kit")
    local room = gmm.scene.new(kit.set, { size = { 3, 3 }, ceiling = 1 })
    room:ground("land")
    room:walls("wall", { ["+x"] = { [1] = "window" } })
    room:place("crate", 1, 1)
    gmm.output("ground", gmm.pack(kit.ground, { formats = { "tiled" } }))
    gmm.output("room.webp", gmm.light.render(room, { width = 160, height = 128 }))
    gmm.output("day.gif", gmm.image.gif(gmm.light.timelapse(yard, { width = 160, height = 128, frames = 3 })))]],
  ["a page in bands"] = [[
    local paint, set = gmm.image.new(96, 300, function(x, y) return x, y % 256, x * y % 256, 255 end), gmm.sprites.new()
    for i = 1, 60 do set:add("s" .. i, paint:crop(0, 0, 30 + i, 5 * i)) end
    gmm.output("large", gmm.pack(set))]],
  ["keying and video"] = [[
    local clip = gmm.video.open("clip.mp4")
    gmm.output("keyed", gmm.key(clip:frames()))
    gmm.output("sheet", gmm.sheet(clip, { frames = 4, cell = 32, loop = false }))
    gmm.output("again.mp4", gmm.image.mp4(clip:frames()))]],
  ["a project's steps"] = [[
    gmm.iso.materials({ stone = { from = "stone", tone = 0.8 } })
    local darken = gmm.step({ run = function(image)
      return image:tint("#808080"):blit(gmm.image.new(#gmm.read("puppet.lua") % 4 + 1, 2, "#ff0000"))
    end })
    local rocks = gmm.iso.bake(gmm.iso.load("models/{nature/rock,props/well,props/hen}.lua"))
    gmm.output("dark", darken(darken(rocks)))]],
  shaders = [[
    local frames = gmm.glsl.frames("shaders/fire.glsl", { width = 32, height = 32, frames = 6, loop = true })
    gmm.output("fire", gmm.fx.apply(frames, { "light", "crt" }))]],
  ["solving a rig"] = [[
    local parts, layout = require("puppet")()
    local rig = gmm.rig({ parts = parts, reference = require("gmm.rig.compose")(parts, layout) })
    gmm.output("rig", rig:frames({ animations = { "idle" }, height = 64, fps = 4 }))]],
  importing = [[gmm.output("imported", gmm.iso.bake(gmm.iso.load("art/*"), { turns = 4 }))]],
}

describe("threads", function()
  local project, gltf = Project.new(), models.gltf()
  local node = gltf:node({}, { gltf:box({ 0, 0, 0 }, { 1, 1, 1 }) })
  gltf:clip("hop", { { node, "translation", { 0, 0.25 }, { 0, 0, 0, 0, 1, 0 } } })
  project:write("art/box.glb", gltf:glb())
  project:write("art/cube.vox", models.vox({ models.voxels(8, 8, 8, math.max) }))
  project:sh(([[
    for name in models shaders tests/fuzz/kit.lua tests/support/puppet.lua; do cp -r %s/$name .; done
    ffmpeg -v error -f lavfi -i color=0x20e030:s=192x160:d=1:r=8 -f lavfi -i color=red:s=40x80:r=8 \
      -filter_complex 'overlay=60+20*t:40:shortest=1' clip.mp4]]):format(Project.quote(Project.checkout)))

  for name, code in pairs(PIPELINES) do
    it("share the work of " .. name, function()
      project:write("pipelines/p.lua", 'local gmm = require("gmm")\n' .. code)
      assert.is_true(project:ok("build", "pipelines/p.lua", "-j", "4").steps.run > 0)
      -- Again from the cache, with every value dropped and loaded as often as can be.
      assert.equal(0, project:sh('rm -r assets; GMM_MEMORY_MB=0 "$gmm" build pipelines/p.lua -j 4').status)
    end)
  end

  it("serve an agent", function()
    assert.same({}, (require("fuzz.driver").run("commands.agent", 1, 1, 40)))
  end)
end)
