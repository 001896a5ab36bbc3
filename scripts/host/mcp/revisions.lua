--- The protocol's revisions. Since 2026-07-28 each request names its own, and before that a handshake settled it. One
--- server speaks both ways at once.

local rpc = require("host.mcp.rpc")
local text = require("native.text")

---@class gmm.mcp.revisions
local revisions = {
  PREFIX = "io.modelcontextprotocol/",
  SERVER = { name = "gmm", version = text.version },
  --- The newest is first.
  ALL = { "2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05" },
}

local LAST_WITH_HANDSHAKE, UNSUPPORTED = "2025-11-25", -32022

---@param version string
---@return boolean
local function is_known(version)
  for _, known in ipairs(revisions.ALL) do
    if known == version then
      return true
    end
  end
  return false
end

--- What a handshake settles on.
---@param asked string
---@return string
function revisions.offer(asked)
  return is_known(asked) and asked < LAST_WITH_HANDSHAKE and asked or LAST_WITH_HANDSHAKE
end

--- How a request is to be served. One that names a revision wrongly is refused.
---@param request gmm.RpcRequest
---@return "stateless"|"handshake"|nil
function revisions.admit(request)
  local meta = rpc.is_object(request.params._meta) and request.params._meta or {}
  local version, abilities = meta[revisions.PREFIX .. "protocolVersion"], meta[revisions.PREFIX .. "clientCapabilities"]
  if version == nil and abilities == nil and request.method ~= "server/discover" then
    return "handshake"
  elseif type(version) == "string" and not is_known(version) then
    local data = { supported = revisions.ALL, requested = version }
    return rpc.refuse(request, UNSUPPORTED, "Unsupported protocol version", data)
  elseif type(version) ~= "string" or not rpc.is_object(abilities) then
    local message = "_meta needs %sprotocolVersion and %sclientCapabilities"
    return rpc.refuse(request, rpc.PARAMS, message:format(revisions.PREFIX, revisions.PREFIX))
  end
  return (version > LAST_WITH_HANDSHAKE or request.method == "server/discover") and "stateless" or "handshake"
end

--- Answers a request, with what its revision wants in every result.
---@param request gmm.RpcRequest
---@param result table
function revisions.finish(request, result)
  if request.stateless then
    result.resultType, result._meta = "complete", result._meta or {}
    result._meta[revisions.PREFIX .. "serverInfo"] = revisions.SERVER
  end
  rpc.finish(request, "result", result)
end

return revisions
