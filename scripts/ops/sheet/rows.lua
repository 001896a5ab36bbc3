--- Turns clips into a sheet's rows: keyed frames, each with the point that it stands on.

local check = require("engine.check")
local cycle = require("ops.sheet.cycle")
local figure = require("native.figure")
local key = require("ops.key")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local step = require("native.step")
local timing = require("ops.film.timing")
local turn = require("ops.sheet.turn")

---@class gmm.Silhouette
---@field image gmm.Image
---@field left integer the box round it
---@field top integer
---@field right integer
---@field bottom integer
---@field x number where it stands
---@field y number
---@field mass_y number

--- What a row was cut from.
---@class gmm.RowOrigin
---@field name string
---@field doubts string[]
---@field picture? gmm.Image
---@field count? integer a clip's frames

---@class gmm.Row
---@field poses gmm.Silhouette[]
---@field fps number
---@field indexes? integer[] the clip's frames
---@field loop? gmm.Loop
---@field origin gmm.RowOrigin
---@field mirrored? boolean
---@field scale? number what makes its figure as tall as the other directions'

---@class gmm.sheet.rows
local rows = {}

local STUDY_SIZE, STUDY_FRAMES, FRAME_SIZE = 192, 900, 1024

--- Each stands on its own lowest point, under its centre of mass.
---@param images gmm.Image[]
---@return gmm.Silhouette[]
local function poses_of(images)
  local poses, measures = {}, {}
  for i, image in ipairs(images) do
    poses[i] = { image = figure.drop_specks(image) }
    measures[i] = figure.measure(poses[i].image)
    step.start(measures[i])
  end
  for i, pose in ipairs(poses) do
    local centre, box = figure.read_measure(measures[i])
    if box.width == 0 then
      check.fail("%s: there is nothing but screen", step.label(images[i]))
    end
    pose.left, pose.top, pose.right, pose.bottom = box.x, box.y, box.x + box.width, box.y + box.height
    pose.x, pose.y, pose.mass_y = centre.x, pose.bottom, centre.y
  end
  return poses
end

--- The keyer's options: the sheet's, or those that the clip was keyed with.
---@param clip gmm.Clip
---@param options gmm.SpriteSheetOptions
---@return gmm.KeyOptions
local function keying_of(clip, options)
  if options.key and clip.keying then
    check.fail("%s is keyed already; give the keyer's options to gmm.key", clip.name)
  end
  return options.key or clip.keying or {}
end

---@param clip gmm.Clip
---@param indexes integer[]
---@param options gmm.SpriteSheetOptions
---@param about { row: string, study?: boolean, starts?: integer[] } as in a gmm.KeyedShot
---@return gmm.Image[]
local function keyed(clip, indexes, options, about)
  local shot = overlay(about, { clip = clip.unkeyed or clip })
  local size = shot.study and STUDY_SIZE or FRAME_SIZE
  local frames = shot.clip:images({ indexes = indexes, size = size, inset = options.inset })
  return key.shot(frames, keying_of(clip, options), shot)
end

---@param clip gmm.Clip
---@return integer[]
local function every_frame(clip)
  local indexes = {}
  for i = 1, clip.count do
    indexes[i] = i - 1
  end
  return indexes
end

