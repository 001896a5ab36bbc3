--- How the studio's requests are read and answered. A call's body and its reply are each a 32-bit length, that much
--- JSON, and then any bytes.

local check = require("engine.check")
local json = require("native.json")
local live = require("native.live")

local PAGE_POLICY = "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
  .. "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

---@class gmm.studio.http
local http = {}

---@param request gmm.HttpRequest
---@param status integer
---@param kind string
---@param body string
---@param policy? string
function http.respond(request, status, kind, body, policy)
  local headers = {}
  for name, value in pairs({
    ["Content-Type"] = kind,
    ["Content-Security-Policy"] = policy or PAGE_POLICY,
    ["Cache-Control"] = "no-store",
    ["Referrer-Policy"] = "no-referrer",
    ["X-Content-Type-Options"] = "nosniff",
  }) do
    table.move({ name, value }, 1, 2, #headers + 1, headers)
  end
  live.respond(request, status, headers, body)
end

---@param request gmm.HttpRequest
---@param reply string JSON
---@param bytes? string
---@param status? integer
function http.reply(request, reply, bytes, status)
  http.respond(request, status or 200, "application/octet-stream", ("<s4"):pack(reply) .. (bytes or ""))
end

---@param request gmm.HttpRequest
---@return table args
---@return string text the same, as JSON
---@return string bytes
function http.read(request)
  local whole, text, rest = pcall(string.unpack, "<s4", request.body)
  local args = check.type(whole and json.decode(text, "the request"), "a request", "table")
  return args, text, request.body:sub(rest)
end

--- Answers with an error, which is a message, or a table of one and a status.
---@param request gmm.HttpRequest
---@param failure any
---@param describe? fun(message: string): gmm.StudioProblem
function http.refuse(request, failure, describe)
  local problem = type(failure) == "table" and failure or { status = 400, message = tostring(failure) }
  local message = problem.message or problem.usage
  if request.connection then
    http.reply(request, json.encode(describe and describe(message) or { message = message }), nil, problem.status)
  end
end

return http
