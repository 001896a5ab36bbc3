--- A scene or a resource as Godot's text. Its paths are relative, so it works in any folder of a project.

local check = require("engine.check")
local godot_text = require("ops.export.godot_text")

local literal, quote, value = godot_text.literal, godot_text.quote, godot_text.value

--- Internal.
---@class gmm.godot.Document
---@field up string from its folder to the export's
---@field externals string[]
---@field resources string[]
---@field nodes string[]
---@field known table<string, table> the references to what it has declared
---@field taken table<string, integer> how often each node's path was asked for
local Document = {}
Document.__index = Document

---@param up? string
---@return gmm.godot.Document
function Document.new(up)
  return setmetatable({ up = up or "", externals = {}, resources = {}, nodes = {}, known = {}, taken = {} }, Document)
end

--- A script comes first, since the other properties may be its own.
---@param properties table<string, any>
---@return string
local function lines_of(properties)
  local lines = { properties.script and ("script = %s\n"):format(value(properties.script)) }
  for name, held in pairs(properties) do
    lines[#lines + 1] = name ~= "script" and ("%s = %s\n"):format(name, value(held)) or nil
  end
  return table.concat(lines)
end

---@param kind string
---@param file string from the export's folder
---@return table reference
function Document:external(kind, file)
  if not self.known[file] then
    local id = #self.externals + 1
    self.externals[id] = ('[ext_resource type="%s" path=%s id="%d"]\n'):format(kind, quote(self.up .. file), id)
    self.known[file] = literal('ExtResource("%d")', id)
  end
  return self.known[file]
end

--- One of gmm's own scripts.
---@param name string
---@return table reference
function Document:script(name)
  return self:external("Script", "gmm/" .. name .. ".gd")
end

---@return table reference
function Document:atlas()
  return self:external("Resource", "atlas.tres")
end

--- Equal resources are written once.
---@param kind string
---@param properties table<string, any>|string or their lines
---@return table reference
function Document:resource(kind, properties)
  local lines = type(properties) == "string" and properties or lines_of(properties --[[@as table]])
  if not self.known[kind .. lines] then
    local id = #self.resources + 1
    self.resources[id] = ('\n[sub_resource type="%s" id="%d"]\n%s'):format(kind, id, lines)
    self.known[kind .. lines] = literal('SubResource("%d")', id)
  end
  return self.known[kind .. lines]
end

--- Adds a node. One whose name is taken gets a number after it.
---@param parent string? a path; nil for the root
---@param name string
---@param kind string
---@param properties? table<string, any>
---@param group? string
---@return string path
function Document:node(parent, name, kind, properties, group)
  local folder, stem = parent and parent ~= "." and parent .. "/" or "", godot_text.node_name(name)
  name = stem
  while parent and self.taken[folder .. name] do
    self.taken[folder .. stem] = self.taken[folder .. stem] + 1
    name = ("%s_%d"):format(stem, self.taken[folder .. stem])
  end
  self.taken[folder .. name] = parent and 1
  self.nodes[#self.nodes + 1] = ('\n[node name=%s type="%s"%s%s]\n%s'):format(
    quote(name),
    kind,
    parent and " parent=" .. quote(parent) or "",
    group and (" groups=[%s]"):format(quote(group)) or "",
    lines_of(properties or {})
  )
  return parent and folder .. name or "."
end

---@param self gmm.godot.Document
---@param head string
---@param body string
---@return string
local function whole(self, head, body)
  local text = head .. table.concat(self.externals) .. table.concat(self.resources) .. body
  return utf8.len(text) and text or check.fail("a name is not UTF-8, which Godot cannot read")
end

---@return string
function Document:as_scene()
  return whole(self, "[gd_scene format=3]\n\n", table.concat(self.nodes))
end

--- Format 4, which Godot reads from 4.3, has bytes in base64.
---@param properties table<string, any>
---@return string
function Document:as_resource(properties)
  return whole(self, '[gd_resource type="Resource" format=4]\n\n', "\n[resource]\n" .. lines_of(properties))
end

return Document
