--- The GLSL preprocessor. It gives tokens that keep their lines, which the repairs need, and it takes what browsers
--- take and drivers may not, such as #if among a macro's arguments.

local check = require("engine.check")
local condition = require("ops.glsl.condition")
local tokens = require("ops.glsl.tokens")

local IGNORED = check.words("version extension line pragma")
local MAX_EXPANDED = 1000000

---@alias gmm.GlslMacro { body: gmm.GlslToken[], parameters?: table<string, integer>, count?: integer, busy?: boolean }

---@param words gmm.GlslToken[] after "define"
---@return gmm.GlslMacro
local function macro_of(words)
  local macro, at = {}, 2
  if words[2] and words[2].text == "(" and not words[2].spaced then
    macro.parameters, macro.count, at = {}, 0, 3
    while words[at] and words[at].text ~= ")" do
      if words[at].text ~= "," then
        macro.count = macro.count + 1
        macro.parameters[words[at].text] = macro.count
      end
      at = at + 1
    end
    at = at + 1
  end
  macro.body = table.move(words, at, #words, 1, {})
  return macro
end

---@param input gmm.GlslToken[]
---@param files string[]
---@param defines table<string, string>
---@return gmm.GlslToken[]
return function(input, files, defines)
  local macros, open, at, expanded = {}, {}, 1, 0
  for name, body in pairs(defines) do
    macros[name] = { body = tokens.scan({}, body, 0) }
  end
  local expand

  local function fail(token, ...)
    return tokens.fail(files, token.line, ...)
  end

  local function expand_list(list)
    local i = 0
    return expand(function()
      i = i + 1
      return list[i]
    end)
  end

  --- Reads a call's arguments, after its "(".
  local function arguments_of(name, macro, read)
    local arguments, depth = { {} }, 0
    while true do
      local token = read() or fail(name, "the call of the macro %s has no closing bracket", name.text)
      depth = depth + (token.text == "(" and 1 or token.text == ")" and -1 or 0)
      if depth < 0 then
        break
      elseif token.text == "," and depth == 0 then
        table.insert(arguments, {})
      else
        table.insert(arguments[#arguments], token)
      end
    end
    if #arguments ~= math.max(macro.count, 1) then
      fail(name, "the macro %s takes %d arguments, not %d", name.text, macro.count, #arguments)
    end
    return arguments
  end

  local function substitute(name, macro, arguments)
    local result, ready, body = {}, {}, macro.body
    for i, token in ipairs(body) do
      local index = macro.parameters and macro.parameters[token.text]
      local pastes = i > 1 and body[i - 1].text == "##"
      local parts = token.text == "##" and {} or index and arguments[index] or { token }
      if index and not pastes and not (body[i + 1] and body[i + 1].text == "##") then
        ready[index] = ready[index] or expand_list(parts)
        parts = ready[index]
      end
      for j, part in ipairs(parts) do
        local before = pastes and j == 1 and table.remove(result)
        local text = before and before.text .. part.text or part.text
        result[#result + 1] = { text = text, line = name.line, spent = part.spent }
      end
    end
    expanded = expanded + #result + 1
    if expanded > MAX_EXPANDED then
      fail(name, "macros expand past the limit of %d tokens", MAX_EXPANDED)
    end
    return result
  end

  function expand(source)
    local result, pending = {}, {} -- pending is a stack of tokens, and of the macros that end between them
    local function read()
      local token = table.remove(pending)
      while token and token.body do
        token.busy, token = nil, table.remove(pending)
      end
      return token or source()
    end
    for token in read do
      local macro, arguments = not token.spent and macros[token.text] or nil, nil ---@type any, any
      if macro and macro.busy then
        token.spent, macro = true, nil
      elseif macro and macro.parameters then
        local following = read()
        if following and following.text == "(" then
          arguments = arguments_of(token, macro, read)
        else
          pending[#pending + 1], macro = following, nil
        end
      end
      if macro then
        local body = substitute(token, macro, arguments)
        pending[#pending + 1], macro.busy = macro, true
        for i = #body, 1, -1 do
          pending[#pending + 1] = body[i]
        end
      else
        token.text = token.text == "__LINE__" and tostring(token.line % tokens.FILE_LINES) or token.text
        result[#result + 1] = token
      end
    end
    return result
  end

  local function holds(hash, name, words)
    if name == "ifdef" or name == "ifndef" then
      return (macros[(words[1] or fail(hash, "#%s needs a name", name)).text] ~= nil) == (name == "ifdef")
    end
    local resolved, i = {}, 1
    while words[i] do
      local word = words[i]
      if word.text == "defined" and words[i + 1] then
        local bracketed = words[i + 1].text == "(" and words[i + 2]
        word = { text = macros[(bracketed or words[i + 1]).text] and "1" or "0", line = hash.line }
        i = i + (bracketed and 3 or 1)
      end
      resolved[#resolved + 1], i = word, i + 1
    end
    local value = condition(expand_list(resolved))
    return value == nil and fail(hash, "#%s needs an expression of whole numbers", name) or value
  end

  local function is_live()
    return not open[1] or open[#open].live
  end

  local function obey(hash, name, words)
    if name == "if" or name == "ifdef" or name == "ifndef" then
      local live = is_live() and holds(hash, name, words)
      table.insert(open, { hash = hash, live = live, taken = live or not is_live() })
    elseif name == "elif" or name == "else" or name == "endif" then
      local branch = open[#open] or fail(hash, "#%s has no #if", name)
      branch.live = name ~= "endif" and not branch.taken and (name == "else" or holds(hash, name, words))
      branch.taken = branch.taken or branch.live
      open[#open] = name ~= "endif" and branch or nil
    elseif not is_live() or IGNORED[name] then
      return
    elseif name == "define" or name == "undef" then
      macros[(words[1] or fail(hash, "#%s needs a name", name)).text] = name == "define" and macro_of(words) or nil
    elseif name == "error" then
      fail(hash, "#error %s", tokens.join(words):gsub("\n#line %d+\n", ""):match("[^\n]*"))
    else
      fail(hash, "GLSL has no #%s", name)
    end
  end

  local output = expand(function()
    while input[at] do
      local token = input[at]
      at = at + 1
      if token.text == "#" and token.first then
        local words = {}
        while input[at] and not input[at].first do
          words[#words + 1], at = input[at], at + 1
        end
        if words[1] then
          obey(token, table.remove(words, 1).text, words)
        end
      elseif is_live() then
        return token
      end
    end
  end)
  if open[1] then
    fail(open[#open].hash, "this #if has no #endif")
  end
  return output
end
