--- The eight-direction flow: a picture for each direction, a clip from each picture, and a sheet from the clips.

local OPTIONS = require("ops.gen.options")
local artefact = require("ops.gen.artefact")
local check = require("engine.check")
local flow = require("ops.gen.flow")
local ledger = require("ops.gen.ledger")
local sheet = require("ops.sheet")
local waiting = require("engine.waiting")

local COMPASS = { "S", "SE", "E", "NE", "N", "NW", "W", "SW" }
--- What each direction is drawn from, so that it is never more than a quarter turn from a reference but for N.
local REFERENCES =
  { N = { "S" }, SE = { "S" }, SW = { "S" }, NE = { "N" }, NW = { "N" }, E = { "S", "N" }, W = { "S", "N" } }

---@alias gmm.DirectionPictures table<string, fun(): gmm.Image>

---@param stages gmm.Flow
---@param design fun(): string|gmm.Image
---@param options gmm.DirectionsOptions
---@return gmm.DirectionPictures
local function by_turning(stages, design, options)
  local turn = stages:stage("turn", {
    kind = "video",
    stock = "turn",
    rules = { "likeness", "video" },
    inputs = function()
      return { first = design() }
    end,
  })
  local found, pictures = {}, {}
  for _, direction in ipairs(COMPASS) do
    pictures[direction] = flow.lazy(function()
      return artefact.pick(stages.name .. "/" .. direction, stages.files[direction], turn, function(clip)
        local looks = options.sheet or {}
        for _, row in ipairs(found.S and {} or sheet.turn(clip, { inset = looks.inset, key = looks.key }).data.rows) do
          found[row.name] = row.source_frames[1]
        end
        return found[direction]
      end)
    end)
  end
  return pictures
end

---@param stages gmm.Flow
---@param design fun(): string|gmm.Image
---@return gmm.DirectionPictures
local function by_drawing(stages, design)
  local pictures = {}
  for _, direction in ipairs(COMPASS) do
    pictures[direction] = stages:stage(direction, {
      kind = "image",
      stock = direction,
      rules = { "likeness", "character", "image" },
      inputs = function()
        local references = { direction == "S" and design() or nil }
        for i, other in ipairs(REFERENCES[direction] or {}) do
          references[i] = pictures[other]()
        end
        return { references = references }
      end,
    })
  end
  return pictures
end

local MODES = { turn = by_turning, direct = by_drawing }
--- So that a character's further actions start from the same pictures.
local characters = {} ---@type table<string, { options: gmm.DirectionsOptions, pictures: gmm.DirectionPictures }>

---@param stages gmm.Flow
---@param options gmm.DirectionsOptions as read
---@param given gmm.DirectionsOptions
---@return gmm.DirectionPictures
local function pictures_of(stages, options, given)
  local earlier = characters[stages.name]
  if not earlier then
    local make = MODES[options.mode]
    characters[stages.name] = { options = options, pictures = make(stages, stages:design(options), options) }
  end
  for _, name in ipairs(earlier and { "source", "prompt", "mode" } or {}) do
    if given[name] and options[name] ~= earlier.options[name] then
      check.fail('"%s" already has its pictures, so a further action takes no other %s', stages.name, name)
    end
  end
  return characters[stages.name].pictures
end

--- A sheet of a character moving in eight directions, from one drawing or a sentence. Call it again with the same
--- name for a further action.
---@param name string
---@param options gmm.DirectionsOptions
---@return gmm.SpriteSheet
return function(name, options)
  local given = options
  options = OPTIONS.DIRECTIONS:read(given)
  local action, names = options.action, {}
  if action ~= "walk" and not options.motion then
    check.fail('the action "%s" needs a motion: say what the character does', action)
  end
  for _, direction in ipairs(COMPASS) do
    table.insert(names, action .. "/" .. direction)
  end
  if not characters[name] then
    table.move({ "design", "turn", table.unpack(COMPASS) }, 1, #COMPASS + 2, #names + 1, names)
  end
  local stages = flow.new(name, options, names)
  local pictures = pictures_of(stages, options, given or {})
  local clips, rows = {}, {}
  for _, direction in ipairs(COMPASS) do
    clips[direction] = not (options.mirror and direction:find("W"))
        and stages:stage(action .. "/" .. direction, {
          kind = "video",
          prompt = options.motion,
          stock = "walk",
          rules = { "action", "likeness", "video" },
          inputs = function()
            return { first = pictures[direction]() }
          end,
        })()
      or nil
    rows[direction] = clips[direction] and ("%s/%s/%s"):format(name, action, direction)
  end
  table.insert(ledger.sheets, { name = name .. "/" .. action, rows = rows, options = options.sheet })
  return waiting.among(clips) or sheet(clips, options.sheet)
end
