--- Drawing a choice of gear as a game would, for previews, tests and fixed outfits.

local OPTIONS = require("ops.iso.dress.options")
local check = require("engine.check")
local image = require("ops.image")
local lists_of = require("ops.iso.dress.lists")
local overlay = require("engine.overlay")
local sprites = require("engine.set")
local step = require("native.step")

--- An option for any of the slots.
---@alias gmm.Outfit table<string, string|gmm.Turned|false>

--- The facing of each option that is worn, by "SLOT/OPTION"; true if it follows the body.
---@param outfit gmm.Outfit
---@param slots table<string, { options: string[], turns?: integer }>
---@return table<string, integer|true>
local function read_outfit(outfit, slots)
  local worn = {}
  for name, given in pairs(outfit) do
    local slot, known = check.member(slots, name, "slot"), {}
    for _, option in ipairs(slot.options) do
      known[option] = true
    end
    if given then
      local choice = OPTIONS.choice:read(type(given) == "table" and given or { option = given })
      check.member(known, choice.option, "option")
      if choice.turn and choice.turn >= (slot.turns or 0) then
        check.fail('the slot "%s" has %d turns of its own, so no turn %d', name, slot.turns or 0, choice.turn)
      end
      worn[name .. "/" .. choice.option] = choice.turn or true
    end
  end
  return worn
end

---@param steps gmm.DrawStep[]
---@param worn table<string, integer|true>
---@param meta table<string, any> the body's
---@return { name: string, x: integer, y: integer }[]
local function choose(steps, worn, meta)
  local chosen = {}
  for _, each in ipairs(steps) do
    local facing = not each.any ---@type any
    for _, id in ipairs(each.any or {}) do
      facing = facing or worn[id]
    end
    if facing and (not each.on or worn[each.on]) then
      local count = each.facings and #each.facings
      facing = count and facing == true and (2 * meta.turn * count + meta.turns) // (2 * meta.turns) % count or facing
      local name = each.frame or each.facings[facing + 1]
      chosen[#chosen + 1] = name and { name = name, x = each.x or 0, y = each.y or 0 } or nil
    end
  end
  return chosen
end

---@param set gmm.Set
---@param name string the sprite whose layers the result has
---@param chosen { name: string, x: integer, y: integer }[]
---@return gmm.Image
local function compose(set, name, chosen)
  local base, items = set:get(name), {}
  local left, top, right, bottom = math.maxinteger, math.maxinteger, math.mininteger, math.mininteger
  for i, each in ipairs(chosen) do
    local sprite = set:get(each.name)
    local x, y = math.floor(each.x - sprite.pivot_x + 0.5), math.floor(each.y - sprite.pivot_y + 0.5)
    left, top = math.min(left, x), math.min(top, y)
    right, bottom = math.max(right, x + sprite.width), math.max(bottom, y + sprite.height)
    items[i] = { sprite, x, y }
  end
  if not items[1] then
    return base
  end
  for _, item in ipairs(items) do
    item[2], item[3] = item[2] - left, item[3] - top
  end
  local clear = base:crop(base.width, 0, right - left, bottom - top):with_pivot(-left, -top)
  return image.compose(clear, items, name)
end

--- The body's metadata, with the points of what it wears.
---@param set gmm.Set
---@param meta table<string, any>
---@param chosen { name: string, x: integer, y: integer }[]
---@return table<string, any>
local function worn_meta(set, meta, chosen)
  local own = overlay(meta, { points = overlay(meta.points) })
  own.dress, own.stamp = nil, nil
  for _, each in ipairs(chosen) do
    local _, about = set:get(each.name)
    local mount = meta.points and meta.points[about.gear] or { 0, 0 }
    for point, at in pairs(about.gear and about.points or {}) do
      own.points[point] = { at[1] + mount[1], at[2] + mount[2], at[3] }
    end
  end
  return own
end

---@param set gmm.Set
---@param outfit gmm.Outfit
---@return gmm.Set
local function put_on(set, outfit)
  local dressed = sprites.new()
  for _, name in ipairs(set.names) do
    local _, meta = set:get(name)
    local lists = lists_of(name, meta, set.entries, set.info.camera, 1)
    if lists then
      local worn = read_outfit(outfit, lists.slots)
      local function add(own, steps, about)
        local chosen = choose(steps, worn, meta)
        local function start()
          for _, each in ipairs(chosen) do
            step.start((set:get(each.name)))
          end
        end
        sprites.add_task(dressed, own, { start }, function()
          return compose(set, own, chosen), about or worn_meta(set, meta, chosen)
        end)
      end
      add(name, lists.draw)
      if set:has(name .. ".shadow") then
        add(name .. ".shadow", lists.shadows, (select(2, set:get(name .. ".shadow"))))
      end
    end
  end
  for name, animation in pairs(set.animations) do
    dressed.animations[name] = dressed:has(animation.frames[1]) and animation or nil
  end
  return dressed.names[1] and dressed or check.fail("wear takes a set from gmm.iso.dress, and this has no such body")
end

--- A dressed set with some of its gear on: one sprite and one shadow for each frame, named as a bake would name them.
---@param set gmm.Set from `iso.dress`
---@param outfit gmm.Outfit
---@return gmm.Set
local function wear(set, outfit)
  if not sprites.is_set(set) then
    check.fail("wear takes a set from gmm.iso.dress, not %s", check.kind(set))
  end
  outfit = overlay(check.type(outfit, "the outfit", "table"))
  return sprites.later(overlay(set.info), function()
    return put_on(set, outfit)
  end)
end

return wear
