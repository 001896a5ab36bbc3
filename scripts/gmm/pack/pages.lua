--- Gives frames their places, and records the steps that draw the pages.

local frames = require("gmm.pack.frames")
local native = require("gmm.native.pack")
local step = require("gmm.native.step")

---@class gmm.Page
---@field width integer
---@field height integer
---@field frames gmm.Frame[]
---@field images table<string, gmm.Image> by layer

--- The stored pixels of one or more identical frames.
---@class gmm.pack.Slot
---@field frame gmm.Frame the first
---@field edges integer the sides to extrude: left 1, top 2, right 4, bottom 8
---@field leader? gmm.pack.Slot toward the slot that stands for its group
---@field members? gmm.pack.Slot[]

--- Beyond a trimmed side the source was clear, so only the other sides are extruded.
---@param frame gmm.Frame
---@return integer
local function untrimmed_edges(frame)
  return (frame.offset_x == 0 and 1 or 0)
    | (frame.offset_y == 0 and 2 or 0)
    | (frame.offset_x + frame.width == frame.source_width and 4 or 0)
    | (frame.offset_y + frame.height == frame.source_height and 8 or 0)
end

---@param list gmm.Frame[]
---@param dedupe boolean?
---@return gmm.pack.Slot[] slots
---@return table<string, gmm.pack.Slot> by_name
local function make_slots(list, dedupe)
  local slots, by_name, by_hash = {}, {}, {}
  for _, frame in ipairs(list) do
    local slot = dedupe and by_hash[frame.hash]
    if not slot then
      slot = { frame = frame, edges = 0 }
      slots[#slots + 1], by_hash[frame.hash] = slot, slot
    end
    by_name[frame.name], slot.edges = slot, slot.edges | untrimmed_edges(frame)
  end
  return slots, by_name
end

---@param slot gmm.pack.Slot
---@return gmm.pack.Slot
local function leader_of(slot)
  while slot.leader do
    slot.leader = slot.leader.leader or slot.leader
    slot = slot.leader --[[@as gmm.pack.Slot]]
  end
  return slot
end

--- Orders the slots so that each animation's are together, with those of any animation that shares one.
---@param slots gmm.pack.Slot[]
---@param by_name table<string, gmm.pack.Slot>
---@param animations table<string, gmm.Animation>
---@return gmm.pack.Slot[] ordered
---@return integer[] items width, height and group of each
local function group(slots, by_name, animations)
  for _, animation in pairs(animations) do
    local leader = leader_of(by_name[animation.frames[1]])
    for _, name in ipairs(animation.frames) do
      local other = leader_of(by_name[name])
      other.leader = other ~= leader and leader or nil
    end
  end
  local groups, ordered, items = {}, {}, {}
  for _, slot in ipairs(slots) do
    local leader = leader_of(slot)
    if not leader.members then
      leader.members = {}
      groups[#groups + 1] = leader.members
    end
    leader.members[#leader.members + 1] = slot
  end
  for number, members in ipairs(groups) do
    for _, slot in ipairs(members) do
      local at = 3 * #ordered
      ordered[#ordered + 1] = slot
      items[at + 1], items[at + 2], items[at + 3] = slot.frame.width, slot.frame.height, number
    end
  end
  return ordered, items
end

--- The margin round a page. It gives way to a sprite that needs the whole page.
---@param slots gmm.pack.Slot[]
---@param settings gmm.PackSettings
---@return integer
local function page_border(slots, settings)
  local width, height, spare = settings.max_width, settings.max_height, 2 * settings.extrude
  for _, slot in ipairs(slots) do
    local frame = slot.frame
    if frame.width + spare > width or frame.height + spare > height then
      local turned = settings.rotate and math.min(width - frame.height, height - frame.width) or -1
      spare = math.min(spare, math.max(math.min(width - frame.width, height - frame.height), turned))
    end
    if spare < 0 then
      local message = "is %dx%d, larger than a page of %dx%d; raise the maximum size"
      frames.refuse(frame, message, frame.width, frame.height, width, height)
    end
  end
  return spare // 2
end

--- Sets the page, x, y and rotated of each frame.
---@param list gmm.Frame[]
---@param animations table<string, gmm.Animation>
---@param layers string[]
---@param settings gmm.PackSettings
---@return gmm.Page[]
return function(list, animations, layers, settings)
  local slots, by_name = make_slots(list, settings.dedupe)
  local ordered, items = group(slots, by_name, animations)
  local spots = step.bytes(native.layout(items, {
    max_width = settings.max_width,
    max_height = settings.max_height,
    gap = settings.padding,
    border = page_border(slots, settings),
    rotate = settings.rotate,
    power_of_two = settings.power_of_two,
    method = settings.method,
    effort = settings.effort,
  }))

  local pages, drawings, cursor = {}, {}, 1
  for _, slot in ipairs(ordered) do
    local frame = slot.frame
    local page, x, y, turned, width, height, after = string.unpack("iiiiii", spots, cursor)
    cursor, frame.page, frame.x, frame.y, frame.rotated = after, page + 1, x, y, turned == 1
    if not pages[page + 1] then
      pages[page + 1] = { width = width, height = height, frames = {}, images = {} }
      drawings[page + 1] = { images = {}, places = {} }
    end
    local images, places = drawings[page + 1].images, drawings[page + 1].places
    local at = 4 * #images
    images[#images + 1] = frame.image
    places[at + 1], places[at + 2], places[at + 3], places[at + 4] = x, y, turned * settings.turn, slot.edges
  end
  for _, frame in ipairs(list) do
    local first = by_name[frame.name].frame
    frame.page, frame.x, frame.y, frame.rotated = first.page, first.x, first.y, first.rotated
    table.insert(pages[frame.page].frames, frame)
  end
  for i, page in ipairs(pages) do
    for _, layer in ipairs(layers) do
      page.images[layer] = native.page(drawings[i].images, drawings[i].places, layer, {
        width = page.width,
        height = page.height,
        extrude = settings.extrude,
        margin = settings.padding // 2,
        bleed = settings.bleed,
        premultiply = settings.premultiply,
      })
    end
  end
  return pages
end
