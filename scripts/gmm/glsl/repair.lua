--- Makes a shader mean to any driver what it means to a browser. Variables, out parameters and missing returns are
--- zero; globals may start from uniforms; everything is highp; pow takes the size of a negative base.
--- Only declarations are parsed. What is not understood is left for the driver to report.

local names = require("gmm.glsl.names")
local tokens = require("gmm.glsl.tokens")

---@alias gmm.GlslFunction { name: string, first: integer, types: string[] }
---@alias gmm.GlslDeclarator { name: integer, equals?: integer, last: integer, array: boolean } places in the list

---@class gmm.GlslRepaired
---@field code string with a gmm_start() that main must call first
---@field uniforms table<string, string> the types of the shader's own, by name
---@field counts table<string, integer> how often each name appears
---@field functions table<string, string[]> parameter types, by name
---@field uses table<string, integer> the first line of each name that is used

local STANDARD = tokens.set([[iResolution iChannelResolution iTime iTimeDelta iFrameRate iSampleRate iChannelTime iFrame
  iMouse iDate iChannel0 iChannel1 iChannel2 iChannel3 iGlobalTime iGlobalFrame iGlobalDelta]])
local QUALIFIERS = tokens.set("const uniform varying in out inout invariant")
local CLOSERS = { ["("] = ")", ["["] = "]", ["{"] = "}" }
local BEFORE_STATEMENT = tokens.set("{ } ; ( :")

---@param word string
---@return boolean
local function is_basic(word)
  return word == "float"
    or word == "bool"
    or (word:find("^u?int$") or word:find("^[biu]?vec[234]$") or word:find("^mat[234]x?[234]?$")) ~= nil
end

