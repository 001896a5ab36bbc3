--- Reads a reply through a provider's code, and tidies what that makes of it. Both Lua states use this.

local json = require("native.json")
local text = require("native.text")

local CAUSES = { [401] = "key", [402] = "balance", [403] = "key", [408] = "server", [429] = "rate" }
local SHORT_REPLY = 1 << 16

---@param provider gmm.Provider
---@param reply { path: string, status: integer, body: string }
---@return gmm.ProviderAnswer
return function(provider, reply)
  local status, body = reply.status, reply.body
  -- Ids can be 64-bit numbers, which a double would round.
  local parsed, content =
    pcall(json.decode, #body < SHORT_REPLY and (body:gsub('(_id"%s*:%s*)(%d+)', '%1"%2"')) or body)
  content = parsed and type(content) == "table" and content or {}
  local read, answer = pcall(provider.answer, content, body, reply.path)
  answer = read and type(answer) == "table" and answer or {}
  for _, field in ipairs({ "base64", "bytes", "get", "poll", "task", "url" }) do
    answer[field] = type(answer[field]) == "string" and answer[field] ~= "" and answer[field] or nil
  end
  -- Gateways leave the field that they do not use empty, fill both, or put the picture itself in the URL.
  if answer.url and answer.url:find("^data:") then
    answer.base64 = answer.base64 or answer.url
  end
  answer.url = not (answer.base64 or answer.bytes) and answer.url or nil
  if answer.error and type(answer.error) ~= "string" then
    answer.error = json.encode(answer.error)
  end
  if status // 100 ~= 2 then
    local fallback = CAUSES[status] or status >= 500 and "server" or "request"
    return {
      error = ("HTTP %d%s"):format(status, answer.error and ": " .. answer.error or ""),
      cause = answer.cause or fallback,
    }
  elseif answer.base64 then
    answer.bytes, answer.base64 = text.from_base64((answer.base64:gsub("^data:[^,]*,", ""))) or "", nil
  end
  return answer
end
