--- Draws images on a terminal: by kitty's protocol, as sixels, or as coloured half blocks.

local image = require("ops.image")
local media = require("native.media")
local native_image = require("native.image")
local step = require("native.step")
local web = require("native.web")

--- What a terminal can show.
---@class gmm.Screen
---@field kind "kitty"|"sixel"|"blocks"
---@field width integer in pixels; for blocks, a character is one wide and two high
---@field height integer

local BACKGROUND, GAP, LARGEST_ZOOM, KITTY_CHUNK = "#6c7580", 2, 4, 4096

---@type table<string, fun(shown: gmm.Image): string>
local ENCODERS = {}

function ENCODERS.blocks(shown)
  local width, pixels, lines = shown.width, shown:pixels(), {}
  for y = 0, shown.height - 1, 2 do
    local cells = {}
    for x = 0, width - 1 do
      local top, bottom = (y * width + x) * 4, ((y + 1) * width + x) * 4
      local r, g, b = pixels:byte(top + 1, top + 3)
      cells[x + 1] = ("\27[38;2;%d;%d;%d;48;2;%d;%d;%dm▀"):format(r, g, b, pixels:byte(bottom + 1, bottom + 3))
    end
    table.insert(lines, table.concat(cells) .. "\27[0m")
  end
  return table.concat(lines, "\n")
end

function ENCODERS.kitty(shown)
  local data, chunks = step.bytes(web.base64(native_image.png(shown))), {}
  for from = 1, #data, KITTY_CHUNK do
    local keys, more = from == 1 and "a=T,f=100,q=2," or "", from + KITTY_CHUNK <= #data and 1 or 0
    table.insert(chunks, ("\27_G%sm=%d;%s\27\\"):format(keys, more, data:sub(from, from + KITTY_CHUNK - 1)))
  end
  return table.concat(chunks)
end

function ENCODERS.sixel(shown)
  return step.bytes(media.sixel(shown:quantize()))
end

--- Lays images out in rows, standing on one line, until the screen is full.
---@param images gmm.Image[]
---@param screen gmm.Screen
---@return gmm.Image
---@return integer count how many it holds
local function arrange(images, screen)
  local items, first, left, top, width, row_height = {}, 1, 0, 0, 0, 0
  local function end_row()
    for i = first, #items do
      items[i][3] = top + row_height - items[i][1].height
    end
    first, left, top, row_height = #items + 1, 0, top + row_height + GAP, 0
  end
  for _, item in ipairs(images) do
    if left > 0 and left + item.width > screen.width then
      end_row()
      if top + item.height > screen.height then
        break
      end
    end
    table.insert(items, { item:layer(item.layers[1]), left })
    width, row_height = math.max(width, left + item.width), math.max(row_height, item.height)
    left = left + item.width + GAP
  end
  if left > 0 then
    end_row()
  end
  return image.compose(image.new(width, top - GAP, BACKGROUND), items), #items
end

--- Returns the escape sequences, and how many of the images fitted.
---@param images gmm.Image[]
---@param screen gmm.Screen
---@return string
---@return integer
return function(images, screen)
  local shown, count = arrange(images, screen)
  local scale = math.min(screen.width / shown.width, screen.height / shown.height)
  scale = scale < 1 and scale or screen.kind == "blocks" and 1 or math.min(scale // 1, LARGEST_ZOOM)
  shown = scale == 1 and shown or shown:resize({ scale = scale })
  if screen.kind == "blocks" and shown.height % 2 == 1 then
    shown = image.new(shown.width, shown.height + 1, BACKGROUND):blit(shown)
  end
  return ENCODERS[screen.kind](shown), count
end
