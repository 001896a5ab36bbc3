--- A provider's server, as the command line talks to it. The provider's code runs in the sandbox and is not trusted:
--- it can name paths on this server, and downloads that this server names.

local check = require("engine.check")
local json = require("native.json")
local net = require("native.net")
local read_answer = require("ops.gen.answer")

---@class gmm.Endpoint
---@field session gmm.Session
---@field provider string
---@field service gmm.Service
---@field base_url string
local Endpoint = {}
Endpoint.__index = Endpoint

local MAX_MESSAGE = 400
local REFUSALS = { key = true, balance = true, rate = true, request = true }
--- The statuses by which HTTP says that no work was done. Others, such as 303, 409 and 499, can follow the work.
local TURNED_AWAY = {}
for status in ("301 307 308 400 401 402 403 404 405 406 407 410 411 413 414 415 421 422 426 429 431"):gmatch("%d+") do
  TURNED_AWAY[tonumber(status)] = true
end

--- Where new calls go: the environment's URL, or the project's, or the provider's own.
---@param session gmm.Session
---@param provider string
---@param base_url? string the project's
---@return gmm.Endpoint
function Endpoint.new(session, provider, base_url)
  local service, about = net.service(provider), session:call("ops.gen.protocol", "describe", provider)
  base_url = (service.url or base_url or about.base_url or ""):gsub("/+$", "")
  base_url = about.version_in_path and base_url:gsub("/v[12]$", "") or base_url
  return setmetatable({ session = session, provider = provider, service = service, base_url = base_url }, Endpoint)
end

--- Raises unless a request could be sent.
function Endpoint:check()
  local refusal = net.refusal(self.provider, self.base_url)
  if self.base_url == "" then
    check.fail("set %s to the base URL of the provider %s", self.service.url_variable, self.provider)
  elseif refusal then
    check.fail("%s", refusal)
  elseif not (self.service.has_key or self.service.url) then
    check.fail("set %s to your key for %s", self.service.key_variable, self.provider)
  end
end

---@param request { path: string, type: string?, body: string? }
---@param seconds integer
---@return gmm.Transfer
function Endpoint:request(request, seconds)
  if not tostring(request.path):find("^/[%g]*$") or (request.type or ""):find("%c") then
    check.fail('the provider %s asks for "%s", which is not a path', self.provider, tostring(request.path))
  end
  local url = self.base_url .. request.path
  return { url = url, service = self.provider, type = request.type, body = request.body, seconds = seconds }
end

---@param value any
---@param url string
---@return boolean
local function names_url(value, url)
  for key, inner in pairs(type(value) == "table" and value or {}) do
    if inner == url and tostring(key):lower():find("url$") or names_url(inner, url) then
      return true
    end
  end
  return false
end

--- A server's words, fit for a terminal and for JSON.
---@param message any
---@return string
local function tidy(message)
  local line = tostring(message):sub(1, MAX_MESSAGE):gsub("%c", " ")
  local _, bad = utf8.len(line)
  return bad and line:sub(1, bad - 1) or line
end

---@param path string what was asked for
---@param reply gmm.Reply
---@return gmm.ProviderAnswer
function Endpoint:answer(path, reply)
  if reply.status == 0 then
    return { error = reply.problem, cause = "server" }
  end
  local given = { provider = self.provider, path = path, status = reply.status, body = reply.body }
  local answer = self.session:call("ops.gen.protocol", "answer", given)
  if answer.url and not names_url(select(2, pcall(json.decode, reply.body)), answer.url) then
    return { error = "the reply does not name the URL that the provider's code asks for" }
  elseif answer.url and not answer.url:find("^https?://%g+$") then
    return { error = "the result's URL is not HTTP or HTTPS" }
  end
  answer.error = answer.error and tidy(answer.error)
  return answer
end

--- Whether a POST certainly cost nothing. The cap rests on this, so a script's word is not enough: it takes the HTTP
--- status, or this state's own copy of a built-in provider.
---@param path string
---@param reply gmm.Reply
---@param answer gmm.ProviderAnswer what the sandbox made of the reply
---@return boolean
function Endpoint:was_free(path, reply, answer)
  if not reply.sent or not REFUSALS[answer.cause] then
    return not reply.sent
  end
  local built_in, provider = pcall(require, "ops.gen.providers." .. self.provider)
  if not built_in then
    return TURNED_AWAY[reply.status] == true
  end
  local cause = read_answer(provider, { path = path, status = reply.status, body = reply.body }).cause
  return REFUSALS[cause] == true and (TURNED_AWAY[reply.status] or reply.status == 200)
end

return Endpoint
