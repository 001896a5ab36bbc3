--- Where the title, headings, sprites and labels of a contact sheet go.

local OPTIONS = require("ops.contact_sheet.options")
local check = require("engine.check")
local font = require("ops.font")
local image = require("ops.image")
local sprites = require("engine.set")

local MARGIN, GAP, PAD, BETWEEN = 16, 6, 8, 6
local RULE = "#3d444f"
local TITLE = { color = "#f4f1e8", scale = 3 }
local HEADING = { color = "#e8c67a", scale = 2 }
local LABEL = { color = "#c9cfd8", scale = 2 }

--- A sprite and its shadow. The edges are in its own pixels, from the pivot.
---@class gmm.SheetFigure
---@field parts { [1]: gmm.Image, [2]: integer, [3]: integer }[]
---@field left integer
---@field right integer
---@field top integer
---@field bottom integer

--- Figures side by side. Its measures are in the sheet's pixels; above and below are from the ground line.
---@class gmm.SheetCard
---@field label string
---@field strip gmm.Image
---@field strip_width integer
---@field width integer
---@field above integer
---@field below integer

---@class gmm.SheetEntry
---@field label string
---@field names string[]

--- Sorts a set's sprites by category, and within that by animation or by the name before their number.
---@param set gmm.Set
---@return { name: string, entries: gmm.SheetEntry[], count: integer }[]
local function group(set)
  local animation_of, categories, category_named = {}, {}, {}
  for name, animation in pairs(set.animations) do
    for _, frame in ipairs(animation.frames) do
      animation_of[frame] = animation_of[frame] or name
    end
  end
  for _, name in ipairs(set.names) do
    if not set:has(name:match("^(.+)%.shadow$")) then
      local heading = tostring(select(2, set:get(name)).category or "")
      if not category_named[heading] then
        category_named[heading] = { name = heading, entries = {}, labelled = {}, count = 0 }
        table.insert(categories, category_named[heading])
      end
      local category = category_named[heading]
      local label = animation_of[name] or name:match("^(.+)[#/_%- ]%d+$") or name
      if not category.labelled[label] then
        category.labelled[label] = { label = label, names = {} }
        table.insert(category.entries, category.labelled[label])
      end
      table.insert(category.labelled[label].names, name)
      category.count = category.count + 1
    end
  end
  return categories
end

--- A sprite with no pivot stands on the middle of its bottom edge.
---@param set gmm.Set
---@param name string
---@param layer string?
---@return gmm.SheetFigure
local function figure_of(set, name, layer)
  local figure = { parts = {}, left = math.maxinteger, top = 0, right = math.mininteger, bottom = 0 }
  local shadowed = set:has(name .. ".shadow") and (layer or "color") == "color"
  for _, part in ipairs(shadowed and { name .. ".shadow", name } or { name }) do
    local sprite = set:get(part)
    local width, height = sprite.width, sprite.height
    local x, y = -math.floor(sprite.pivot_x or width / 2), -math.floor(sprite.pivot_y or height)
    local shown = layer or sprite.layers[1]
    table.insert(figure.parts, { shown == "color" and sprite or sprite:layer(shown), x, y })
    figure.left, figure.right = math.min(figure.left, x), math.max(figure.right, x + width)
    figure.top, figure.bottom = math.min(figure.top, y), math.max(figure.bottom, y + height)
  end
  return figure
end

---@param label string
---@param figures gmm.SheetFigure[]
---@param scale number
---@return gmm.SheetCard
local function card_of(label, figures, scale)
  local top, bottom, x, items = 0, 0, 0, {}
  for _, figure in ipairs(figures) do
    top, bottom = math.min(top, figure.top), math.max(bottom, figure.bottom)
  end
  for i, figure in ipairs(figures) do
    x = x + (i > 1 and math.ceil(BETWEEN / scale) or 0)
    for _, part in ipairs(figure.parts) do
      table.insert(items, { part[1], x + part[2] - figure.left, part[3] - top })
    end
    x = x + figure.right - figure.left
  end
  local width, height = math.ceil(x * scale), math.ceil((bottom - top) * scale)
  local above = math.floor(-top * scale)
  return {
    label = label,
    strip = image.compose(image.new(x, bottom - top), items, label):resize({ width = width, height = height }),
    strip_width = width,
    width = math.max(width + 2 * PAD, font.measure(label, LABEL) + PAD),
    above = above,
    below = height - above,
  }
end

