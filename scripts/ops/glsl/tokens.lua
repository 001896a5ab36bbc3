--- GLSL text as tokens, and back. Line n of file f is numbered f * 100000 + n, since drivers lose the file's number.

local check = require("engine.check")

---@class gmm.GlslToken
---@field text string
---@field line integer
---@field first? boolean on its line
---@field spaced? boolean
---@field spent? boolean a macro's name that may not be expanded again

---@class gmm.glsl.tokens
local tokens = { FILE_LINES = 100000 }

local OPERATORS = check.words("<<= >>= ++ -- << >> <= >= == != && || ^^ += -= *= /= %= &= |= ^= ##")

---@param files string[] the first is file 0
---@param line integer
---@return string
function tokens.place(files, line)
  return ("%s:%d"):format(files[line // tokens.FILE_LINES + 1], line % tokens.FILE_LINES)
end

---@param files string[]
---@param line integer
---@param format string
---@param ... any
---@return any never
function tokens.fail(files, line, format, ...)
  check.fail("%s: %s", tokens.place(files, line), format:format(...))
end

---@param code string
---@param at integer
---@return string
local function token_at(code, at)
  local word = code:match("^[%a_][%w_]*", at) or code:match("^0[xX]%w*", at)
  if word then
    return word
  elseif code:find("^%.?%d", at) then
    return code:match("^[%d.]+[eE][+-]%w+", at) or code:match("^%d*%.?%w*", at)
  end
  local three, two = code:sub(at, at + 2), code:sub(at, at + 1)
  return OPERATORS[three] and three or OPERATORS[two] and two or code:sub(at, at)
end

--- Appends the code's tokens to the list.
---@param list gmm.GlslToken[]
---@param code string
---@param line integer the first line's number
---@return gmm.GlslToken[] list
function tokens.scan(list, code, line)
  local owed = 0 -- joined lines are given back after the line ends, so that later ones keep their numbers
  code = code:gsub("\r\n?", "\n"):gsub("\xc2\xa0", " "):gsub("(\\?)\n", function(joined)
    local breaks = joined == "" and ("\n"):rep(owed + 1) or ""
    owed = joined == "" and 0 or owed + 1
    return breaks
  end)
  local at, first, spaced = 1, true, false
  while at <= #code do
    local blank = code:match("^[ \t\f\v%z]+", at) or code:match("^//[^\n]*", at) or code:match("^/%*.-%*/", at)
    blank = blank or code:match("^/%*.*", at)
    if blank then
      line, at, spaced = line + select(2, blank:gsub("\n", "")), at + #blank, true
    elseif code:byte(at) == 10 then
      line, at, first = line + 1, at + 1, true
    else
      local text = token_at(code, at)
      list[#list + 1] = { text = text, line = line, first = first, spaced = spaced }
      at, first, spaced = at + #text, false, false
    end
  end
  return list
end

--- A space between all tokens keeps signs from fusing, as in a-b where b is -2.
---@param list gmm.GlslToken[]
---@return string
function tokens.join(list)
  local parts, line = {}, -1
  for _, token in ipairs(list) do
    local gap = token.line == line and " " or token.line == line + 1 and "\n" or ("\n#line %d\n"):format(token.line)
    parts[#parts + 1], line = gap .. token.text, token.line
  end
  return table.concat(parts) .. "\n"
end

return tokens
