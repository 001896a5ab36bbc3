--- Makes a shader mean to any driver what it means to a browser. Variables, out parameters and missing returns are
--- zero; globals may start from uniforms; everything is highp.
--- Only declarations are parsed. What is not understood is left for the driver to report.

local check = require("engine.check")
local Code = require("ops.glsl.code")
local names = require("ops.glsl.names")
local repair_expressions = require("ops.glsl.expressions")
local repair_loop = require("ops.glsl.loops")
local repair_nesting = require("ops.glsl.nesting")
local tokens = require("ops.glsl.tokens")

---@alias gmm.GlslFunction { name: string, first: integer, types: string[] }
---@alias gmm.GlslMember { kind: string, name: string, array: boolean }

---@class gmm.GlslRepaired
---@field code string with a gmm_start() that main must call first
---@field uniforms table<string, string> the types of the shader's own, by name
---@field counts table<string, integer> how often each name appears
---@field functions table<string, string[]> parameter types, by name
---@field uses table<string, integer> the first line of each name that is used

--- The standard uniforms, with the types of those that a shader may declare as another.
-- stylua: ignore
local STANDARD = {
  iResolution = "vec3", iMouse = "vec4", iDate = "vec4", iFrame = "int", iChannelResolution = true, iTime = true,
  iTimeDelta = true, iFrameRate = true, iSampleRate = true, iChannelTime = true, iChannel0 = true, iChannel1 = true,
  iChannel2 = true, iChannel3 = true, iGlobalTime = true, iGlobalFrame = true, iGlobalDelta = true,
}
local QUALIFIERS = check.words("const uniform varying in out inout invariant")
local BEFORE_STATEMENT = check.words("{ } ; ( :")

---@class gmm.GlslRepair: gmm.GlslCode
---@field redeclared table<integer, boolean> places of standard uniforms' names
---@field retyped table<string, string> the types that the shader gives to standard uniforms
---@field structs table<string, gmm.GlslMember[]>
---@field has_zero table<string, boolean> structs with a function that gives their zero
---@field varies table<string, boolean> names that are not constant
---@field declared table<string, boolean>
---@field uniforms table<string, string>
---@field functions gmm.GlslFunction[]
---@field moved table<integer, boolean> places of what gmm_start does instead
---@field start (string|gmm.GlslDeclarator)[] what gmm_start does
local Repair = setmetatable({}, Code)
Repair.__index = Repair

---@param kind string
---@return string?
function Repair:zero(kind)
  return Code.is_basic(kind) and kind .. "(0)" or self.has_zero[kind] and ("gmm_zero_%s()"):format(kind) or nil
end

--- A statement that zeroes a variable; empty if its type has no zero.
---@param kind string
---@param name string
---@param array boolean
---@return string
function Repair:clearing(kind, name, array)
  if array then
    local counter = "gmm_i" .. #name
    local each = self:clearing(kind, ("%s[%s]"):format(name, counter), false)
    return each == "" and "" or ("for (int @ = 0; @ < %s.length(); @++) { %s }"):gsub("@", counter):format(name, each)
  elseif self:zero(kind) then
    return ("%s = %s;"):format(name, self:zero(kind))
  end
  local parts, members = {}, self.structs[kind]
  self.structs[kind] = {} -- it may hold an outer struct of its own name
  for i, member in ipairs(members or {}) do
    parts[i] = self:clearing(member.kind, name .. "." .. member.name, member.array)
  end
  self.structs[kind] = members
  return table.concat(parts, " ")
end

--- Returns the struct's name, and the place of its closing brace.
---@param at integer of "struct"
---@param global? boolean
---@return string
---@return integer
function Repair:struct(at, global)
  local named = self:word(at + 1) ~= "{"
  local kind, open = named and self:word(at + 1) or tostring(at), at + (named and 2 or 1)
  local close, members, opaque = self.partner[open] or open, {}, false
  at = open + 1
  while at < close do
    local variables, last = self:declarators(at)
    for _, member in ipairs(variables) do
      table.insert(members, { kind = self:word(at), name = self:word(member.name), array = member.array })
    end
    opaque, at = opaque or not self:zero(self:word(at)), last + 1
  end
  self.structs[kind], self.has_zero[kind] = members, false
  if global and named and not opaque then
    local body = self:clearing(kind, "gmm_z", false)
    local code = ("%s gmm_zero_%s() { %s gmm_z; %s return gmm_z; }"):format(kind, kind, kind, body)
    self:add(select(2, self:declarators(close)), code)
    self.has_zero[kind] = true
  end
  return kind, close
