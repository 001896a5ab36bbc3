--- The sandbox's half of `gmm bake`.

local check = require("engine.check")
local dress = require("jobs.dress")
local gmm = require("gmm")
local lay_out = require("ops.contact_sheet.layout")
local overlay = require("engine.overlay")
local path = require("engine.path")

--- An import's longest side comes to between these, in pixels, unless a tile is given.
local FEWEST_PIXELS, MOST_PIXELS, MOST_IF_ANIMATED = 48, 256, 128
local PREVIEW_FRAMES, PREVIEW_SPRITES = 8, 64
local MAX_SIDE = 16384

---@param args table<string, any>
---@param file string
---@return gmm.Model
local function import(args, file)
  local masks = {}
  for channel, names in ipairs(args.masks or {}) do
    for name in names:gmatch("[^,]+") do
      masks[name] = { mask = channel }
    end
  end
  local options = overlay(args.importing, { materials = masks, clips_from = args.importing.clips_from and {} })
  for i, name in ipairs(args.importing.clips_from or {}) do
    options.clips_from[i] = require("native.files").name(name)
  end
  return gmm.iso.import(file, options)
end

--- A power of two, so that the sprites still sit on a usual grid.
---@param model gmm.Model
---@return number
local function fitting_tile(model)
  local size, most = model.import.size, model.actions and MOST_IF_ANIMATED or MOST_PIXELS
  local tile, span = 64, math.max(size[1] / 2 + size[2] / 2, size[3] * 11 / 16)
  while span * tile > most and tile > 1 do
    tile = tile // 2
  end
  while span * tile < FEWEST_PIXELS and tile < 4096 do
    tile = tile * 2
  end
  return tile
end

--- Of a large animated set: every facing of its first frame, then a few frames of each action.
---@param set gmm.Set
---@param name string
---@return gmm.Set
local function digest(set, name)
  if #set.names <= PREVIEW_SPRITES or not next(set.animations) then
    return set
  end
  local few, ring = require("engine.set").new(), nil
  local function add(label, sprite)
    few:add(label, (set:get(sprite)))
    if set:has(sprite .. ".shadow") then
      few:add(label .. ".shadow", (set:get(sprite .. ".shadow")))
    end
  end
  for _, sprite in ipairs(set.names) do
    local _, meta = set:get(sprite)
    local key = meta.frame == 0 and sprite:gsub("#%d+/0$", "")
    ring = ring or key
    if key and key == ring and meta.turns > 1 then
      add(("%s facings#%d"):format(name, meta.turn), sprite)
    end
  end
  for animation, playback in pairs(set.animations) do
    local meta, frames = select(2, set:get(playback.frames[1])), playback.frames
    local count = meta.turn == 0 and math.min(#frames, PREVIEW_FRAMES) or 0
    for i = 0, count - 1 do
      add(animation .. "/" .. i * #frames // count, frames[i * #frames // count + 1])
    end
  end
  return few
end

--- A contact sheet. Of more sprites than a picture holds, it has every second, or every third, and so on.
---@param set gmm.Set
---@param options gmm.SheetOptions
---@return gmm.Image
local function preview(set, options)
  local bodies = set:filter(function(name)
    return not set:has(name:match("^(.+)%.shadow$"))
  end).names
  local shown, how, stride = set, options, 1
  while stride < #bodies do
    local _, _, height = lay_out(shown, how)
    if height <= MAX_SIDE then
      break
    end
    stride = math.ceil(stride * height / MAX_SIDE)
    local kept = {}
    for i = 1, #bodies, stride do
      kept[bodies[i]], kept[bodies[i] .. ".shadow"] = true, true
    end
    shown = set:filter(function(name)
      return kept[name]
    end)
    how = overlay(options, { title = ("%s: 1 sprite in %d"):format(options.title, stride) })
  end
  return gmm.contact_sheet(shown, how)
end

---@param args table<string, any>
---@return table? report
return function(args)
  local file = require("native.files").name(args.model)
  local imported = require("ops.iso.import").is_model(file) and import(args, file)
  local flag = not imported and (next(args.importing) or args.masks and "masks")
  if flag then
    check.fail("--%s is for glTF, FBX, OBJ and VOX models, not for %s", flag:gsub("_", "-"), file)
  end
  local picked = imported and not args.baking.tile and fitting_tile(imported) or nil
  local models, baking = imported or gmm.iso.load(file), overlay(args.baking, { tile = picked })
  local dressed = dress.bake(models, baking, args.dressing)
  local set = dressed or gmm.iso.bake(models, baking)
  gmm.output("sprites", gmm.pack(set, { max_size = args.max_size }))
  local title, zoom = path.stem(args.model), args.zoom or (imported and 2 or 3)
  local shown = dressed and dress.preview(set) or digest(set, title)
  gmm.output("preview.png", preview(shown, { title = title, scale = zoom, width = dressed and 2000 }))
  local note = "picked a tile of %d pixels to suit this model; give --tile so that all of a game's models match\n"
  return { picked_tile = picked, text = picked and note:format(picked) }
end
