--- One layer of a PSD: its pixels or fill, and all that changes how it is drawn.

local add_effects = require("ops.import.layered.psd_effects")
local add_masks = require("ops.import.layered.psd_masks")
local find_adjustment = require("ops.import.layered.psd_adjustments")
local overlay = require("engine.overlay")
local read_gradient = require("ops.import.layered.psd_gradient")
local tree = require("ops.import.layered.tree")
local values = require("ops.import.layered.psd_values")

local HIDDEN, ALPHA = 2, -1
local WHITE, BLACK, CLEAR, CUSTOM = 1, 2, 3, 4

---@param block? gmm.Cursor
---@param fallback integer
---@return integer
local function first_byte(block, fallback)
  return block and block:from(0):read("B") or fallback
end

---@param record gmm.PsdRecord
---@param content gmm.LayerContent
local function name_blending_options(record, content)
  local blocks, ranges = record.blocks, record.ranges:from(0)
  if first_byte(blocks.knko, 0) ~= 0 then
    tree.lack(content, "a knockout")
  end
  if blocks.brst and blocks.brst:left() > 0 then
    tree.lack(content, "a colour channel turned off")
  end
  local text = ranges:take(ranges:left() // 4 * 4)
  if text:gsub("\0\0\255\255", "") ~= "" and text:find("[^\0]") then
    tree.lack(content, '"Blend If" ranges')
  end
  local masked = content.masks[1] and first_byte(blocks.lmgm, 0) + first_byte(blocks.vmgm, 0) > 0
  if content.effects[1] and masked then
    tree.lack(content, "a mask that hides its effects")
  end
  if content.effects[1] and first_byte(blocks.infx, 0) ~= 0 and (record.mode ~= "norm" or blocks.iOpa) then
    tree.lack(content, '"Blend Interior Effects as Group"')
  end
  if first_byte(blocks.tsly, 1) == 0 and content.effects[1] then
    tree.lack(content, 'effects with "Transparency Shapes Layer" turned off')
  end
end

--- A fill or shape layer that was saved without its pixels.
---@param file gmm.PsdFile
---@param blocks table<string, gmm.Cursor>
---@param content gmm.LayerContent
local function add_fill(file, blocks, content)
  local kind = blocks.SoCo and "SoCo" or blocks.GdFl and "GdFl" or blocks.PtFl and "PtFl" or blocks.vscg:from(0):take(4)
  local stroke = blocks.vstk and values.descriptor(blocks.vstk) or {}
  if stroke.strokeEnabled then
    tree.lack(content, "a shape's outline that was saved without its pixels")
  end
  if stroke.fillEnabled == false then
    return
  end
  local given = kind ~= "PtFl" and values.descriptor(blocks[kind] or blocks.vscg:from(4)) or {}
  local color, lack = values.color(given["Clr "], file), kind == "PtFl" and "a pattern" or "a colour of another mode"
  content.planes = color and tree.flat(color)
  if kind == "GdFl" then
    local paint, why = read_gradient(file, given)
    local canvas = { x = 0, y = 0, width = file.width, height = file.height }
    local is_shape = blocks.vmsk or blocks.vsms or content.masks[1] and content.masks[1].width > 0
    lack = "a gradient " .. (why or "in a shape")
    content.planes = paint and not is_shape and paint(canvas, function()
      return canvas
    end) or nil
  end
  if not content.planes then
    tree.lack(content, lack .. ", saved without its pixels")
  end
end

--- What cuts an artboard's layers to its rectangle.
---@param file gmm.PsdFile
---@param board table
---@return gmm.Plane
local function artboard_mask(file, board)
  local function edge(key)
    return math.floor(values.number(board.artboardRect, key, 0) + 0.5)
  end
  local x, y = edge("Left"), edge("Top ")
  return overlay(tree.area(file.name, x, y, edge("Rght") - x, edge("Btom") - y), { inside = 1 })
end

--- An artboard's colour, as a layer to go under its own.
---@param file gmm.PsdFile
---@param board table
---@return gmm.FileLayer
local function artboard_background(file, board)
  local kind = values.number(board, "artboardBackgroundType", WHITE)
  local color = kind == CUSTOM and values.color(board["Clr "], file)
  if file.space == "rgb" and (kind == WHITE or kind == BLACK) then
    color = kind == WHITE and { 1, 1, 1 } or { 0, 0, 0 }
  end
  local content = { planes = color and tree.flat(color) or nil }
  if not color and kind ~= CLEAR then
    tree.lack(content, "a colour of another mode")
  end
  return tree.plain_layer("background", content)
end

---@param file gmm.PsdFile
---@param record gmm.PsdRecord
---@param is_group boolean
---@param add_adjustment? fun(content: gmm.LayerContent)
---@return gmm.LayerContent
local function read_content(file, record, is_group, add_adjustment)
  local blocks, content = record.blocks, {}
  local function plane_of(channel, area)
    local stored = record.channels[channel]
    if not stored or stored:left() <= 2 then
      return overlay(area, { inside = channel == ALPHA and not stored and 1 or 0 })
    end
    local plane = { source = stored.file, packing = "channel", offset = stored.at, size = stored:left(), count = 1 }
    return overlay(area, plane, { sample = file.sample, large = file.large })
  end
  local is_fill = blocks.SoCo or blocks.GdFl or blocks.PtFl or blocks.vscg
  local shaped = add_masks(file, record, content, plane_of, is_fill ~= nil and record.area.width > 0)
  if add_adjustment then
    add_adjustment(content)
  elseif is_fill and not shaped then
    add_fill(file, blocks, content)
  elseif not is_group then
    content.planes, content.outlined = {}, blocks.vstk and values.descriptor(blocks.vstk).strokeEnabled
    for channel = 0, tree.COLORS[file.space] - 1 do
      table.insert(content.planes, plane_of(channel, record.area))
    end
    table.insert(content.planes, plane_of(ALPHA, record.area))
  end
  add_effects(file, blocks, content)
  name_blending_options(record, content)
  return content
end

---@param file gmm.PsdFile
---@param record gmm.PsdRecord
---@param children? gmm.FileLayer[]
---@return gmm.FileLayer
return function(file, record, children)
  local blocks = record.blocks
  local add_adjustment = not children and find_adjustment(file, blocks) or nil
  local fill = first_byte(blocks.iOpa, 255) / 255
  local artboard = children and (blocks.artb or blocks.artd or blocks.abdd)
  local board = artboard and values.descriptor(artboard)
  if children and board then
    table.insert(children, 1, artboard_background(file, board))
  end
  return {
    name = blocks.luni and values.text(blocks.luni) or tree.text(record.name),
    visible = record.flags & HIDDEN == 0,
    mode = values.mode(record.mode),
    operation = add_adjustment and "atop",
    opacity = record.opacity / 255,
    fill = fill,
    through = children and record.mode == "pass" and not board and fill == 1,
    clipped = record.clipped,
    glows = first_byte(blocks.tsly, 1) == 0,
    clips_apart = first_byte(blocks.clbl, 1) == 0,
    children = children,
    read = function()
      local content = read_content(file, record, children ~= nil, add_adjustment)
      content.masks[#content.masks + 1] = board and artboard_mask(file, board)
      for _, child in ipairs(record.mode == "pass" and fill < 1 and children or {}) do
        if child.visible and child.mode ~= "normal" and not child.clipped then
          tree.lack(content, "a fill under 100% and blend modes that pass through it")
        end
      end
      return content
    end,
  }
end
