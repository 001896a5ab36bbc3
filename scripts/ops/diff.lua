--- What differs between two sets, by name, as lists and as a picture.

local check = require("engine.check")
local contact_sheet = require("ops.contact_sheet")
local image = require("ops.image")
local json = require("native.json")
local media = require("native.media")
local sprites = require("engine.set")

---@class gmm.Change
---@field name string
---@field what string[] such as "12 pixels" or "size 8x8 -> 8x9"
---@field pixels integer those that differ in the layer where most do
---@field layer? string that layer

---@class gmm.Difference
---@field changed gmm.Change[]
---@field added string[]
---@field removed string[]
---@field animations string[] those that came, went or changed
---@field same integer

---@class gmm.diff
local diff = {}

--- The picture shows this many sprites of each kind, at most this large.
local MOST_SHOWN, LARGEST, GAP = 40, 160, 8

--- Both on one canvas, with their pivots together if both have one, and otherwise their corners.
---@param a gmm.Image
---@param b gmm.Image
---@return gmm.Image
---@return gmm.Image
local function align(a, b)
  if a.width == b.width and a.height == b.height then
    return a, b
  end
  local pivots = a.pivot_x and b.pivot_x
  local x = pivots and math.floor(a.pivot_x) - math.floor(b.pivot_x) or 0
  local y = pivots and math.floor(a.pivot_y) - math.floor(b.pivot_y) or 0
  local left, top = math.min(x, 0), math.min(y, 0)
  local width, height = math.max(a.width, b.width + x) - left, math.max(a.height, b.height + y) - top
  return a:crop(left, top, width, height), b:crop(left - x, top - y, width, height)
end

--- What is said of a sprite besides its pixels, in the order it is reported.
---@param sprite gmm.Image
---@param meta table<string, any>
---@return string[][]
local function facts(sprite, meta)
  return {
    { "size", sprite.width .. "x" .. sprite.height },
    { "pivot", sprite.pivot_x and ("%.2f,%.2f"):format(sprite.pivot_x, sprite.pivot_y):gsub("%.00", "") or "none" },
    { "borders", meta.borders and table.concat(meta.borders, ",") or "none" },
    { "layers", table.concat(sprite.layers, ",") },
    { "heights", sprite.z0 and ("%.3f..%.3f"):format(sprite.z0, sprite.z1) or "none" },
  }
end

