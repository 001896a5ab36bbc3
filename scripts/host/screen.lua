--- What the terminal can show, for the REPL's pictures.

local check = require("engine.check")
local terminal = require("native.terminal")

local KINDS = { blocks = true, kitty = true, sixel = true }

--- kitty's query, then the request for device attributes, which every terminal answers. One that knows no graphics
--- may print the first, so the line is wiped after it.
local QUESTION = "\27_Gi=1,s=1,v=1,a=q,t=d,f=24;AAAA\27\\\r\27[K\27[c"

--- For a terminal that does not say how large its characters are.
local CELL_WIDTH, CELL_HEIGHT = 8, 16

--- Asks the terminal once, unless GMM_PICTURES says. The function that it returns gives the screen at its present size.
---@param editor? gmm.Editor nil without a terminal
---@return fun(): gmm.Screen
return function(editor)
  local kind = os.getenv("GMM_PICTURES")
  if kind then
    check.member(KINDS, kind, "GMM_PICTURES")
  else
    local answer = editor and editor:ask(QUESTION, "c") or ""
    local attributes = (answer:match("\27%[%?([%d;]*)c") or "") .. ";"
    kind = answer:find("_Gi=1;OK", 1, true) and "kitty" or attributes:find(";4;", 1, true) and "sixel" or "blocks"
  end
  return function()
    local columns, rows, width, height = terminal.size()
    columns, rows = columns > 0 and columns or 80, math.max((rows > 0 and rows or 62) - 2, 1)
    if kind == "blocks" then
      return { kind = kind, width = columns, height = math.max(rows * 2, 120) } -- it can scroll
    end
    return {
      kind = kind,
      width = width > 0 and width or columns * CELL_WIDTH,
      height = (height > 0 and height or rows * CELL_HEIGHT) * 3 // 4,
    }
  end
end