--- Small frames to find motion in. They ignore the script's finer options, so changing those decodes nothing.
---@param clip gmm.Clip
---@param frames integer[]
---@param options gmm.SpriteSheetOptions
---@param row string
---@return gmm.Image[]
local function study(clip, frames, options, row)
  return keyed(
    clip,
    table.move(frames, 1, math.min(#frames, STUDY_FRAMES), 1, {}),
    options,
    { row = row, study = true }
  )
end

--- Gives the poses one footing, which slides as far as the figure does in a cycle. Bobbing and jumps survive.
---@param poses gmm.Silhouette[]
---@param indexes integer[]
---@param closing? gmm.Silhouette the first pose, a cycle later
---@param period integer
local function steady(poses, indexes, closing, period)
  local dx = closing and (closing.x - poses[1].x) / period or 0
  local dy = closing and (closing.mass_y - poses[1].mass_y) / period or 0
  local x, y = 0, -math.huge
  for i, pose in ipairs(poses) do
    x, y = x + (pose.x - dx * indexes[i]) / #poses, math.max(y, pose.y - dy * indexes[i])
  end
  for i, pose in ipairs(poses) do
    pose.x, pose.y = x + dx * indexes[i], y + dy * indexes[i]
  end
end

--- A loop in the clip's frames, as one in beats.
---@param loop gmm.Loop
---@param beats integer[]
---@return gmm.Loop
local function in_beats(loop, beats)
  local start, finish = 0, 0
  for _, frame in ipairs(beats) do
    start, finish = start + (frame < loop.start and 1 or 0), finish + (frame < loop.start + loop.period and 1 or 0)
  end
  return { start = start, period = math.max(finish - start, 1) }
end

--- Motion is measured in beats: even steps of time, each of which shows one of the clip's frames.
---@param clip gmm.Clip
---@param options gmm.SpriteSheetOptions
---@param row string its name
---@return gmm.Row
function rows.from_clip(clip, options, row)
  local beats, fps, given = every_frame(clip), clip.fps, options.loop
  given = type(given) == "table" and given or nil
  if clip.durations then
    beats, fps = timing.even(beats, clip.durations)
  end
  if given and given.start + given.period > clip.count then
    check.fail("%s is too short for frame %d: it has %d frames", clip.name, given.start + given.period - 1, clip.count)
  end
  local loop, doubt, start, period = given and in_beats(given, beats), nil, 0, #beats
  local starts ---@type integer[]?
  if options.loop ~= false and not given and not options.once then
    loop, doubt, starts = cycle.find(study(clip, beats, options, row))
    for i, beat in ipairs(starts) do
      starts[i] = beats[beat + 1]
    end
  elseif options.loop ~= false and not given and #beats <= STUDY_FRAMES then
    local first, last = cycle.action(study(clip, beats, options, row))
    start, period = first, last - first + 1
  end
  if doubt then
    outputs.warn(clip.name .. ": " .. doubt)
  end
  if loop then
    start, period = math.min(loop.start, #beats - 1), loop.period
  end
  local count, moments, indexes = options.frames or math.min(8, period, clip.count), {}, {}
  if count > clip.count then
    check.fail("%s is too short for %d frames: it has %d frames", clip.name, count, clip.count)
  end
  -- A loop's last frame leads to its first, but an action that is played once must reach its end.
  local span, steps = options.once and period - 1 or period, math.max(options.once and count - 1 or count, 1)
  for i = 0, loop and not options.once and start + period < #beats and count or count - 1 do
    moments[i + 1] = start + math.min((2 * i * span + steps) // (2 * steps), i < count and period - 1 or period)
    indexes[i + 1] = beats[moments[i + 1] + 1]
  end
  local poses = poses_of(keyed(clip, indexes, options, { row = row, starts = starts }))
  local closing = poses[count + 1]
  poses[count + 1], indexes[count + 1] = nil, nil
  steady(poses, moments, closing, period)
  if loop then
    loop.start, loop.period = indexes[1], (beats[start + period + 1] or clip.count) - indexes[1]
  end
  local origin = { name = clip.name, count = clip.count, doubts = { doubt } }
  return { poses = poses, fps = fps * count / period, indexes = indexes, loop = given or loop, origin = origin }
end

--- Clips that were made apart differ in size and zoom. A few per cent can be the view itself, and is left.
---@param directions table<string, gmm.Row>
function rows.match_scale(directions)
  local heights, sorted = {}, {}
  for name, row in pairs(directions) do
    heights[name] = 0
    for _, pose in ipairs(row.poses) do
      heights[name] = heights[name] + (pose.bottom - pose.top) / #row.poses
    end
    sorted[#sorted + 1] = heights[name]
  end
  table.sort(sorted)
  for name, row in pairs(directions) do
    local scale = sorted[#sorted // 2 + 1] / heights[name]
    row.scale = math.abs(scale - 1) > 0.04 and scale or nil
  end
end

--- A row of one frame for each direction.
---@param clip gmm.Clip
---@param options gmm.SpriteSheetOptions
---@return table<string, gmm.Row>
function rows.from_turn(clip, options)
  if clip.count < 8 or clip.count > STUDY_FRAMES then
    check.fail("%s has %d frames, and a turn takes from 8 to %d", clip.name, clip.count, STUDY_FRAMES)
  end
  local picks, indexes, found = turn(study(clip, every_frame(clip), options, "turn")), {}, {}
  for name, index in pairs(options.picks or {}) do
    check.member(picks, name, "direction")
    picks[name] = index
  end
  local names = check.keys(picks)
  table.sort(names, function(a, b)
    return picks[a] < picks[b]
  end)
  for i, name in ipairs(names) do
    indexes[i] = picks[name]
  end
  local poses = poses_of(keyed(clip, indexes, options, { row = "turn" }))
  steady(poses, indexes, nil, 1)
  local origin = { name = clip.name, count = clip.count, doubts = {} }
  for i, name in ipairs(names) do
    found[name] = { poses = { poses[i] }, fps = 10, indexes = { indexes[i] }, origin = origin }
  end
  return found
end

return rows
