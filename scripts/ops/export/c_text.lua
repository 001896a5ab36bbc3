--- Names and text as C source.

---@class gmm.export.c_text
local c_text = {}

--- Octal escapes keep the header ASCII, and "?" is one of them because of trigraphs.
---@param value string
---@return string
function c_text.quote(value)
  return '"' .. value:gsub('[%c"\\?\128-\255]', function(byte)
    return ("\\%03o"):format(byte:byte())
  end) .. '"'
end

---@param name string
---@return string
function c_text.identifier(name)
  return (
    name:gsub(utf8.charpattern, function(character)
      return #character > 1 and ("u%04x"):format(utf8.codepoint(character)) or character:match("%w") or "_"
    end)
  )
end

--- Writes an enum, and returns its constants. Names that would give the same one are numbered.
---@param add fun(format: string, ...: any)
---@param prefix string
---@param names string[]
---@return table<string, string>
function c_text.add_enum(add, prefix, names)
  local constants, taken = {}, { [prefix .. "_COUNT"] = 1 }
  add("enum {")
  for _, name in ipairs(names) do
    local wanted = prefix .. "_" .. c_text.identifier(name):upper()
    local constant = wanted
    while taken[constant] do
      taken[wanted] = taken[wanted] + 1
      constant = wanted .. "_" .. taken[wanted]
    end
    constants[name], taken[constant] = constant, 1
    add("    %s,", constant)
  end
  add("    %s_COUNT\n};\n", prefix)
  return constants
end

return c_text
