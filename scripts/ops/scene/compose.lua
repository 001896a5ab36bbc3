--- What a camera sees of a scene at one instant, composed into G-buffers.

local Looks = require("ops.scene.looks")
local check = require("engine.check")
local native = require("native.light")
local nearby = require("ops.scene.nearby")
local numbered = require("ops.scene.numbered")
local views = require("ops.scene.view")

local FOCUS_REACH, WALKER_BIAS, RIM = 0.6, 0.002, 0.05

---@class gmm.Shot
---@field solid gmm.Image
---@field ghosts? gmm.Image

---@alias gmm.Draw fun(look: string, x: number, y: number, z: number, bias: number, surface: string, cut: string)

--- Whether a body stands between the camera and the middle of a walker.
---@param view gmm.View
---@param body gmm.Box
---@param figure gmm.Posed
---@return boolean
local function hides(view, body, figure)
  local scale, at = view.rise / (view.right[1] * view.down[2] - view.right[2] * view.down[1]), figure.at
  local eye = { -view.right[2] * scale, view.right[1] * scale, 1 }
  local from, near, far = { at[1], at[2], at[3] + figure.walker.height / 2 }, 0, math.huge
  for axis = 1, 3 do
    near = math.max(near, (body.min[axis] - from[axis]) / eye[axis])
    far = math.min(far, (body.max[axis] - from[axis]) / eye[axis])
  end
  return near < far
end

--- The place in the cliffs' triples of the first that is on or after a tile.
---@param cliffs number[]
---@param tile integer
---@return integer
local function first_cliff(cliffs, tile)
  local low, high = 0, #cliffs // 3
  while low < high do
    local middle = (low + high) // 2
    if cliffs[3 * middle + 1] < tile then
      low = middle + 1
    else
      high = middle
    end
  end
  return 3 * low + 1
end

---@param data gmm.SceneData
---@param area gmm.Area
---@param draw gmm.Draw
local function draw_ground(data, area, draw)
  local ground, width = data.ground, data.size[1]
  local looks, tiles, heights, cliffs = ground.looks, ground.tiles, ground.heights or {}, ground.cliffs
  local left, right = math.max(math.floor(area[1]), 0), math.min(math.floor(area[3]), width - 1)
  local back, front = math.max(math.floor(area[2]), 0), math.min(math.floor(area[4]), data.size[2] - 1)
  for y = back, front do
    for x = left, right do
      local index = x + y * width + 1
      if tiles[index] > 0 then
        draw(looks[tiles[index]], x + 0.5, y + 0.5, heights[index] or 0, 0, "ground", "never")
      end
    end
  end
  for y = back, cliffs and front or -1 do
    ---@cast cliffs number[]
    for i = first_cliff(cliffs, left + y * width), first_cliff(cliffs, right + 1 + y * width) - 3, 3 do
      draw(looks[cliffs[i + 1]], cliffs[i] - y * width + 0.5, y + 0.5, cliffs[i + 2], 0, "object", "never")
    end
  end
end

--- A function that lists a sprite if it may show, and its lists.
---@param scene gmm.Scene
---@param view gmm.View
---@param seconds number
---@return gmm.Draw
---@return table[] draws
---@return gmm.Image[] images
local function lister(scene, view, seconds)
  local images, place_of = numbered(function(name)
    return (scene.set:get(name))
  end)
  local draws, extents, project, width, height = {}, {}, views.project, view.width, view.height
  local function extent_of(name)
    local look = scene.looks.used[name]
    local spread, bounds = nearby.spread(look), look.meta.bounds
    local along = spread * (math.abs(view.down[1]) + math.abs(view.down[2])) + 2
    local growth = look.frames[2] and view.rise or 0
    extents[name] = {
      look = look,
      across = spread * (math.abs(view.right[1]) + math.abs(view.right[2])) + 2,
      below = along + growth - bounds.min[3] * view.rise,
      above = along + growth + bounds.max[3] * view.rise,
      rim = bounds.max[3] - RIM,
    }
    return extents[name]
  end
  return function(name, x, y, z, bias, surface, cut)
    local extent, left, top = extents[name] or extent_of(name), project(view, x, y, z)
    if
      left > -extent.across
      and left - extent.across < width
      and top > -extent.below
      and top - extent.above < height
    then
      extent.sprite = extent.sprite or place_of(Looks.frame(extent.look, seconds))
      draws[#draws + 1] =
        { sprite = extent.sprite, x = left, y = top, z = z + bias, surface = surface, cut = cut, rim = z + extent.rim }
    end
  end,
    draws,
    images
end

---@param scene gmm.Scene
---@param view gmm.View
---@param options gmm.ShotOptions
---@param hidden table<string, boolean>
---@return gmm.Shot
local function shoot(scene, view, options, hidden)
  local data, near, seconds, cutaway = scene:data(), nearby.of(scene), options.seconds or 0, options.cutaway
  local draw, draws, images = lister(scene, view, seconds)
  draw_ground(data, views.area(scene, view, near.low, near.high, near.ground_spread), draw)
  local area = views.area(scene, view, near.low, near.high, 0)
  local figures, focused, foci, any_cut = nearby.walkers(scene, area, near.spread + 1, seconds), {}, {}, false
  for _, figure in ipairs(figures) do
    draw(figure.look, figure.at[1], figure.at[2], figure.at[3], WALKER_BIAS, "walker", "never")
  end
  for _, number in ipairs(near.pieces:near(table.unpack(area))) do
    local piece = data.pieces[number]
    local cuttable = piece.cutaway and cutaway ~= "off"
    local cut = cuttable and data.ceiling and "whole" or "never"
    for i, figure in ipairs(cuttable and not data.ceiling and figures or {}) do
      if hides(view, piece.cutaway, figure) then
        local x, y, z = table.unpack(figure.at)
        local high = { x + FOCUS_REACH, y + FOCUS_REACH, z + figure.walker.height }
        cut, focused[i] = "before_focus", { low = { x - FOCUS_REACH, y - FOCUS_REACH, z }, high = high }
      end
    end
    if not hidden[piece.role] then
      local surface, before = piece.window and "window" or piece.flat and "ground" or "object", #draws
      draw(piece.look, piece.at[1], piece.at[2], piece.at[3], piece.bias, surface, cut)
      any_cut = any_cut or cut ~= "never" and #draws > before
    end
  end
  for _, box in pairs(focused) do
    table.insert(foci, box)
  end
  return {
    solid = native.gbuffer(view, images, draws, foci, false, data.name),
    ghosts = any_cut and cutaway == "ghost" and native.gbuffer(view, images, draws, foci, true, data.name) or nil,
  }
end

---@param scene gmm.Scene
---@return table<string, boolean>
local function roles_of(scene)
  local roles = {}
  for _, piece in ipairs(scene:data().pieces) do
    roles[piece.role or 0] = true
  end
  return roles
end

--- The hour plays no part, so every hour shares one shot.
---@param scene gmm.Scene
---@param view gmm.View
---@param options gmm.ShotOptions
---@return gmm.Shot
return function(scene, view, options)
  local hidden = {}
  for _, role in ipairs(options.hide or {}) do
    hidden[role] = check.member(scene:derive("roles", roles_of), role, "role")
  end
  local key = { view.width, view.height, view.corner[1], view.corner[2], options.seconds, options.cutaway }
  return scene:derive(table.concat(key, " ") .. table.concat(options.hide or {}, "\n"), function()
    return shoot(scene, view, options, hidden)
  end)
end
