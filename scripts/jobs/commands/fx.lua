--- The sandbox's half of `gmm fx`.

local EFFECTS = require("ops.fx.options")
local check = require("engine.check")
local gmm = require("gmm")
local overlay = require("engine.overlay")
local path = require("engine.path")
local video = require("ops.video")

---@param args table<string, any>
---@return gmm.Set
local function read_source(args)
  -- A GIF keeps its alpha and its frames' own times when read as images.
  if video.is_clip(args.source) and path.ending(args.source) ~= "gif" then
    return video.open(args.source, { fps = args.how.fps }):frames()
  end
  local set = require("ops.import.files").matching(args.source)
  if set.names[2] and (args.how.fps or args.kind ~= "folder" and not next(set.animations)) then
    local film = require("engine.set").new()
    for _, name in ipairs(set.names) do
      film:add(name, (set:get(name)))
    end
    return film:animate(
      "film",
      table.move(set.names, 1, #set.names, 1, {}),
      { fps = args.how.fps or EFFECTS.FRAMES.options.fps.default }
    )
  end
  return set
end

---@param args table<string, any>
return function(args)
  local chain = {}
  for i, effect in ipairs(args.effect) do
    chain[i] = overlay({ effect.name }, effect.values)
  end
  if args.kind == "shader" then
    return gmm.output(args.file, gmm.fx.shader(chain[1]))
  end
  local set = read_source(args)
  local sound = set.animations.clip and set.animations.clip.sound
  if sound and args.no_sound then
    sound, set.animations.clip.sound = nil, nil
  end
  if sound and (args.kind == "folder" or not set.names[2]) then
    require("ops.film.soundtrack").leave_out(sound, "a picture holds none")
  end
  local still = not set.names[2] and set:get(set.names[1]) or nil
  if not still and (args.kind == "still" or args.how.frames) then
    local advice = args.how.frames and "--frames is for a still" or "-o must be a .gif, an .mp4, an .html or a folder"
    check.fail("%s has %d frames: %s", args.source, #set.names, advice)
  elseif args.kind == "page" then
    return gmm.output(args.file, gmm.fx.player(still or set, { effects = chain, title = path.stem(args.source) }))
  elseif still and args.kind == "still" then
    return gmm.output(args.file, gmm.fx.apply(still, chain, EFFECTS.APPLY:pick(args.how)))
  elseif still and (args.kind == "film" or args.how.frames or args.how.fps) then
    set = gmm.fx.frames(still, chain, overlay(args.how, { name = set.names[1] }))
  else
    set = gmm.fx.apply(set, chain, EFFECTS.APPLY:pick(args.how))
  end
  if args.kind == "film" then
    return gmm.output(args.file, (path.ending(args.file) == "gif" and gmm.image.gif or gmm.image.mp4)(set))
  end
  for _, name in ipairs(set.names) do
    gmm.output(name .. ".png", function()
      return (set:get(name))
    end)
  end
end
