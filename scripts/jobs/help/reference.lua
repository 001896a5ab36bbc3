--- The whole API as Markdown: docs/api.md.

local api = require("jobs.help.api")

---@param words string
---@return string
local function prose(words)
  return (
    words
      :gsub("`[^`]*`", function(code)
        return (code:gsub("<", "\0"))
      end)
      :gsub("<", "&lt;")
      :gsub("\0", "<")
  )
end

---@param lines string[]
---@param list gmm.Typed[]
---@param indent string
local function add_typed(lines, list, indent)
  for _, item in ipairs(list) do
    local doc = item.doc == "" and "" or " " .. prose(item.doc)
    table.insert(lines, ("%s- `%s: %s`%s"):format(indent, item.name, item.type, doc))
  end
end

---@param lines string[]
---@param entry gmm.ApiEntry
local function add_section(lines, entry)
  local about = {
    prose(entry.doc),
    entry.alias and ("Stands for `%s`."):format(entry.alias) or "",
    entry.parent and ("Has the fields of `%s`."):format(entry.parent) or "",
  }
  local summary = table.concat(about, " "):match("^ *(.-) *$")
  table.insert(lines, ("\n### %s\n%s"):format(entry.name, summary == "" and "" or "\n" .. summary .. "\n"))
  add_typed(lines, entry.fields or {}, "")
  for _, member in ipairs(entry.members) do
    table.insert(lines, ("- **`%s`**%s"):format(member.signature, member.doc == "" and "" or " " .. prose(member.doc)))
    add_typed(lines, member.params, "  ")
  end
end

---@return string
return function()
  local lines = {
    "# API reference\n",
    "`gmm help --as api` writes this page from the library's annotations. `gmm help NAME`, and `help(value)` in the",
    "REPL, show one entry. A `?` marks what may be left out. Ranges and defaults are in brackets.",
  }
  for _, part in ipairs({ { "Modules", api.modules }, { "Types", api.types } }) do
    table.insert(lines, "\n## " .. part[1])
    for _, entry in ipairs(part[2]) do
      add_section(lines, entry)
    end
  end
  return table.concat(lines, "\n"):gsub("\n\n+", "\n\n"):gsub("\n$", "") .. "\n"
end