--- One card for each entry, or several where its sprites do not fit in the room.
---@param set gmm.Set
---@param entries gmm.SheetEntry[]
---@param options { scale: number, room: integer, layer?: string }
---@return gmm.SheetCard[]
local function cards_of(set, entries, options)
  local cards, scale = {}, options.scale
  for _, entry in ipairs(entries) do
    local label = #entry.names == 1 and entry.names[1] or entry.label
    local figures, used = {}, 0
    for _, name in ipairs(entry.names) do
      local figure = figure_of(set, name, options.layer)
      local width = figure.right - figure.left
      if #figures > 0 and math.ceil((used + width) * scale) + 2 * PAD > options.room then
        table.insert(cards, card_of(label, figures, scale))
        figures, used = {}, 0
      end
      table.insert(figures, figure)
      used = used + width + math.ceil(BETWEEN / scale)
    end
    table.insert(cards, card_of(label, figures, scale))
  end
  return cards
end

---@class gmm.SheetPage
---@field items table[]
---@field y integer where the next thing goes
---@field width integer
---@field room integer between the margins, at the width asked for
---@field background gmm.Color

---@param page gmm.SheetPage
---@param text string
---@param style gmm.TextStyle
---@return integer width
local function write(page, text, style)
  style = { color = style.color, scale = style.scale, wrap = page.room }
  local width, height = font.measure(text, style)
  table.insert(page.items, { font.text(text, style), MARGIN, page.y })
  page.y, page.width = page.y + height + GAP, math.max(page.width, width + 2 * MARGIN)
  return width
end

--- Cards of one height, with their pivots on one line.
---@param page gmm.SheetPage
---@param row gmm.SheetCard[]
local function draw_row(page, row)
  local above, below, x = 0, 0, MARGIN
  for _, card in ipairs(row) do
    above, below = math.max(above, card.above), math.max(below, card.below)
  end
  local height = above + below + 2 * PAD
  for _, card in ipairs(row) do
    local strip_x = x + (card.width - card.strip_width) // 2
    local label_x = x + (card.width - font.measure(card.label, LABEL)) // 2
    table.insert(page.items, { image.new(card.width, height, page.background), x, page.y })
    table.insert(page.items, { card.strip, strip_x, page.y + PAD + above - card.above })
    table.insert(page.items, { font.text(card.label, LABEL), label_x, page.y + height + 4 })
    x = x + card.width + GAP
  end
  page.y = page.y + height + select(2, font.measure("", LABEL)) + 2 * GAP
  page.width = math.max(page.width, x - GAP + MARGIN)
end

---@param page gmm.SheetPage
---@param cards gmm.SheetCard[]
local function draw_cards(page, cards)
  local row, used = {}, 0
  for _, card in ipairs(cards) do
    if #row > 0 and used + card.width > page.room then
      local spare = page.room + GAP - used
      for i, member in ipairs(spare > 0 and spare < page.room / 3 and row or {}) do
        member.width = member.width + (spare + i - 1) // #row -- out to the right margin
      end
      draw_row(page, row)
      row, used = {}, 0
    end
    table.insert(row, card)
    used = used + card.width + GAP
  end
  draw_row(page, row)
end

--- Nothing is drawn yet, so a layout may be made only for its size.
---@param set gmm.Set|table<any, any> a set, or a table of sets and images
---@param options? gmm.SheetOptions
---@return table[] items for image.compose
---@return integer width
---@return integer height
return function(set, options)
  local how = OPTIONS:read(options)
  local page = { items = {}, y = MARGIN, width = how.width, room = how.width - 2 * MARGIN, background = how.background }
  set = sprites.merge(set):start()
  if #set.names == 0 then
    check.fail("the contact sheet has no sprites")
  end

  if how.title then
    write(page, how.title, TITLE)
  end
  local categories = group(set)
  for _, category in ipairs(categories) do
    if category.name ~= "" or #categories > 1 then
      local y = page.y + GAP
      page.y = y
      local taken =
        write(page, ("%s (%d)"):format(category.name == "" and "other" or category.name, category.count), HEADING)
      table.insert(
        page.items,
        { image.new(math.max(page.room - taken - PAD, 1), 2, RULE), MARGIN + taken + PAD, y + 8 }
      )
    end
    draw_cards(page, cards_of(set, category.entries, { scale = how.scale, room = page.room, layer = how.layer }))
  end
  return page.items, page.width, page.y - 2 * GAP + MARGIN
end
