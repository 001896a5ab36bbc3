--- The integer expression of an #if.

local BINDING = {}
for level, operators in ipairs({ "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %" }) do
  for operator in operators:gmatch("%S+") do
    BINDING[operator] = level
  end
end

---@param operator string
---@param a integer
---@param b integer
---@return integer
local function apply(operator, a, b)
  local rest = b ~= 0 and math.fmod(a, b) or 0
  -- stylua: ignore
  local result = ({
    ["||"] = a ~= 0 or b ~= 0, ["&&"] = a ~= 0 and b ~= 0, ["|"] = a | b, ["^"] = a ~ b, ["&"] = a & b,
    ["=="] = a == b, ["!="] = a ~= b, ["<"] = a < b, [">"] = a > b, ["<="] = a <= b, [">="] = a >= b,
    ["<<"] = a << b, [">>"] = a >> b, ["+"] = a + b, ["-"] = a - b, ["*"] = a * b,
    ["/"] = b ~= 0 and (a - rest) // b, ["%"] = rest,
  })[operator]
  return (result == true and 1 or result or 0) --[[@as integer]]
end

--- Names that are not macros count as 0. nil if the words are not an expression.
---@param words gmm.GlslToken[] with macros expanded
---@return boolean?
return function(words)
  local at, valid = 1, true

  local function peek()
    return words[at] and words[at].text or ""
  end

  local function expression(level)
    local word, value = peek(), 0
    at = at + 1
    if word == "(" then
      value = expression(0)
      valid, at = valid and peek() == ")", at + 1
    elseif word:find("^[-+!~]$") then
      value = expression(math.huge)
      value = word == "-" and -value or word == "~" and ~value or word == "!" and (value == 0 and 1 or 0) or value
    elseif not word:find("^[%a_]") then
      local digits = word:gsub("[uU]$", "")
      local number = digits:find("^0%d") and tonumber(digits, 8) or math.tointeger(tonumber(digits))
      valid, value = valid and number ~= nil, number or 0
    end
    while (BINDING[peek()] or 0) > level do
      local operator = peek()
      at = at + 1
      value = apply(operator, value, expression(BINDING[operator]))
    end
    return value
  end

  local value = expression(0)
  if valid and at == #words + 1 then
    return value ~= 0
  end
end
