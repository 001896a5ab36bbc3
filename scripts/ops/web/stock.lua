--- What a game may add to a scene: each sprite as s:place would put it down, and each kind of light. They are found by
--- placing them in a scene of the same sort, so the page has only to shift them.

local Scene = require("ops.scene.placing")
local boxes = require("ops.scene.boxes")
local json = require("native.json")
local kinds = require("ops.light.custom.kinds")
local overlay = require("engine.overlay")

local SIDE = 2 -- of that scene, whose middle they stand on

--- Gives each model the items of a list that its piece owns.
---@param models table[]
---@param name string
---@param items? table[]
---@param owner string|integer the field that says whose an item is
local function share_out(models, name, items, owner)
  for _, item in ipairs(items or {}) do
    local model = models[item[owner]]
    if model then
      model[name] = model[name] or {}
      table.insert(model[name], item)
    end
  end
end

--- A scene may place a sprite unlit without defining its kinds of light.
---@param scene gmm.Scene
---@param look gmm.Look
---@return boolean
local function can_burn(scene, look)
  for _, light in ipairs(look.meta.lights or {}) do
    if not scene.kinds[light.kind] then
      return false
    end
  end
  return true
end

---@param scene gmm.Scene
---@param names table<string, true|"as used">
---@param looks table<string, gmm.Look> it gains those that the stock needs
---@return table<string, table[]> stock
local function pieces_of(scene, names, looks)
  local bench = Scene.new(scene.set, { size = { SIDE, SIDE }, ceiling = scene.ceiling } --[[@as any]])
  local stock, models = {}, {}
  bench.kinds = scene.kinds
  for name, everything in pairs(names) do
    stock[name] = json.array({})
    local meta = bench.looks:find(name, 0).meta
    for turn = 0, 3 do
      -- A model that is baked in too few turns lacks some, and one with a single turn looks the same in all.
      local look = (not meta.turns or meta.turns == 1 and turn == 0 or turn * meta.turns % 4 == 0)
        and bench.looks:find(name, turn)
      if look and (everything == true or looks[look.name]) and (turn == 0 or look ~= bench.looks:find(name, 0)) then
        local width, depth = table.unpack(look.meta.footprint or { 1, 1 })
        local options = { turn = turn, lit = can_burn(scene, look) }
        local piece = bench:place(name, (SIDE - width) / 2, (SIDE - depth) / 2, options --[[@as any]])
        local model = { turn = turn, turns = meta.turns, obstacles = {} }
        for i, box in ipairs(boxes.solids(piece)) do
          local min, max = boxes.sum(box.min, piece.at), boxes.sum(box.max, piece.at)
          model.obstacles[i] = piece.kind ~= "decal" and { min[1], min[2], max[1], max[2], min[3], max[3] } or nil
        end
        model.obstacles = model.obstacles[1] and model.obstacles
        models[#models + 1], looks[look.name] = model, look
        table.insert(stock[name], model)
      end
    end
  end
  local data = bench:data()
  for i, model in ipairs(models) do
    model.piece = data.pieces[i]
  end
  share_out(models, "lights", data.lights, "piece")
  share_out(models, "panes", data.panes, "piece")
  share_out(models, "floors", data.floors, 7)
  for _, box in ipairs(data.volume and data.volume.boxes or {}) do
    local room, own = assert(data.volume), overlay(box)
    for i = 1, 6 do
      own[i] = box[i] + room.origin[(i - 1) % 3 + 1]
    end
    own[7] = room.glass[box[7]] or box[7]
    share_out(models, "boxes", { own }, 8)
  end
  return stock
end

--- The stock is what the scene has placed, in the turns that it uses, and the sprites that are listed, in all.
---@param scene gmm.Scene
---@param listed string[]
---@param looks table<string, gmm.Look>
---@return table<string, table[]> stock
---@return table<string, gmm.Light> kinds
return function(scene, listed, looks)
  local names, lights = {}, {}
  for _, piece in ipairs(scene.pieces) do
    names[piece.name] = (piece.kind == "object" or piece.kind == "decal") and "as used" or names[piece.name]
  end
  for _, name in ipairs(listed) do
    names[name] = true
  end
  for kind in pairs(scene.kinds) do
    lights[kind] = kinds.light(scene.kinds, kind, { 0, 0, 0 })
  end
  return pieces_of(scene, names, looks), lights
end
