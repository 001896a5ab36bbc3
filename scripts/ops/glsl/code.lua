--- A shader's tokens with their brackets matched, and the edits that wait to be made to them.

local check = require("engine.check")
local tokens = require("ops.glsl.tokens")

---@alias gmm.GlslDeclarator { name: integer, equals?: integer, last: integer, array: boolean } places in the list

---@class gmm.GlslCode
---@field list gmm.GlslToken[]
---@field partner table<integer, integer> where each opening bracket closes
---@field before table<integer, string> code to add before a token
---@field after table<integer, string>
---@field dropped table<integer, boolean>
---@field own table<string, string[]> the parameter types of the shader's functions, by name
---@field writers table<string, boolean> those with out parameters
local Code = { CHANGES = check.words("= += -= *= /= %= <<= >>= &= |= ^= ++ --") }
Code.__index = Code

local CLOSERS = { ["("] = ")", ["["] = "]", ["{"] = "}" }
local PRECISIONS = check.words("highp mediump lowp")

---@param input gmm.GlslToken[]
---@return gmm.GlslToken[]
local function without_precision(input)
  local list, dropping = {}, false
  for _, token in ipairs(input) do
    dropping = dropping or token.text == "precision"
    if not (dropping or PRECISIONS[token.text]) then
      list[#list + 1] = token
    end
    dropping = dropping and token.text ~= ";"
  end
  return list
end

---@param input gmm.GlslToken[] preprocessed
---@param files string[]
---@return gmm.GlslCode
function Code.new(input, files)
  local list, partner, open = without_precision(input), {}, {}
  for at, token in ipairs(list) do
    if CLOSERS[token.text] then
      table.insert(open, at)
    elseif token.text:find("^[%])}]$") then
      local opener = table.remove(open) or tokens.fail(files, token.line, 'this "%s" closes nothing', token.text)
      if CLOSERS[list[opener].text] ~= token.text then
        local line = (token.text == "}" and list[opener] or token).line
        tokens.fail(files, line, '"%s" is closed by "%s"', list[opener].text, token.text)
      end
      partner[opener] = at
    end
  end
  if open[1] then
    tokens.fail(files, list[open[#open]].line, 'this "%s" is never closed', list[open[#open]].text)
  end
  return setmetatable(
    { list = list, partner = partner, before = {}, after = {}, dropped = {}, own = {}, writers = {} },
    Code
  )
end

--- Whether the word is a scalar, vector or matrix type.
---@param word string
---@return boolean
function Code.is_basic(word)
  return word == "float"
    or word == "bool"
    or (word:find("^u?int$") or word:find("^[biu]?vec[234]$") or word:find("^mat[234]x?[234]?$")) ~= nil
end

---@param at integer
---@return string
function Code:word(at)
  return self.list[at] and self.list[at].text or ""
end

---@param at integer
---@param code string
function Code:add(at, code)
  self.after[at] = (self.after[at] or "") .. " " .. code
end

--- Puts code round some tokens, inside whatever is already round them.
---@param first integer
---@param last integer
---@param opening string
---@param closing string
function Code:wrap(first, last, opening, closing)
  self.before[first], self.after[last] = (self.before[first] or "") .. opening, closing .. (self.after[last] or "")
end

--- The same, but outside it.
---@param first integer
---@param last integer
---@param opening string
---@param closing string
function Code:surround(first, last, opening, closing)
  self.before[first], self.after[last] =
    opening .. " " .. (self.before[first] or ""), (self.after[last] or "") .. closing
end

--- Some tokens as they now stand, for code that a repair adds.
---@param first integer
---@param last integer
---@return string
function Code:text(first, last)
  local words = {}
  for at = first, last do
    words[#words + 1] = (self.before[at] or "") .. self:word(at) .. (self.after[at] or "")
  end
  return table.concat(words, " ")
end

--- Drops tokens, with the code that was added to them.
---@param first integer
---@param last integer
function Code:erase(first, last)
  for at = first, last do
    self.list[at].text, self.before[at], self.after[at] = "", nil, nil
  end
end

--- Whether working out the tokens changes nothing, and does not read a name.
---@param first integer
---@param last integer
---@param name? string
---@return boolean
function Code:is_idle(first, last, name)
  for at = first, last do
    local word = self:word(at)
    if
      Code.CHANGES[word]
      or self.own[word]
      or word == name
      or word == "modf"
      or word:find("^gmm_user_") and self:word(at + 1) == "("
    then
      return false
    end
  end
  return true
end

---@param first integer
---@param last integer
function Code:drop(first, last)
  for i = first, last do
    self.dropped[i] = true
  end
end

--- The next "," or ";" outside brackets, or the bracket that closes round them.
---@param at integer
---@return integer
function Code:separator(at)
  while self.list[at] and not self:word(at):find("^[,;)}]$") do
    at = (self.partner[at] or at) + 1
  end
  return at
end

--- The same, but passing commas.
---@param at integer
---@return integer
function Code:semicolon(at)
  at = self:separator(at)
  return self:word(at) == "," and self:semicolon(at + 1) or at
end

--- The place of the last token of the statement that starts at a place.
---@param at integer
---@return integer
function Code:statement_end(at)
  while true do
    local word, head = self:word(at), self:word(at + 1) == "(" and self.partner[at + 1]
    if word == "{" then
      return self.partner[at]
    elseif word == "do" then
      return self:semicolon(self:statement_end(at + 1) + 1)
    elseif head and word == "if" then
      at = self:statement_end(head + 1)
      if self:word(at + 1) ~= "else" then
        return at
      end
      at = at + 2
    elseif head and (word == "for" or word == "while" or word == "switch") then
      at = head + 1
    else
      return self:semicolon(at)
    end
  end
end

--- The names that follow the type at a place, and where their statement ends.
---@param at integer
---@return gmm.GlslDeclarator[]
---@return integer
function Code:declarators(at)
  local found, all_arrays = {}, self:word(at + 1) == "["
  at = all_arrays and self.partner[at + 1] or at
  repeat
    local name = at + 1
    local array = self:word(name + 1) == "["
    local following = (array and self.partner[name + 1] or name) + 1
    if not (self:word(name):find("^[%a_]") and self:word(following):find("^[=,;)]$")) then
      return found, self:separator(name)
    end
    at = self:separator(name)
    local equals = self:word(following) == "=" and following or nil
    table.insert(found, { name = name, equals = equals, last = at - 1, array = array or all_arrays })
  until self:word(at) ~= ","
  return found, at
end

return Code
