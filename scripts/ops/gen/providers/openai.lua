--- OpenAI's images, and servers that speak the same way.

local check = require("engine.check")

---@type table<any, gmm.Cause>
local CAUSES = {
  moderation_blocked = "moderation",
  content_policy_violation = "moderation",
  insufficient_quota = "balance",
  billing_hard_limit_reached = "balance",
}

---@type gmm.Provider
return {
  makes = "image",
  model = "gpt-image-2.6-sunburst", -- the tier for exact edits, which most stages are
  shutdowns = {
    ["gpt-image-1"] = "2026-10-23",
    ["gpt-image-1-mini"] = "2026-12-01",
    ["gpt-image-1.5"] = "2026-12-01",
    ["gpt-image-1.5-2025-12-16"] = "2026-12-01",
    ["chatgpt-image-latest"] = "2026-12-01",
    ["gpt-image-2"] = "2027-02-10",
  },
  base_url = "https://api.openai.com/v1",
  probe = "/models",

  listed = function(reply)
    local models = {}
    for _, model in ipairs(reply.data) do
      models[model.id] = tostring(model.shutdown_date):match("^%d%d%d%d%-%d%d%-%d%d$") or false
    end
    return models
  end,

  check = function(call)
    if #call.references > 16 then
      check.fail("%s takes up to 16 references, not %d", call.model, #call.references)
    end
  end,

  request = function(call)
    local fields = { model = call.model, prompt = call.prompt, size = call.size or "1024x1024", quality = call.quality }
    if #call.references == 0 then
      return { path = "/images/generations", json = fields }
    end
    local form = {}
    for name, value in pairs(fields) do
      table.insert(form, { name, value })
    end
    for _, reference in ipairs(call.references) do
      table.insert(form, { call.references[2] and "image[]" or "image", reference })
    end
    return { path = "/images/edits", form = form }
  end,

  answer = function(reply)
    if reply.error then
      return { error = reply.error.message or tostring(reply.error), cause = CAUSES[reply.error.code] }
    end
    local picture = reply.data and reply.data[1] or {}
    return { base64 = picture.b64_json, url = picture.url }
  end,
}
