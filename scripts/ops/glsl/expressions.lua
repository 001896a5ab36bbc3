--- Repairs inside expressions, where Mesa and browsers both follow the standard and still draw different pictures.

local check = require("engine.check")
local Code = require("ops.glsl.code")

---@class gmm.GlslVariable
---@field kind string
---@field array boolean
---@field constant boolean
---@field from integer it is in scope after this place
---@field to integer
---@field is_state? boolean a global that some function changes

local CHANGES = Code.CHANGES
local LOOKUPS = check.words("texture textureLod textureGrad texture2D textureCube")
local BINDING = {}
for level, operators in ipairs({ "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %" }) do
  for operator in operators:gmatch("%S+") do
    BINDING[operator] = level
  end
end

--- The last place that sees what is declared directly inside a bracket.
---@param code gmm.GlslCode
---@param open? integer
---@return integer
local function scope_end(code, open)
  if not open or code:word(open) == "{" then
    return open and code.partner[open] or #code.list
  elseif code:word(open - 1) == "for" or code:word(open - 1) == "while" then
    return code:statement_end(open - 1)
  end
  local close = code.partner[open]
  return code:word(close + 1) == "{" and code.partner[close + 1] or close
end

--- The variable that each name refers to, by the name's place. Declarations and members have none.
---@param code gmm.GlslCode
---@return table<integer, gmm.GlslVariable>
local function resolve(code)
  local found, by_name, declares, structs, open = {}, {}, {}, {}, {}
  for at, token in ipairs(code.list) do
    local word, stack = token.text, by_name[token.text]
    if code.partner[at] then
      table.insert(open, at)
    elseif code.partner[open[#open]] == at then
      table.remove(open)
    elseif word == "struct" then
      structs[code:word(at + 1)] = true
    elseif stack and not declares[at] and code:word(at - 1) ~= "." then
      while stack[1] and stack[#stack].to < at do
        table.remove(stack)
      end
      for i = #stack, 1, -1 do
        found[at] = found[at] or stack[i].from < at and stack[i] or nil
      end
    end
    local is_type = Code.is_basic(word) or structs[word] or word:find("^sampler[23C]")
    if is_type and code:word(at + 1) ~= "(" and not found[at] and not declares[at] then
      for _, variable in ipairs((code:declarators(at))) do
        local name, to = code:word(variable.name), scope_end(code, open[#open])
        by_name[name], declares[variable.name] = by_name[name] or {}, true
        local record = { kind = word, array = variable.array, constant = code:word(at - 1) == "const" }
        record.from, record.to = variable.last, to
        table.insert(by_name[name], record)
      end
    end
  end
  return found
end

--- The place of the last of the members and indexes that follow a name.
---@param code gmm.GlslCode
---@param at integer
---@return integer
local function path_end(code, at)
  while code:word(at + 1) == "." or code:word(at + 1) == "[" do
    at = code.partner[at + 1] or at + 2
  end
  return at
end

--- Whether the value from first to last is used up before a later place: in `a * b + (a = c)`, but not `a + (a = c)`.
---@param code gmm.GlslCode
---@param first integer
---@param last integer
---@param later integer
---@return boolean
local function is_used_before(code, first, last, later)
  local left, right = code:word(first - 1), code:word(last + 1)
  local is_sign = left == "-" and not code:word(first - 2):find("[%w_.)%]]$")
  if is_sign or BINDING[left] and BINDING[left] >= (BINDING[right] or 0) then
    return true
  end
  local at = last + 3
  at = (code.partner[at - 1] or at - 1) + 1
  while BINDING[right] and at < later do
    local word = code:word(at)
    if word:find("^[,)%]?:]$") or (BINDING[word] or math.huge) <= BINDING[right] then
      return true
    end
    at = (code.partner[at] or at) + 1
  end
  return false
end

---@param code gmm.GlslCode
---@param at integer of a variable's name
---@return boolean
local function is_changed(code, at)
  return CHANGES[code:word(path_end(code, at) + 1)] or code:word(at - 1) == "++" or code:word(at - 1) == "--"
end

--- Mesa works out arithmetic at the end of its statement, after any assignment or call further to the right.
---@param code gmm.GlslCode
---@param variables table<integer, gmm.GlslVariable>
local function keep_order(code, variables)
  for at in ipairs(code.list) do
    if variables[at] and variables[at].to == #code.list and is_changed(code, at) then
      variables[at].is_state = true
    end
  end
  local changed, call = {}, nil ---@type table<gmm.GlslVariable, integer>, integer?
  for at = #code.list, 1, -1 do
    local variable, word = variables[at], code:word(at)
    if word == ";" or word == "{" or word == "}" then
      changed, call = {}, nil
    elseif code.own[word] and code:word(at + 1) == "(" then
      call = at
      for inner = at + 2, code.writers[word] and code.partner[at + 1] or at do
        changed[variables[inner] or false] = at
      end
    elseif variable and is_changed(code, at) then
      changed[variable] = at
    elseif variable and not variable.constant and not (variable.array and code:word(at + 1) ~= "[") then
      local later, last, kind = changed[variable] or variable.is_state and call, path_end(code, at), variable.kind
      if
        later
        and (kind == "float" or kind == "int" or kind:find("^vec"))
        and is_used_before(code, at, last, later)
      then
        code:wrap(at, variable.array and last or at, "gmm_now(", ")")
      end
    end
  end
end

--- WebGL clamps an index, and Mesa gives what it likes past the ends.
---@param code gmm.GlslCode
---@param at integer of a name that "[" follows
---@param variable gmm.GlslVariable
local function clamp_index(code, at, variable)
  local close, size = code.partner[at + 1], variable.kind:match("^[biu]?vec(%d)") or variable.kind:match("^mat(%d)")
  local is_literal = close == at + 3 and code:word(at + 2):find("^%d")
  if close > at + 2 and not is_literal and (variable.array or size) then
    local length = variable.array and code:word(at) .. ".length()" or size
    code:add(at + 1, "clamp(int((")
    code:wrap(close, close, (")), 0, %s - 1)"):format(length), "")
  end
end

--- llvmpipe gives garbage for a division by what it can tell is 0, as in the first turn of a loop that it unrolls.
---@param code gmm.GlslCode
---@param variables table<integer, gmm.GlslVariable>
local function divide_by_zero(code, variables)
  local body_end, constant = 0, false
  for at, token in ipairs(code.list) do
    local word = token.text
    body_end = word == "{" and math.max(body_end, code.partner[at]) or body_end
    constant = word == "const" or constant and word ~= ";" and word ~= "{"
    if at < body_end and not constant then
      if word == "smoothstep" and code:word(at + 1) == "(" and not code.own.smoothstep then
        token.text = "gmm_smoothstep"
      elseif code:word(at - 1):find("^/=?$") then
        local cast = word == "float" and code.partner[at + 1] == at + 3
        local variable = variables[cast and at + 2 or at]
        local plain = variable and not variable.array and variable.kind == "float" and not is_changed(code, at)
        if word:find("^0*%.0*$") or variable and not variable.constant and (cast or plain) then
          code:wrap(at, cast and at + 3 or at, "(", "+ gmm_nothing)")
        end
      end
    end
  end
end

--- Also makes pow take the size of its base, and a texture give a colour even at NaN, as Chromium does.
---@param code gmm.GlslCode
return function(code)
  local variables, own = resolve(code), code.own
  keep_order(code, variables)
  divide_by_zero(code, variables)
  for at, token in ipairs(code.list) do
    if variables[at] and code:word(at + 1) == "[" then
      clamp_index(code, at, variables[at])
    elseif token.text == "pow" and code:word(at + 1) == "(" and not own.pow then
      local comma = code:separator(at + 2)
      if code:word(comma) == "," then
        code:add(at + 1, "abs(")
        code:wrap(comma, comma, ")", "")
      end
    elseif LOOKUPS[token.text] and code:word(at + 1) == "(" and not own[token.text] then
      local comma = code:separator(at + 2)
      if code:word(comma) == "," then
        local ending = code:separator(comma + 1)
        code:add(comma, "gmm_place(")
        code:wrap(ending, ending, ")", "")
      end
    end
  end
end