---@param change gmm.Change
---@param a gmm.Image
---@param b gmm.Image
---@param tolerance integer
local function compare_pixels(change, a, b, tolerance)
  local had, differing = {}, {}
  for _, layer in ipairs(a.layers) do
    had[layer] = true
  end
  a, b = align(a, b)
  for _, layer in ipairs(b.layers) do
    local pixels = had[layer] and a:compare(b, { layer = layer, tolerance = tolerance }).pixels or 0
    differing[#differing + 1] = pixels > 0 and layer or nil
    if pixels > change.pixels then
      change.pixels, change.layer = pixels, layer
    end
  end
  if change.layer then
    local where = b.layers[2] and " in " .. table.concat(differing, ", ") or ""
    table.insert(change.what, ("%d pixel%s%s"):format(change.pixels, change.pixels == 1 and "" or "s", where))
  end
end

---@param name string
---@param before gmm.Set
---@param after gmm.Set
---@param tolerance integer
---@return gmm.Change?
local function change_in(name, before, after, tolerance)
  local a, b, change = before:get(name), after:get(name), { name = name, what = {}, pixels = 0 }
  if a:hash() ~= b:hash() then
    compare_pixels(change, a, b, tolerance)
  end
  local was = facts(before:get(name))
  for i, fact in ipairs(facts(after:get(name))) do
    if fact[2] ~= was[i][2] then
      table.insert(change.what, ("%s %s -> %s"):format(fact[1], was[i][2], fact[2]))
    end
  end
  return change.what[1] and change or nil
end

---@param animation? gmm.Animation
---@return string
local function playing(animation)
  if not animation then
    return ""
  end
  local times = {}
  for i in ipairs(animation.frames) do
    times[i] = math.floor((animation.durations and animation.durations[i] or 1000 / animation.fps) + 0.5)
  end
  return json.encode({ animation.frames, times, animation.loop, animation.events or false, animation.travel or false })
end

--- Where a sprite lies in its atlas is no difference, nor is the colour under clear pixels.
---@param before gmm.Set
---@param after gmm.Set
---@param tolerance integer how far a channel may move unremarked
---@return gmm.Difference
function diff.compare(before, after, tolerance)
  local found = { changed = json.array({}), added = json.array({}), removed = json.array({}), same = 0 }
  found.animations = json.array({})
  after:start()
  for _, name in ipairs(before:start().names) do
    found.removed[#found.removed + 1] = not after:has(name) and name or nil
  end
  for _, name in ipairs(after.names) do
    local change = before:has(name) and change_in(name, before, after, tolerance)
    if change then
      table.insert(found.changed, change)
    elseif before:has(name) then
      found.same = found.same + 1
    else
      table.insert(found.added, name)
    end
  end
  -- A folder, and some formats, cannot say what their animations are.
  local seen = {}
  for _, name in
    ipairs(next(before.animations) and next(after.animations) and check.keys(before.animations, after.animations) or {})
  do
    if not seen[name] and playing(before.animations[name]) ~= playing(after.animations[name]) then
      table.insert(found.animations, name)
    end
    seen[name] = true
  end
  return found
end

--- Images of one size side by side: small ones enlarged by a whole number, large ones reduced.
---@param images gmm.Image[]
---@return gmm.Image
local function strip(images)
  local room = LARGEST / math.max(images[1].width, images[1].height)
  local scale, items = room < 1 and room or math.min(math.floor(room), 4), {}
  local width, height = math.ceil(images[1].width * scale), math.ceil(images[1].height * scale)
  for i, part in ipairs(images) do
    items[i] = { part:resize({ width = width, height = height }), (i - 1) * (width + GAP), 0 }
  end
  return image.compose(image.new(#images * (width + GAP) - GAP, height), items)
end

---@param sprite gmm.Image
---@param layer? string
---@return gmm.Image
local function plain(sprite, layer)
  return image.compose(image.new(sprite.width, sprite.height), { { sprite:layer(layer or sprite.layers[1]), 0, 0 } })
end

--- Each changed sprite before, after and with its changes marked; then those added and removed.
---@param before gmm.Set
---@param after gmm.Set
---@param found gmm.Difference
---@param tolerance integer
---@return gmm.Image
function diff.picture(before, after, found, tolerance)
  local cards = sprites.new()
  local function heading(title, list)
    return #list > MOST_SHOWN and ("%s; of %d, the first"):format(title, #list) or title
  end
  for i = 1, math.min(#found.changed, MOST_SHOWN) do
    local change = found.changed[i]
    local a, b = align(before:get(change.name), (after:get(change.name)))
    a, b = plain(a, change.layer), plain(b, change.layer)
    local label = ("%s (%s)"):format(change.name, change.what[1])
    local category = heading("changed: before, after, difference", found.changed)
    cards:add(label, strip({ a, b, media.changes(a, b, tolerance) }), { category = category })
  end
  for kind, set in pairs({ added = after, removed = before }) do
    for i = 1, math.min(#found[kind], MOST_SHOWN) do
      local sprite = set:get(found[kind][i])
      local label = ("%s (%dx%d)"):format(found[kind][i], sprite.width, sprite.height)
      cards:add(label, strip({ plain(sprite) }), { category = heading(kind, found[kind]) })
    end
  end
  if not cards.names[1] then
    return require("ops.font").text("No sprite differs.", { scale = 3, background = "#23272e", outline = "#23272e" })
  end
  return contact_sheet(cards, { scale = 1, width = 1100 })
end

return diff
