--- A body and the options of its slots, as sprites that a game draws over each other. docs/dressing.md is the manual.

local OPTIONS = require("ops.iso.dress.options")
local bake = require("ops.iso.bake")
local check = require("engine.check")
local frames = require("ops.iso.dress.frames")
local look = require("ops.iso.look")
local overlay = require("engine.overlay")
local plan = require("ops.iso.plan")
local slots = require("ops.iso.dress.slots")
local sprites = require("engine.set")
local tasks = require("engine.tasks")

--- Shade from gear on gear costs time and sprites for each pair, so larger wardrobes have to ask for it.
local MOST_FOR_PAIRS = 16

--- Runs the model for every frame, side by side, and checks that some frame drew each option.
---@param dressing gmm.Dressing
local function run_model(dressing)
  local _ <close> = setmetatable({}, {
    __close = function()
      tasks.hold_still(false)
    end,
  })
  local drawn = {}
  for _, stage in ipairs({ "start", "run" }) do
    for _, film in ipairs(dressing.job.films) do
      for frame = 0, film.frames - 1 do
        tasks.hold_still(true)
        if stage == "start" then
          pcall(film.aheads[frame][1]) -- the run will say what is wrong
        else
          drawn = overlay(drawn, film.runs[frame]().parts)
        end
      end
    end
  end
  for _, gear in ipairs(dressing.gear) do
    for _, part in ipairs(gear.parts) do
      check.member(drawn, part, "part")
    end
  end
end

--- Each turn of each film, for the body and then for each turret, as its frames.
---@param dressing gmm.Dressing
---@return gmm.DressedFrame[][]
local function start_reels(dressing)
  local reels = {}
  local function start(film, turns, turret)
    for turn = 0, turns - 1 do
      local reel = {}
      for frame = 0, film.frames - 1 do
        reel[frame + 1] = { film = film, frame = frame, turn = turn, turns = turns, turret = turret }
        frames.start(dressing, reel[frame + 1])
      end
      table.insert(reels, reel)
    end
  end
  for _, film in ipairs(dressing.job.films) do
    start(film, dressing.job.turns)
    for i, gear in ipairs(dressing.gear) do
      start(film, gear.about.turns or 0, i)
    end
  end
  return reels
end

--- The body and each option get an animation. Only the body's has its events and travel.
---@param set gmm.Set
---@param dressing gmm.Dressing
---@param reel gmm.DressedFrame[]
local function animate(set, dressing, reel)
  local first, job = reel[1], dressing.job
  local function names(id)
    local list = {}
    for i, at in ipairs(reel) do
      list[i] = plan.name(at.film, at.turn, at.turns, at.frame, id)
    end
    return list
  end
  if not first.turret then
    plan.animate(set, job, first.film, first.turn, names(), job.options.shadow)
  end
  local body = set.animations[plan.name(first.film, 0, job.turns)]
  for i, gear in ipairs(body and dressing.gear or {}) do
    if first.turret == (gear.about.turns and i) then
      local playback = { fps = not body.durations and body.fps or nil, loop = body.loop, durations = body.durations }
      set:animate(plan.name(first.film, first.turn, first.turns, nil, gear.id), names(gear.id), playback)
    end
  end
end

--- The studio and the REPL show the model whole, in the first option of each slot.
---@param source gmm.Model
---@param gear gmm.Gear[]
---@param options gmm.DressOptions
---@param without? table<string, true>
local function list_model(source, gear, options, without)
  without = overlay(without)
  for i, each in ipairs(gear) do
    for _, part in ipairs(i > 1 and gear[i - 1].slot == each.slot and each.parts or {}) do
      without[part] = true
    end
  end
  bake.list_model(source, options --[[@as gmm.BakeOptions]], source.name, { without = without }, true)
end

--- Bakes a body and every option of its slots, with the order in which to draw any choice of them.
---@param source gmm.Model
---@param options gmm.DressOptions
---@return gmm.Set
local function dress(source, options)
  options = OPTIONS.dress:read(options)
  local found = plan.collect(source, nil, {})
  source = #found == 1 and found[1] or check.fail("a dress is of one model, and this is %d", #found)
  for name in pairs(options.params or {}) do
    check.member(source.params, name, "parameter")
  end
  local baking = options --[[@as gmm.BakeOptions]]
  local gear, numbers = slots.read(source, options.slots)
  local wearing, parts = slots.wearing(source, gear), plan.choose_parts(baking)
  local settled, camera = look.settle(options, source.name, true), look.camera(options)
  parts.gear = numbers
  local job = plan.job(wearing, baking, settled, parts, camera)
  if job.look.options.style ~= "plain" then
    check.fail(
      'a dress has only the plain style; in "%s", bake each layer with only and without',
      job.look.options.style
    )
  end
  local shade = options.shade or #gear <= MOST_FOR_PAIRS and "gear" or "body"
  local dressing = { job = job, gear = gear, slots = slots.describe(gear), shade = shade }
  list_model(wearing, gear, options, parts.without)
  return sprites.later({ camera = camera }, function()
    local set = sprites.new()
    run_model(dressing)
    for _, reel in ipairs(start_reels(dressing)) do
      for _, at in ipairs(reel) do
        frames.add(set, dressing, at)
      end
      animate(set, dressing, reel)
    end
    return set
  end)
end

return dress
