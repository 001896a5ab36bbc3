--- JSON-RPC 2.0, one message a line.

local json = require("native.json")
local stdio = require("native.stdio")

--- The requests of one line, which are answered together.
---@class gmm.RpcGroup
---@field batch boolean
---@field has_nul? boolean the parser ends a string there
---@field open integer
---@field replies string[]

---@class gmm.RpcRequest
---@field id? string|number nil for a notification
---@field method string
---@field params table
---@field stateless? boolean it is of a revision that has no handshake
---@field group? gmm.RpcGroup until it is answered or cancelled

---@class gmm.mcp.rpc
local rpc = { PARSE = -32700, REQUEST = -32600, METHOD = -32601, PARAMS = -32602, INTERNAL = -32603 }

local ARRAY = getmetatable(json.array({}))

---@param value any
---@return boolean
function rpc.is_list(value)
  return type(value) == "table" and getmetatable(value) == ARRAY
end

---@param value any
---@return boolean
function rpc.is_object(value)
  return type(value) == "table" and not rpc.is_list(value)
end

--- File names and scripts' errors may hold any bytes.
---@param line string
---@return string
local function as_utf8(line)
  local parts, start = {}, 1
  while true do
    local _, bad = utf8.len(line, start)
    parts[#parts + 1] = line:sub(start, bad and bad - 1)
    if not bad then
      return table.concat(parts, "\u{fffd}")
    end
    start = bad + 1
  end
end

---@param group gmm.RpcGroup
local function release(group)
  group.open = group.open - 1
  if group.open == 0 and group.replies[1] then
    local replies = as_utf8(table.concat(group.replies, ","))
    stdio.write(group.batch and "[" .. replies .. "]" or replies)
  end
end

--- Ends a request. Only the first end counts, and one with no member, as after a cancellation, sends nothing.
---@param request gmm.RpcRequest
---@param member? "result"|"error"
---@param value? table
function rpc.finish(request, member, value)
  local group = request.group
  if group then
    local reply = member
      and ('{"jsonrpc":"2.0","id":%s,"%s":%s}'):format(json.encode(request.id), member, json.encode(value))
    request.group, group.replies[#group.replies + 1] = nil, reply
    release(group)
  end
end

---@param request gmm.RpcRequest
---@param code integer
---@param message string
---@param data? table
---@return nil
function rpc.refuse(request, code, message, data)
  rpc.finish(request, "error", { code = code, message = message, data = data })
end

---@param method string
---@param params table
function rpc.notify(method, params)
  stdio.write(as_utf8(json.encode({ jsonrpc = "2.0", method = method, params = params })))
end

--- Answers a line that holds no request.
---@param code integer
---@param message string
function rpc.refuse_line(code, message)
  rpc.refuse({ method = "", params = {}, group = { batch = false, open = 1, replies = {} } }, code, message)
end

---@param message any
---@param group gmm.RpcGroup
---@param handle fun(request: gmm.RpcRequest)
local function admit(message, group, handle)
  message = rpc.is_object(message) and message or {}
  if message.method == nil and (message.result or message.error) then
    return -- a reply, though this server asks nothing
  end
  local named = type(message.id) == "string" or type(message.id) == "number" and math.abs(message.id) < math.huge
  local valid = message.jsonrpc == "2.0" and type(message.method) == "string" and (named or message.id == nil)
  local request = { id = named and message.id or nil, method = message.method, params = message.params or {} }
  if named or not valid then
    request.group, group.open = group, group.open + 1
  end
  if not valid then
    rpc.refuse(request, rpc.REQUEST, "this is not a JSON-RPC 2.0 request")
  elseif not rpc.is_object(request.params) then
    rpc.refuse(request, rpc.PARAMS, "params must be an object")
  elseif group.has_nul then
    rpc.refuse(request, rpc.PARAMS, "text cannot hold a NUL; send such a file as base64")
  else
    handle(request)
  end
end

--- Hands each request or notification in a line to `handle`, which may finish it later.
---@param line string
---@param handle fun(request: gmm.RpcRequest)
function rpc.receive(line, handle)
  if not line:find("%S") then
    return
  end
  local parsed, content = pcall(json.decode, line, "the message")
  if not parsed then
    return rpc.refuse_line(rpc.PARSE, content)
  end
  local group = { batch = rpc.is_list(content) and next(content) ~= nil, open = 1, replies = {} }
  group.has_nul = line:gsub("\\\\", ""):find("\\u0000", 1, true) ~= nil
  for _, message in pairs(group.batch and content or { content or false }) do
    admit(message, group, handle)
  end
  release(group)
end

return rpc
