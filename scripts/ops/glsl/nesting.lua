--- llvmpipe ignores a branch's condition once it is 80 branches deep, and to Mesa each `case`, early `return`,
--- `else if` and `?:` of a row is inside the one before. Fonts and sprites are written as such rows, hundreds long.
--- They are split into groups here, so that the depth is that of one group plus the number of groups.

local check = require("engine.check")

local JUMPS = check.words("return break continue discard")
local LONGEST_ROW = 24

---@alias gmm.GlslSpan { first: integer, last: integer }

--- How many of a row go in a group, or nil if it is short enough.
---@param count integer
---@return integer?
local function group_size(count)
  return count > LONGEST_ROW and math.ceil(math.sqrt(count)) or nil
end

---@param code gmm.GlslCode
---@param first integer
---@param last integer
---@return boolean
local function jumps(code, first, last)
  for at = first, last do
    if JUMPS[code:word(at)] then
      return true
    end
  end
  return false
end

--- A block's statements; a label counts as one.
---@param code gmm.GlslCode
---@param open integer
---@return gmm.GlslSpan[]
local function statements_of(code, open)
  local list, at = {}, open + 1
  while at < code.partner[open] do
    local last = at
    if code:word(at) == "case" or code:word(at) == "default" then
      while code:word(last) ~= ":" and last < code.partner[open] do
        last = last + 1
      end
    else
      last = code:statement_end(at)
    end
    list[#list + 1], at = { first = at, last = last }, last + 1
  end
  return list
end

--- A group is put under a condition that always holds. A declaration ends it, since later code must see the name.
---@param code gmm.GlslCode
---@param statements gmm.GlslSpan[]
local function group_jumps(code, statements)
  local jumping, total = {}, 0
  for i, statement in ipairs(statements) do
    jumping[i] = code:word(statement.first) == "if" and jumps(code, statement.first, statement.last)
    total = total + (jumping[i] and 1 or 0)
  end
  local size, first, count = group_size(total), nil, 0
  for i, statement in ipairs(size and statements or {}) do
    first, count = first or jumping[i] and statement.first or nil, count + (jumping[i] and 1 or 0)
    local following = statements[i + 1] and statements[i + 1].first
    local stops = not following or not code:word(following + 1):find("[(.=]$")
    if first and (count == size or stops) then
      code:surround(first, statement.last, "if (gmm_nothing == 0.) {", "}")
      first, count = nil, 0
    end
  end
end

--- A group's labels lead to a switch of its own. It can end only where no case falls through.
---@param code gmm.GlslCode
---@param at integer of "switch"
---@param statements gmm.GlslSpan[]
local function group_cases(code, at, statements)
  local total = 0
  for _, statement in ipairs(statements) do
    total = total + (code:word(statement.last) == ":" and 1 or 0)
  end
  local size, labels, first, switch = group_size(total), {}, nil, ("switch (gmm_case%d)"):format(at)
  if not size then
    return
  end
  code.list[at].text = ("{ int gmm_case%d = int"):format(at)
  code:add(code.partner[at + 1], "; " .. switch)
  code:add(code.partner[code.partner[at + 1] + 1], "}")
  for i, statement in ipairs(statements) do
    if code:word(statement.first) == "case" then
      code:surround(statement.first + 1, statement.last - 1, "int(", ")")
    end
    first = first or statement.first
    labels[#labels + 1] = code:word(statement.last) == ":" and code:text(statement.first, statement.last) or nil
    local inner = code:word(statement.first) == "{" and table.remove(statements_of(code, statement.first))
    local following = statements[i + 1]
    local leaves = following and code:word(following.last) == ":" and JUMPS[code:word((inner or statement).first)]
    if not following or #labels >= size and leaves then
      code:surround(first, statement.last, ("%s %s {"):format(table.concat(labels, " "), switch), "} break;")
      labels, first = {}, nil
    end
  end
end

--- A group's last `else` notes that the next group is to be tried.
---@param code gmm.GlslCode
---@param at integer of the first "if"
local function group_elses(code, at)
  local elses, last = {}, at - 2
  repeat
    last = code:statement_end(code.partner[last + 3] + 1)
    local more = code:word(last + 1) == "else" and code:word(last + 2) == "if" and code.partner[last + 3]
    elses[#elses + 1] = more and last + 1 or nil
  until not more
  local size, flags = group_size(#elses), {}
  for i = size or math.maxinteger, #elses, size or 1 do
    flags[#flags + 1] = ("bool gmm_more%d = false;"):format(elses[i])
    code:add(elses[i], ("gmm_more%d = true; if (gmm_more%d)"):format(elses[i], elses[i]))
  end
  if size then
    code:surround(at, code:statement_end(at), "{" .. table.concat(flags), "}")
  end
end

--- Where a choice's first value ends, or where a condition does; nil if the expression ends first.
---@param code gmm.GlslCode
---@param at integer
---@param wanted ":"|"?"
---@return integer?
local function find_mark(code, at, wanted)
  local depth = 0
  while code.list[at] and (code:word(at) ~= wanted or depth > 0) do
    local word = code:word(at)
    if word:find("^[;)%]}]$") or wanted == "?" and (word == "," or word == ":") then
      return nil
    end
    depth, at = depth + (word == "?" and 1 or word == ":" and -1 or 0), (code.partner[at] or at) + 1
  end
  return code.list[at] and at
end

--- `a ? x : b ? y : rest` becomes `a || b ? (a ? x : y) : rest`. Returns the row's last "?".
---@param code gmm.GlslCode
---@param at integer of the first "?"
---@return integer
local function group_choices(code, at)
  local links, colon = {}, find_mark(code, at + 1, ":")
  while colon do
    local mark = find_mark(code, colon + 1, "?")
    local ending = mark and code:is_idle(colon + 1, mark - 1) and find_mark(code, mark + 1, ":") or nil
    links[#links + 1], colon = ending and { first = colon + 1, mark = mark, last = ending - 1 }, ending
  end
  local size = group_size(#links)
  for i = size or math.maxinteger, #links, size or 1 do
    local conditions = {}
    for j = i - size + 1, i do
      conditions[#conditions + 1] = "(" .. code:text(links[j].first, links[j].mark - 1) .. ")"
    end
    code:surround(links[i - size + 1].first, links[i].last, table.concat(conditions, " || ") .. " ? (", ")")
    code:erase(links[i].first, links[i].mark)
  end
  return links[1] and links[#links].mark or at
end

--- Comes after the other repairs, since it copies what they made.
---@param code gmm.GlslCode
return function(code)
  local chosen, switches = 0, {}
  for at, token in ipairs(code.list) do
    local word, head = token.text, code:word(at + 1) == "(" and code.partner[at + 1]
    if word == "switch" and head and code:word(head + 1) == "{" then
      switches[head + 1] = true
      group_cases(code, at, statements_of(code, head + 1))
    elseif word == "{" and not switches[at] then
      group_jumps(code, statements_of(code, at))
    elseif word == "if" and head and code:word(at - 1) ~= "else" then
      group_elses(code, at)
    elseif word == "?" and at > chosen then
      chosen = group_choices(code, at)
    end
  end
end
