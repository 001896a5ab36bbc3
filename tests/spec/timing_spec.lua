local Project = require("support.project")

describe("an action's timing", function()
  local project = Project.new()
  local MODEL = [[local function slider(action)
      return gmm.iso.model({ name = "it", actions = { go = action }, build = function(m, p)
        m:box({ size = { 1, 1, 1 } })
        m:point("at", { p.phase, 0, 0 })
      end })
    end
  ]]

  it("chooses phases, and carries durations, events and travel to each manifest and back", function()
    project:write("pipelines/it.lua", 'local gmm = require("gmm")\n' .. MODEL .. [[
      local go = { phases = { 0, 0.25, 0.375 }, durations = { 100, 150, 250 }, travel = { 0, 2 },
        events = { step = { 0, 2 }, ['a "hit"'] = 1 } }
      local set = gmm.iso.bake(slider(go), { tile = 8, turns = 4, rays = 16 })
      gmm.output("it", gmm.pack(set, { formats = { "json", "lua", "c", "godot", "phaser", "grid" } }))]])
    project:ok("build", "pipelines/it.lua")
    local atlas, events = project:json("assets/it/it.json"), { step = { 0, 2 }, ['a "hit"'] = { 1 } }
    assert.same({ 0.375, 0, 0 }, atlas.frames["it/go#0/2"].points.at)
    assert.same({
      fps = 6,
      loop = true,
      durations = { 100, 150, 250 },
      events = events,
      travel = { -2, 0 },
      travelPixels = { x = -8, y = -4 },
      speed = 4,
      moves = { { -0.5, 0 }, { -0.25, 0 }, { -1.25, 0 } },
    }, atlas.playback["it/go#1"])
    local plain = assert(load(project:read("assets/it/it.lua")))().animations["it/go#0"]
    assert.same({ { 1, 3 }, { x = -8, y = 4 }, 4 }, { plain.events.step, plain.travel_pixels, plain.speed })
    assert.same(events, project:json("assets/it/it.anims.json").anims[1].events)
    assert.same({ 0, 2 }, project:json("assets/it/it.grid.json").grids[1].travel)
    assert.matches('metadata/playback = {"it/go#0": ?{"events"', project:read("assets/it/it.tres"))
    project:write(
      "main.c",
      [[#include "assets/it/it.h"
      int main(void) { return !(IT_EVENT_COUNT == 12 && it_events[5].animation == 1 && it_events[5].step == 2 &&
        it_travels[IT_ANIMATION_IT_GO_1].x == -2); }]]
    )
    assert.equal(0, project:sh("cc main.c -o main && ./main").status)
    project:sh("cp -r assets/it kept")
    local back = project:eval([[return gmm.image.unpack("kept/it.json").animations["it/go#1"] ]])
    assert.same({ events, { -2, 0 } }, { back.events, back.travel })
  end)

  it("refuses lists that do not fit the frames", function()
    local said = project:eval(MODEL .. [[local said = {}
      for i, action in ipairs({ { frames = 2, phases = { 0 } }, { frames = 2, events = { hit = 2 } }, { fps = 3 } }) do
        said[i] = select(2, pcall(slider, action))
      end
      return said]])
    assert.matches("phases", said[1])
    assert.matches('the frame of the event "hit"', said[2])
    assert.matches("go = { frames = N }", said[3])
  end)
end)
