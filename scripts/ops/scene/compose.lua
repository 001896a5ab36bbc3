--- What a camera sees of a scene at one instant, composed into G-buffers.

local Looks = require("ops.scene.looks")
local check = require("engine.check")
local native = require("native.light")
local numbered = require("ops.scene.numbered")
local walkers = require("ops.scene.walkers")

local FOCUS_REACH, WALKER_BIAS, RIM = 0.6, 0.002, 0.05

--- A point is at pixel (right . xy - corner[1], down . xy - rise z - corner[2]).
---@class gmm.View
---@field width integer
---@field height integer
---@field right number[]
---@field down number[]
---@field rise number
---@field corner integer[]

---@class gmm.Shot
---@field view gmm.View
---@field solid gmm.Image
---@field ghosts? gmm.Image
---@field figures gmm.LitFigure[] the walkers
---@field stamps table<integer, gmm.Image> of those that have one

---@class gmm.scene.compose
local compose = {}

--- The nearest pixel corner to a point.
---@param view gmm.View
---@param x number
---@param y number
---@param z number
---@return integer x
---@return integer y
function compose.project(view, x, y, z)
  return math.floor(view.right[1] * x + view.right[2] * y + 0.5) - view.corner[1],
    math.floor(view.down[1] * x + view.down[2] * y - view.rise * z + 0.5) - view.corner[2]
end

--- By default the frame is 640x360, or as much larger as a whole room needs.
---@param scene gmm.Scene
---@param options gmm.ShotOptions
---@return gmm.View
function compose.view(scene, options)
  local data = scene:data()
  local right, down, rise = data.camera.right, data.camera.down, data.camera.rise
  local function side(given, least, along, extra)
    local needed = math.abs(along[1]) * data.size[1] + math.abs(along[2]) * data.size[2] + extra
    local fitted = data.ceiling and math.min(math.max(least, math.ceil((needed + 16) / 8) * 8), 4096)
    return given or fitted or least
  end
  local view = { right = right, down = down, rise = rise, corner = { 0, 0 } }
  view.width = side(options.width, 640, right, 0)
  view.height = side(options.height, 360, down, rise * (data.ceiling or 0))
  local middle = options.look_at and scene:tile(options.look_at, "look_at") or data.look_at
  local x, y = compose.project(view, middle[1], middle[2], data.look_at[3])
  view.corner = { x - view.width // 2, y - view.height // 2 }
  return view
end

--- Whether a body stands between the camera and the middle of a walker.
---@param view gmm.View
---@param body gmm.Box
---@param figure gmm.LitFigure
---@return boolean
local function hides(view, body, figure)
  local scale = view.rise / (view.right[1] * view.down[2] - view.right[2] * view.down[1])
  local eye, from = { -view.right[2] * scale, view.right[1] * scale, 1 }, { figure.x, figure.y, figure.height / 2 }
  local near, far = 0, math.huge
  for axis = 1, 3 do
    near = math.max(near, (body.min[axis] - from[axis]) / eye[axis])
    far = math.min(far, (body.max[axis] - from[axis]) / eye[axis])
  end
  return near < far
end

---@param scene gmm.Scene
---@param view gmm.View
---@param seconds number
---@param cutaway string
---@param hidden table<string, boolean>
---@return gmm.Shot
local function shoot(scene, view, seconds, cutaway, hidden)
  local data, draws, foci, figures, any_cut = scene:data(), {}, {}, {}, false
  local images, place_of = numbered(function(name)
    return (scene.set:get(name))
  end)
  local extents = {}
  local function extent_of(name)
    local look = scene.looks.used[name]
    local low, high = look.meta.bounds.min, look.meta.bounds.max
    -- Generous, since later frames may be larger than the first.
    local reach = (math.max(-low[1], -low[2], high[1], high[2]) + 1) * (view.right[1] - view.right[2])
    extents[name] = { look = look, reach = reach, low = low[3], high = high[3] }
    return extents[name]
  end
  local function draw(name, x, y, z, bias, surface, cut)
    local extent = extents[name] or extent_of(name)
    local reach, left, top = extent.reach, compose.project(view, x, y, z)
    local across = left + reach > 0 and left - reach < view.width
    if across and top + reach - extent.low * view.rise > 0 and top - reach - extent.high * view.rise < view.height then
      extent.sprite = extent.sprite or place_of(Looks.frame(extent.look, seconds))
      local sprite, rim = extent.sprite, z + extent.high - RIM
      draws[#draws + 1] = { sprite = sprite, x = left, y = top, z = z + bias, surface = surface, cut = cut, rim = rim }
      any_cut = any_cut or cut ~= "never"
    end
  end

  for index, tile in ipairs(data.ground.tiles) do
    if tile > 0 then
      local x, y = (index - 1) % data.size[1], (index - 1) // data.size[1]
      draw(data.ground.looks[tile], x + 0.5, y + 0.5, 0, 0, "ground", "never")
    end
  end
  local stamps = {}
  for i, walker in ipairs(data.walkers) do
    local x, y, look = walkers.pose(walker, seconds)
    figures[i] = { x = x, y = y, height = walker.height }
    stamps[i] = select(2, scene.set:get(Looks.frame(scene.looks.used[look], seconds))).stamp
    draw(look, x, y, 0, WALKER_BIAS, "walker", "never")
  end
  local focused = {}
  for _, piece in ipairs(data.pieces) do
    local cuttable = piece.cutaway and cutaway ~= "off"
    local cut = cuttable and data.ceiling and "whole" or "never"
    for i, figure in ipairs(cuttable and not data.ceiling and figures or {}) do
      if hides(view, piece.cutaway, figure) then
        local low = { figure.x - FOCUS_REACH, figure.y - FOCUS_REACH, 0 }
        local high = { figure.x + FOCUS_REACH, figure.y + FOCUS_REACH, figure.height }
        cut, focused[i] = "before_focus", { low = low, high = high }
      end
    end
    if not hidden[piece.role] then
      local surface = piece.window and "window" or piece.flat and "ground" or "object"
      draw(piece.look, piece.at[1], piece.at[2], piece.at[3], piece.bias, surface, cut)
    end
  end
  for _, box in pairs(focused) do
    table.insert(foci, box)
  end

  return {
    view = view,
    figures = figures,
    stamps = stamps,
    solid = native.gbuffer(view, images, draws, foci, false, data.name),
    ghosts = any_cut and cutaway == "ghost" and native.gbuffer(view, images, draws, foci, true, data.name) or nil,
  }
end

--- The hour plays no part, so every hour shares one shot.
---@param scene gmm.Scene
---@param options gmm.ShotOptions
---@return gmm.Shot
function compose.shot(scene, options)
  local view, cutaway, seconds = compose.view(scene, options), options.cutaway, options.seconds
  local hidden, roles = {}, {}
  for _, piece in ipairs(options.hide and scene:data().pieces or {}) do
    roles[piece.role or 0] = true
  end
  for _, role in ipairs(options.hide or {}) do
    hidden[role] = check.member(roles, role, "role")
  end
  local key = { view.width, view.height, view.corner[1], view.corner[2], seconds, cutaway }
  return scene:derive(table.concat(key, " ") .. table.concat(options.hide or {}, "\n"), function()
    return shoot(scene, view, seconds --[[@as number]], cutaway --[[@as string]], hidden)
  end)
end

return compose