end

---@param at integer
---@param last integer
function Repair:body(at, last)
  local structs, has_zero = self.structs, self.has_zero
  self.structs, self.has_zero = setmetatable({}, { __index = structs }), setmetatable({}, { __index = has_zero })
  while at < last do
    local kind, starts = self:word(at), BEFORE_STATEMENT[self:word(at - 1)]
    local in_loop_head = self:word(at - 1) == "("
    if kind == "struct" then
      kind, at = self:struct(at)
    elseif kind == "for" and self:word(at + 1) == "(" then
      repair_loop(self, at)
    end
    if starts and (Code.is_basic(kind) or self.structs[kind]) then
      local variables, ending = self:declarators(at)
      for _, variable in ipairs(self:word(ending) == ";" and variables or {}) do
        if not variable.equals and not variable.array and self:zero(kind) then
          self:add(variable.last, "= " .. self:zero(kind))
        elseif not variable.equals and not in_loop_head then
          self:add(ending, self:clearing(kind, self:word(variable.name), variable.array))
        end
      end
    end
    at = at + 1
  end
  self.structs, self.has_zero = structs, has_zero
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
      self.writers[self:word(name)] = self.writers[self:word(name)] or self:word(place):find("out$") ~= nil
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
  self.varies[self:word(name)], self.own[self:word(name)] = true, types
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
      self.retyped[name] = STANDARD[name] ~= true and STANDARD[name] ~= self:word(at) and self:word(at) or nil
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
      for at = variable.equals, variable.last do
        self.moved[at] = true
      end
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
  elseif kind == "struct" then
    kind, at = self:struct(at, true)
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
---@param rename fun(name: string, called?: boolean): string
---@return gmm.GlslToken[]
function Repair:result(rename)
  local result = {}
  local function emit(text, line)
    result[#result + 1] = { text = text, line = line }
  end
  local function renamed(code)
    return (
      code:gsub("%f[%w_]([%a_][%w_]*)( ?%(?)", function(name, following)
        return rename(name, following:find("(", 1, true) ~= nil) .. following
      end)
    )
  end
  local function copy(at, is_kept)
    local text = (is_kept and renamed(self.before[at] or "") .. self:word(at) or "")
    emit(text .. (self.after[at] and " " or "") .. renamed(self.after[at] or ""), self.list[at].line)
  end
  for name, kind in pairs(self.retyped) do
    emit(("%s %s;"):format(kind, rename(name)), 1)
  end
  for at in ipairs(self.list) do
    if not self.moved[at] then
      copy(at, not self.dropped[at])
    end
  end
  emit("void gmm_start() {", 1)
  for name, kind in pairs(self.retyped) do
    emit(("%s = %s(%s);"):format(rename(name), kind, name), 1)
  end
  for _, action in ipairs(self.start) do
    if type(action) == "string" then
      emit(renamed(action), 1)
    else
      emit(self:word(action.name), self.list[action.name].line)
      for at = action.equals, action.last do
        copy(at, true)
      end
      emit(";", self.list[action.last].line)
    end
  end
  emit("}", 1)
  return result
end

---@param input gmm.GlslToken[] preprocessed
---@param files string[]
---@return gmm.GlslRepaired
return function(input, files)
  local self = setmetatable(Code.new(input, files), Repair) --[[@as gmm.GlslRepair]]
  self.redeclared, self.retyped, self.moved, self.start, self.structs, self.has_zero = {}, {}, {}, {}, {}, {}
  self.varies, self.declared, self.uniforms, self.functions = {}, {}, {}, {}
  local at = 1
  while self.list[at] do
    at = self:statement(at) + 1
  end
  repair_expressions(self)

  local uses, counts, own_names = {}, {}, {}
  for i, token in ipairs(self.list) do
    counts[token.text] = (counts[token.text] or 0) + 1
    uses[token.text] = uses[token.text] or not self.redeclared[i] and token.line or nil
  end
  for name in pairs(STANDARD) do
    own_names[name] = self.declared[name] or self.retyped[name] ~= nil
  end
  local prelude, rename = names.modernise(self.list, self.functions, self.declared, own_names)
  repair_nesting(self)
  return {
    code = prelude .. tokens.join(self:result(rename)),
    uniforms = self.uniforms,
    counts = counts,
    functions = self.own,
    uses = uses,
  }
end
