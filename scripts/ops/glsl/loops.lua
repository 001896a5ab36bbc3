--- Repairs to `for` loops.

--- Mesa unrolls a loop by multiplying its step, which can give a turn more or less than adding it does.
---@param code gmm.GlslCode
---@param first integer of the loop's third part
---@param close integer
local function hide_inexact_step(code, first, close)
  if code:word(first + 1) == "+=" or code:word(first + 1) == "-=" then
    local last = code:separator(first) - 1
    local step = last == first + 2 and tonumber(code:word(last))
    if last < close and not (step and step * 256 % 1 == 0) then
      code:add(first + 1, "gmm_nothing + (")
      code:wrap(last + 1, last + 1, ")", "")
    end
  end
end

--- Shaders for WebGL 1 avoid `break`, and idle through their last turns under an `if` or past a `continue`. A GPU
--- skips those at no cost, but llvmpipe runs both sides of every branch. Nothing changes once a turn is idle.
---@param code gmm.GlslCode
---@param body integer
---@param counter string
local function leave_when_idle(code, body, counter)
  local braced = code:word(body) == "{"
  local branch = braced and body + 1 or body
  local close = code:word(branch) == "if" and code.partner[branch + 1]
  if not close or not code:is_idle(branch + 2, close - 1, counter) then
    return
  end
  local last = code:word(close + 1) == "{" and code.partner[close + 1]
  if code:word(close + 1) == "continue" then
    code.list[close + 1].text = "break"
  elseif braced and last and last + 1 == code.partner[body] then
    code:add(last, "else break;")
  end
end

---@param code gmm.GlslCode
---@param at integer of "for"
return function(code, at)
  local close, kind, counter = code.partner[at + 1], code:word(at + 2), code:word(at + 3)
  local test = code:semicolon(at + 2) + 1
  local step = code:semicolon(test) + 1
  if step < close and (kind == "int" or kind == "float") then
    local change = code:word(step + 1) == counter and step or code:word(step) == counter and step + 1
    if change and code:is_idle(test, step - 1) and code:is_idle(step + 2, close - 1) then
      leave_when_idle(code, close + 1, counter)
    end
  end
  local declares_float = kind == "float" and code:word(step) == counter
  local sets_float = code:word(step) == kind and counter == "=" and code:word(test - 2):find("^%d*%.%d*$")
  if declares_float or sets_float then
    hide_inexact_step(code, step, close)
  end
  if code:word(close + 1) == "{" then
    code:add(close, "{") -- so that a local may hide the counter
    code:add(code.partner[close + 1], "}")
  end
end