---@param input gmm.GlslToken[]
---@return gmm.GlslToken[]
local function without_precision(input)
  local list, dropping = {}, false
  for _, token in ipairs(input) do
    local word = token.text
    dropping = dropping or word == "precision"
    if not (dropping or word == "highp" or word == "mediump" or word == "lowp") then
      list[#list + 1] = token
    end
    dropping = dropping and word ~= ";"
  end
  return list
end

---@class gmm.GlslRepair
---@field list gmm.GlslToken[]
---@field partner table<integer, integer> where each opening bracket closes
---@field after table<integer, string> code to add after a token
---@field dropped table<integer, boolean>
---@field redeclared table<integer, boolean> places of standard uniforms' names
---@field structs table<string, boolean>
---@field varies table<string, boolean> names that are not constant
---@field declared table<string, boolean>
---@field uniforms table<string, string>
---@field functions gmm.GlslFunction[]
---@field start (string|gmm.GlslDeclarator)[] what gmm_start does
local Repair = {}
Repair.__index = Repair

---@param at integer
---@return string
function Repair:word(at)
  return self.list[at] and self.list[at].text or ""
end

---@param at integer
---@param code string
function Repair:add(at, code)
  self.after[at] = (self.after[at] or "") .. " " .. code
end

---@param first integer
---@param last integer
function Repair:drop(first, last)
  for i = first, last do
    self.dropped[i] = true
  end
end

--- The next "," or ";" outside brackets, or the bracket that closes round them.
---@param at integer
---@return integer
function Repair:separator(at)
  while self.list[at] and not self:word(at):find("^[,;)}]$") do
    at = (self.partner[at] or at) + 1
  end
  return at
end

---@param kind string
---@return string?
function Repair:zero(kind)
  return is_basic(kind) and kind .. "(0)" or self.structs[kind] and ("gmm_zero_%s()"):format(kind) or nil
end

--- A statement that zeroes a variable; empty if its type has no zero.
---@param kind string
---@param name string
---@param array boolean
---@return string
function Repair:clearing(kind, name, array)
  local zero = self:zero(kind)
  local form = array and "for (int gmm_i = 0; gmm_i < @.length(); gmm_i++) @[gmm_i] = " or "@ = "
  return zero and form:gsub("@", name) .. zero .. ";" or ""
end

--- The names that follow the type at a place, and where their statement ends.
---@param at integer
---@return gmm.GlslDeclarator[]
---@return integer
function Repair:declarators(at)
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

--- Returns the place of the closing brace.
---@param at integer of "struct"
---@return integer
function Repair:struct(at)
  local kind, close, body = self:word(at + 1), self.partner[at + 2], {}
  at = at + 3
  while at < close do
    local members, last = self:declarators(at)
    for _, member in ipairs(members) do
      table.insert(body, self:clearing(self:word(at), "gmm_z." .. self:word(member.name), member.array))
    end
    body.opaque, at = body.opaque or not self:zero(self:word(at)), last + 1
  end
  if not body.opaque then
    self.structs[kind] = true
    local code = ("%s gmm_zero_%s() { %s gmm_z; %s return gmm_z; }"):format(kind, kind, kind, table.concat(body, " "))
    self:add(select(2, self:declarators(close)), code)
  end
  return close
end

---@param first integer
---@param last integer
function Repair:body(first, last)
  for at = first, last do
    local kind = self:word(at)
    if kind == "struct" then
      self.structs[self:word(at + 1)] = nil
      for inner = at, self.partner[at + 2] or self.partner[at + 1] or at do
        self.list[inner].spent = true
      end
    elseif kind == "for" and self.partner[at + 1] and self:word(self.partner[at + 1] + 1) == "{" then
      self:add(self.partner[at + 1], "{") -- so that a local may hide the counter
      self:add(self.partner[self.partner[at + 1] + 1], "}")
    elseif BEFORE_STATEMENT[self:word(at - 1)] and self:zero(kind) and not self.list[at].spent then
      local variables, ending = self:declarators(at)
      for _, variable in ipairs(self:word(ending) == ";" and variables or {}) do
        if not variable.equals and not variable.array then
          self:add(variable.last, "= " .. self:zero(kind))
        elseif not variable.equals and self:word(at - 1) ~= "(" then
          self:add(ending, self:clearing(kind, self:word(variable.name), true))
        end
      end
    end
  end
end

--- Returns the place of the function's last token.
---@param at integer of its type
---@param name integer
---@return integer
function Repair:definition(at, name)
  local close, types, clearings = self.partner[name + 1], {}, {}
  local place = name + 2
  while place < close do
    local is_out = false
    while QUALIFIERS[self:word(place)] do
      is_out, place = is_out or self:word(place) == "out", place + 1
    end
    local kind, parameter = self:word(place), self:declarators(place)[1]
    types[#types + 1] = kind ~= "void" and kind or nil
    if is_out and parameter then
      table.insert(clearings, self:clearing(kind, self:word(parameter.name), parameter.array))
    end
    place = self:separator(place) + 1
  end
  table.insert(self.functions, { name = self:word(name), first = name, types = types })
  self.varies[self:word(name)] = true
  local last = self:word(close + 1) == "{" and self.partner[close + 1]
  if last then
    self:add(close + 1, table.concat(clearings, " ") .. " {") -- in ES 1.00, a local may hide a parameter
    self:body(close + 2, last)
    local zero = name == at + 1 and self:zero(self:word(at))
    self:add(last - 1, zero and ("} return %s;"):format(zero) or "}")
  end
  return last or close
end

---@param first integer
---@param last integer
---@return boolean
function Repair:any_varies(first, last)
  for at = first, last do
    local word = self:word(at)
    if (self.varies[word] or STANDARD[word] or word == "gl_FragCoord") and self:word(at - 1) ~= "." then
      return true
    end
  end
  return false
end

--- Drops the standard uniforms from a declaration, since the header has them.
---@param first integer
---@param at integer of the type
---@param variables gmm.GlslDeclarator[]
---@param last integer
function Repair:uniform(first, at, variables, last)
  local kept = false
  for i, variable in ipairs(variables) do
    local name = self:word(variable.name)
    if STANDARD[name] then
      self.redeclared[variable.name] = true
      self:drop(variable.name - (i > 1 and 1 or 0), variable.last)
    else
      self.dropped[variable.name - 1] = i > 1 and not kept
      self.uniforms[name], self.varies[name], self.declared[name], kept = self:word(at), true, true, true
    end
  end
  if variables[1] and not kept then
    self:drop(first, last)
  end
end

---@param qualifiers table<string, integer> their places
---@param kind string
---@param variables gmm.GlslDeclarator[]
function Repair:globals(qualifiers, kind, variables)
  local constant, input = qualifiers.const ~= nil, qualifiers.varying or qualifiers["in"]
  for _, variable in ipairs(variables) do
    local name = self:word(variable.name)
    if variable.equals and self:any_varies(variable.equals, variable.last) then
      self:drop(variable.equals, variable.last)
      table.insert(self.start, variable)
      self.dropped[qualifiers.const or 0], constant = true, false
    elseif input and kind == "vec2" then
      self.dropped[input] = true
      table.insert(self.start, name .. " = gl_FragCoord.xy / iResolution.xy;")
    elseif not variable.equals then
      table.insert(self.start, self:clearing(kind, name, variable.array))
    end
    self.declared[name], self.varies[name] = true, not constant
  end
end

--- Handles one statement at the top of the file, and returns the place of its last token.
---@param first integer
---@return integer
function Repair:statement(first)
  local at, qualifiers = first, {}
  at = self:word(at) == "layout" and self.partner[at + 1] and self.partner[at + 1] + 1 or at
  while QUALIFIERS[self:word(at)] do
    qualifiers[self:word(at)], at = at, at + 1
  end
  local kind = self:word(at)
  if kind == ";" then
    self:drop(first, at)
    return at
  elseif kind == "struct" and self.partner[at + 2] then
    kind, at = self:word(at + 1), self:struct(at)
  end
  local name = (self:word(at + 1) == "[" and self.partner[at + 1] or at) + 1
  if self:word(name + 1) == "(" and self.partner[name + 1] then
    local last = self:definition(at, name)
    return self:word(last) == ")" and last + 1 or last
  end
  local variables, last = self:declarators(at)
  if qualifiers.uniform then
    self:uniform(first, at, variables, last)
  elseif qualifiers.out and kind == "vec4" and #variables == 1 then
    self:drop(first, last)
    self:add(last, ("\n#define %s gmm_color\n#line %d\n"):format(self:word(at + 1), self.list[at].line))
  else
    self:globals(qualifiers, kind, variables)
  end
  return last
end

--- The repaired tokens, followed by gmm_start.
---@return gmm.GlslToken[]
function Repair:result()
  local result = {}
  local function emit(text, line)
    result[#result + 1] = { text = text, line = line }
  end
  local function renamed(code)
    return (code:gsub("[%a_][%w_]*", names.of))
  end
  for at, token in ipairs(self.list) do
    if not self.dropped[at] then
      emit(token.text, token.line)
    end
    if self.after[at] then
      emit(renamed(self.after[at]), token.line)
    end
  end
  emit("void gmm_start() {", 1)
  for _, action in ipairs(self.start) do
    if type(action) == "string" then
      emit(renamed(action), 1)
    else
      emit(self:word(action.name), self.list[action.name].line)
      for at = action.equals, action.last do
        emit(self:word(at) .. (at == action.last and ";" or ""), self.list[at].line)
      end
    end
  end
  emit("}", 1)
  return result
end

---@param input gmm.GlslToken[] preprocessed
---@param files string[]
---@return gmm.GlslRepaired
return function(input, files)
  local list, open = without_precision(input), {}
  local self =
    setmetatable({ list = list, partner = {}, after = {}, dropped = {}, redeclared = {}, start = {} }, Repair)
  self.structs, self.varies, self.declared, self.uniforms, self.functions = {}, {}, {}, {}, {}
  for at, token in ipairs(list) do
    token.spent = nil
    if CLOSERS[token.text] then
      table.insert(open, at)
    elseif token.text:find("^[%])}]$") then
      local opener = table.remove(open) or tokens.fail(files, token.line, 'this "%s" closes nothing', token.text)
      if CLOSERS[list[opener].text] ~= token.text then
        local line = (token.text == "}" and list[opener] or token).line
        tokens.fail(files, line, '"%s" is closed by "%s"', list[opener].text, token.text)
      end
      self.partner[opener] = at
    end
  end
  if open[1] then
    tokens.fail(files, list[open[#open]].line, 'this "%s" is never closed', list[open[#open]].text)
  end

  local at = 1
  while list[at] do
    at = self:statement(at) + 1
  end
  local uses, counts, functions = {}, {}, {}
  for i, token in ipairs(list) do
    counts[token.text] = (counts[token.text] or 0) + 1
    uses[token.text] = uses[token.text] or not self.redeclared[i] and token.line or nil
  end
  for _, fn in ipairs(self.functions) do
    functions[fn.name] = fn.types
  end
  local prelude = names.modernise(list, self.functions, self.declared)
  local hides_abs = false
  for i, token in ipairs(list) do
    hides_abs = hides_abs or token.text == "abs" and self:word(i + 1) ~= "("
  end
  for i = hides_abs and 0 or #list, 1, -1 do
    local comma = self:word(i) == "pow" and self:word(i + 1) == "(" and list[self:separator(i + 2)]
    if comma and comma.text == "," then
      list[i + 1].text, comma.text = "(abs(", "),"
    end
  end
  return {
    code = prelude .. tokens.join(self:result()),
    uniforms = self.uniforms,
    counts = counts,
    functions = functions,
    uses = uses,
  }
end
