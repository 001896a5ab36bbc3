--- One picture of a dressed model: starting it, and adding its pieces to a set with the lists of what to draw.

local model = require("ops.iso.model")
local native = require("native.dress")
local plan = require("ops.iso.plan")
local slots = require("ops.iso.dress.slots")
local step = require("native.step")
local vector = require("ops.iso.vector")

--- Internal: what one model is dressed with.
---@class gmm.Dressing
---@field job gmm.Baking
---@field gear gmm.Gear[]
---@field slots table<string, table> as described
---@field shade string

--- Internal: a frame of the body in one of its turns or, if `turret` is given, of that gear in one of its own.
---@class gmm.DressedFrame
---@field film gmm.Film
---@field frame integer
---@field turn integer
---@field turns integer
---@field turret? integer
---@field name string once it has been started, as are those below
---@field mounts table<integer, gmm.Vec3> turned
---@field picture gmm.Bytes

---@class gmm.iso.dress.frames
local frames = {}

---@param dressing gmm.Dressing
---@param at gmm.DressedFrame
function frames.start(dressing, at)
  local job, built, degrees = dressing.job, at.film.runs[at.frame](), 360 * at.turn / at.turns
  local turn, gear = vector.transform({ rotate = degrees }), {}
  at.name = plan.name(at.film, at.turn, at.turns, at.frame, at.turret and dressing.gear[at.turret].id)
  at.mounts = {}
  for i, each in ipairs(dressing.gear) do
    at.mounts[i] = each.about.turns and vector.apply(turn, slots.mount(each, i, built.notes))
    gear[i] = { slot = each.slot_number, turns = each.about.turns, mount = at.mounts[i] }
  end
  local fields = { degrees = degrees, shade = dressing.shade, turret = at.turret }
  fields.shadow, fields.stamp = job.options.shadow, job.options.stamp
  at.picture = native.picture(built.inputs, job.look.native, fields, gear, at.name)
  step.start(at.picture)
end

--- The metadata of the body's sprite, or of some gear's, with the points, lights and marks that were drawn in it.
---@param dressing gmm.Dressing
---@param at gmm.DressedFrame
---@param number integer
---@return table<string, any>
local function meta_of(dressing, at, number)
  local meta, notes = plan.meta(dressing.job, at.film, at.turn, at.turns, at.frame), {}
  local built, mount = at.film.runs[at.frame](), at.mounts[at.turret] or vector.ZERO
  for _, entry in ipairs(built.notes) do
    notes[#notes + 1] = (entry.gear or 0) == number and entry or nil
  end
  if notes[1] then
    local shift = { -mount[1], -mount[2], 0 }
    model.add_notes(meta, notes, vector.transform({ rotate = 360 * at.turn / at.turns, at = shift }))
  end
  meta.box = at.film.variant.name .. (at.turret and "/" .. dressing.gear[number].slot or "")
  if number > 0 then
    meta.gear, meta.footprint = dressing.gear[number].id, nil
    return meta
  end
  for i, place in pairs(at.mounts) do
    model.add_notes(meta, { { list = "points", note = { name = dressing.gear[i].id, at = place } } }, vector.IDENTITY)
  end
  meta.bounds = built.facts[at.turn].bounds
  meta.dress = { name = at.name, slots = dressing.slots, draw = {}, shadows = {} }
  return meta
end

---@param dressing gmm.Dressing
---@param piece gmm.native.Piece
---@return string[]? ids of which one must be worn for it to be drawn
local function wanted_by(dressing, piece)
  if piece.kind ~= "shared" then
    return piece.gear > 0 and { dressing.gear[piece.gear].id } or nil
  end
  local ids = {}
  for i, gear in ipairs(dressing.gear) do
    ids[#ids + 1] = piece.casters[i // 32 + 1] >> i % 32 & 1 == 1 and gear.id or nil
  end
  return ids
end

--- Internal: a frame whose pieces are being added.
---@class gmm.Unpacking
---@field dressing gmm.Dressing
---@field at gmm.DressedFrame
---@field metas table<integer, table> of the body's sprite, 0, and of each gear's
---@field counts table<string, integer> of shades and shadows

--- What a piece is called in the set, and its metadata.
---@param self gmm.Unpacking
---@param piece gmm.native.Piece
---@return string
---@return table<string, any>
local function name_piece(self, piece)
  local at, gear, body = self.at, self.dressing.gear[piece.gear], self.metas[0]
  if piece.kind == "sprite" then
    local name = plan.name(at.film, at.turn, at.turns, at.frame, gear and gear.id)
    if piece.number == 0 then
      self.metas[piece.gear] = meta_of(self.dressing, at, piece.gear)
      return name, self.metas[piece.gear]
    end
    local front = { model = body.model, gear = gear and gear.id, box = body.box, origin = body.origin }
    return name .. ".front" .. (piece.number > 1 and piece.number or ""), front
  end
  local noun = piece.kind == "shade" and "shade" or "shadow"
  self.counts[noun] = self.counts[noun] + 1
  local name = ("%s.%s%s"):format(at.name, noun, self.counts[noun] > 1 and self.counts[noun] or "")
  local shade = { model = body.model, shade_of = at.name, box = body.box, origin = body.origin }
  return name, noun == "shade" and shade or plan.shadow_meta(at.name, body)
end

--- The step that draws a piece. Those for the facings of one turret share a step, which only the first returns.
---@param self gmm.Unpacking
---@param piece gmm.native.Piece
---@param name? string
---@param by_facing table<string, table> the shared steps so far
---@return table?
local function step_of(self, piece, name, by_facing)
  local at, gear, on = self.at, self.dressing.gear[piece.gear], self.dressing.gear[piece.on]
  local own = { any = wanted_by(self.dressing, piece), on = on and on.id }
  if piece.kind ~= "turret" and piece.facing == 0 then
    own.frame = name
    return own
  end
  local key = ("%s %d %d %d"):format(piece.kind, piece.gear, piece.on, piece.number)
  if by_facing[key] then
    by_facing[key].facings[piece.facing] = name
    return nil
  end
  by_facing[key], own.facings, own.mount = own, {}, piece.kind == "turret" and gear.id or nil
  for i = 1, gear.about.turns do
    own.facings[i] = own.mount and plan.name(at.film, i - 1, gear.about.turns, at.frame, gear.id)
      or i == piece.facing and name
  end
  return own
end

--- Adds a frame's sprites.
---@param set gmm.Set
---@param dressing gmm.Dressing
---@param at gmm.DressedFrame
function frames.add(set, dressing, at)
  local self = { dressing = dressing, at = at, metas = {}, counts = { shade = 0, shadow = 0 } }
  local orders, by_facing = {}, {}
  for index, piece in ipairs(native.pieces(at.picture)) do
    local kind, name = piece.kind, nil
    if kind == "stamp" then
      self.metas[piece.gear].stamp = native.piece(at.picture, index, at.name)
    elseif kind ~= "turret" then
      local meta
      name, meta = name_piece(self, piece)
      set:add(name, native.piece(at.picture, index, name), meta)
    end
    local own = not at.turret and kind ~= "stamp" and piece.blank == 0 and step_of(self, piece, name, by_facing)
    if own then
      local list = self.metas[0].dress[(kind == "shadow" or kind == "shared") and "shadows" or "draw"]
      list[#list + 1], orders[own] = own, piece.order
    end
  end
  if not at.turret then
    table.sort(self.metas[0].dress.draw, function(a, b) -- stable, so a shade follows what it falls on
      return orders[a] < orders[b]
    end)
  end
end

return frames
