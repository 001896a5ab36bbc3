--- Draws an image on a terminal: each character is a half block, coloured as two pixels.

local image = require("gmm.image")

local COLUMNS, ROWS, BACKGROUND = 80, 120, "#6c7580"

---@param source gmm.Image
---@return string
return function(source)
  local shown = source:layer(source.layers[1])
  local scale = math.min(COLUMNS / shown.width, ROWS / shown.height)
  shown = scale < 1 and shown:resize({ scale = scale }) or shown
  local width, height = shown.width, (shown.height + 1) // 2 * 2
  local pixels, lines = image.new(width, height, BACKGROUND):blit(shown):pixels(), {}
  for y = 0, height - 1, 2 do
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
