local WIDTH = 100

--- Breaks text between words, and indents the lines after the first.
---@param words string
---@param indent string
---@return string
return function(words, indent)
  local column = #indent
  return (
    words:gsub("( ?)(%S+)", function(space, word)
      column = column + #space + #word
      if column > WIDTH and space ~= "" then
        column = #indent + #word
        return "\n" .. indent .. word
      end
    end)
  )
end
