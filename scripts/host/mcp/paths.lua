--- The paths that an agent names. The runtime confines every read and write; these add clear errors, and keep an
--- agent's files away from what people and gmm keep.

local check = require("engine.check")
local host = require("native.host")
local path = require("engine.path")

local IMPORTS = "lua glsl json txt png jpg jpeg webp gif bmp tga ase aseprite mp4 webm mov mkv "
  .. "psd psb kra krz ora svg svgz glb gltf vrm bin fbx obj mtl vox tmx tsx tmj tsj"

---@class gmm.mcp.paths
local paths = {}

--- Where a name leads, from the root. Nothing need be there.
---@param root string
---@param name string
---@return string
function paths.inside(root, name)
  local inside = path.inside(root, host.follow(host.resolve(path.join(root, name))))
  if not inside then
    check.fail("%s is outside the project, so an agent cannot use it", name)
  elseif not path.is_plain(inside) then
    check.fail("%s is hidden or oddly named, so an agent cannot use it", name)
  end
  return inside --[[@as string]]
end

--- The same, for a file that must exist.
---@param root string
---@param name string
---@return string
function paths.existing(root, name)
  local inside = paths.inside(root, name)
  return host.kind(path.join(root, inside)) == "file" and inside or check.fail("%s: no such file", name)
end

--- The same, for a file to import.
---@param root string
---@param name string
---@return string
function paths.importable(root, name)
  local inside = paths.inside(root, name)
  local lower = "/" .. inside:lower()
  if not (" " .. IMPORTS .. " "):find(" " .. path.ending(inside) .. " ", 1, true) then
    check.fail("%s: the kinds of file that can be imported are %s", name, IMPORTS)
  elseif lower:find("/generated/") or lower:find("^/assets/") then
    check.fail("%s: only gmm writes to generated/ and assets/; put it in art/", name)
  elseif lower:find("%.edits%.json$") or lower:find("%.pins%.json$") then
    check.fail("%s holds people's decisions; change them with the edit tool", name)
  end
  return inside
end

---@param root string
---@return string[]
function paths.pipelines(root)
  return host.glob(root, "pipelines/*.lua")
end

--- The pipeline that was named, or else the only one.
---@param root string
---@param name string?
---@return string absolute
function paths.pipeline(root, name)
  local all = paths.pipelines(root)
  if not name and #all ~= 1 then
    check.fail("say which pipeline; the project has %s", all[1] and table.concat(all, ", ") or "none, so import one")
  end
  return path.join(root, paths.existing(root, name or all[1]))
end

return paths
