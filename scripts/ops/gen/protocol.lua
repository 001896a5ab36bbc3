--- The sandbox's side of a call. A provider only words requests and reads replies; the command line sends them.

local check = require("engine.check")
local files = require("engine.files")
local json = require("native.json")
local ledger = require("ops.gen.ledger")
local read_answer = require("ops.gen.answer")
local sandbox = require("engine.sandbox")
local text = require("native.text")

---@class gmm.ProviderCall: gmm.ImageProviderOptions, gmm.VideoProviderOptions
---@field model string
---@field prompt string
---@field references gmm.Upload[]
---@field videos gmm.Upload[]
---@field first? gmm.Upload
---@field last? gmm.Upload

--- A POST. A form's fields are { name, text } or { name, upload }.
---@class gmm.ProviderRequest
---@field path string after the base URL
---@field json? table
---@field form? { [1]: string, [2]: string|gmm.Upload }[]

--- What a reply means. With none of these fields, it is not understood.
---@class gmm.ProviderAnswer
---@field bytes? string the result
---@field base64? string or its encoding
---@field url? string or where it is; this must stand in the reply
---@field task? string the id of a task that was started
---@field poll? string with the path that tells of it
---@field pending? boolean the task is not done
---@field get? string a path that tells more
---@field error? string
---@field cause? gmm.Cause found from the HTTP status by default

---@alias gmm.Cause "rate"|"server"|"key"|"balance"|"request"|"moderation"|"task"

---@class gmm.Provider
---@field makes "image"|"video"
---@field model string the default
---@field models? table<string, string> the default at other base URLs, by their host
---@field shutdowns? table<string, string> the day from which each model is no longer served, as YYYY-MM-DD
---@field base_url? string the default
---@field version_in_path? boolean so a base URL's trailing /v1 or /v2 is dropped
---@field probe? string a path that costs nothing and needs a good key
---@field listed? fun(reply: table): table<string, string|false> the models in its reply, with any shutdown day
---@field check? fun(call: gmm.ProviderCall) raises if the service would refuse; uploads are only counted here
---@field request fun(call: gmm.ProviderCall): gmm.ProviderRequest
---@field answer fun(reply: table, raw: string, path: string): gmm.ProviderAnswer? reply is empty unless raw is JSON

---@class gmm.gen.protocol
local protocol = {}

--- The names of the built-in providers.
---@return string[]
function protocol.built_in()
  local names = text.embedded_paths("ops/gen/providers/*.lua")
  for i, file in ipairs(names) do
    names[i] = file:match("([^/]+)%.lua$")
  end
  return names
end

---@param name string
---@return gmm.Provider
function protocol.provider(name)
  local names = protocol.built_in()
  for _, built_in in ipairs(names) do
    if built_in == name then
      return require("ops.gen.providers." .. name)
    end
  end
  local file = ("providers/%s.lua"):format(name)
  if not name:find("^[%l%d_]+$") or not files.exists(file) then
    for _, own in ipairs(select(2, files.glob("providers/*.lua"))) do
      names[#names + 1] = own:match("^([%l%d_]+)%.lua$")
    end
    check.unknown("provider", name, names)
  end
  local provider = sandbox.load_file(file)
  if type(provider) ~= "table" or not (provider.makes and provider.model and provider.request and provider.answer) then
    check.fail("%s:1: a provider is a table with makes, model, request and answer", file)
  end
  return provider
end

---@param fields { [1]: string, [2]: string|gmm.Upload }[]
---@return string type
---@return string body
local function multipart(fields)
  local parts = {}
  for i, field in ipairs(fields) do
    local value, head = field[2], ('Content-Disposition: form-data; name="%s"'):format(field[1])
    if type(value) == "table" then
      head = ('%s; filename="%d.%s"\r\nContent-Type: %s'):format(head, i, value.type:match("%w+$"), value.type)
    end
    parts[i] = head .. "\r\n\r\n" .. (type(value) == "table" and value.bytes or value) .. "\r\n"
  end
  local boundary = text.hash(table.concat(parts))
  local line = "--" .. boundary .. "\r\n"
  return "multipart/form-data; boundary=" .. boundary, line .. table.concat(parts, line) .. "--" .. boundary .. "--\r\n"
end

---@param call gmm.ProviderCall
---@return { path: string, type: string, body: string }
function protocol.encode(call)
  local request = protocol.provider(call.provider).request(call)
  if request.form then
    local kind, body = multipart(request.form)
    return { path = request.path, type = kind, body = body }
  end
  return { path = request.path, type = "application/json", body = json.encode(request.json) }
end

--- The POST for an artefact's new take.
---@param id string
---@return { path: string, type: string, body: string }
function protocol.request(id)
  return protocol.encode(ledger.details[id]())
end

--- What the command line must know of a provider.
---@param name string
---@return { base_url: string?, version_in_path: boolean?, probe: string?, model: string }
function protocol.describe(name)
  local provider = protocol.provider(name)
  return {
    base_url = provider.base_url,
    version_in_path = provider.version_in_path,
    probe = provider.probe,
    model = provider.model,
  }
end

---@param reply { provider: string, path: string, status: integer, body: string }
---@return gmm.ProviderAnswer
function protocol.answer(reply)
  return read_answer(protocol.provider(reply.provider), reply)
end

return protocol
