--- Seedream, on Volcengine Ark.

local check = require("engine.check")

---@param code string
---@return gmm.Cause?
local function cause_of(code)
  return code:find("SensitiveContentDetected") and "moderation"
    or code:find("^AccountOverdue") and "balance"
    or code:find("^Authentication") and "key"
    or code:find("RateLimitExceeded") and "rate"
    or code:find("^InternalService") and "server"
    or nil
end

---@type gmm.Provider
return {
  makes = "image",
  model = "doubao-seedream-5-0-flash-260915",
  models = { ["ark.ap-southeast.bytepluses.com"] = "dola-seedream-5-0-flash-260915" },
  shutdowns = { ["doubao-seedream-5-0-260128"] = "2026-11-24", ["doubao-seedream-5-0-lite-260128"] = "2026-11-24" },
  base_url = "https://ark.cn-beijing.volces.com/api/v3",

  check = function(call)
    local most = (call.model:find("5%-0%-pro") or call.model:find("5%-0%-flash")) and 10 or 14
    if #call.references > most then
      check.fail("%s takes up to %d references, not %d", call.model, most, #call.references)
    end
  end,

  request = function(call)
    local images = {}
    for i, reference in ipairs(call.references) do
      images[i] = reference.uri
    end
    return {
      path = "/images/generations",
      json = {
        model = call.model,
        prompt = call.prompt,
        image = images[2] and images or images[1],
        size = call.size or "2K",
        response_format = "b64_json", -- so that nothing is left to expire
        watermark = false,
        output_format = call.model:find("seedream%-5") and "png" or nil,
      },
    }
  end,

  answer = function(reply)
    local picture = reply.data and reply.data[1] or {}
    local problem = reply.error or picture.error
    if problem then
      return { error = ("%s: %s"):format(problem.code, problem.message), cause = cause_of(tostring(problem.code)) }
    end
    return { base64 = picture.b64_json, url = picture.url }
  end,
}
