--- MiniMax's two video protocols, which its gateway shares.

local check = require("engine.check")
local escape = require("engine.path").url_escape

---@class gmm.gen.minimax
local minimax = {}

local CAUSES = {} ---@type table<any, gmm.Cause>
for cause, codes in pairs({
  server = { 1000, 1001, 1013, 1024, 1033 },
  rate = { 1002, 1039 },
  key = { 1004, 2049 },
  balance = { 1008, 2056 },
  moderation = { 1026, 1027 },
  request = { 2013 },
}) do
  for _, code in ipairs(codes) do
    CAUSES[code] = cause
  end
end

local PENDING = { queued = true, running = true, Preparing = true, Queueing = true, Processing = true }
local FAILED = { failed = true, cancelled = true, Fail = true, Failed = true }

---@param call gmm.ProviderCall
---@param most integer
function minimax.check_prompt(call, most)
  if utf8.len(call.prompt) > most then
    check.fail("%s takes a prompt of up to %d characters, not %d", call.model, most, utf8.len(call.prompt))
  end
end

---@param call gmm.ProviderCall
---@return gmm.ProviderRequest
function minimax.request_v1(call)
  local hailuo = call.model:find("Hailuo")
  return {
    path = "/v1/video_generation",
    json = {
      model = call.model,
      prompt = call.prompt,
      prompt_optimizer = false, -- it would add the camera moves that the prompt forbids
      first_frame_image = call.first and call.first.uri,
      last_frame_image = call.last and call.last.uri,
      duration = hailuo and (call.seconds or 6),
      resolution = hailuo and (call.resolution or "768P"),
    },
  }
end

---@param call gmm.ProviderCall
---@return gmm.ProviderRequest
function minimax.request_v2(call)
  local content = { { type = "text", text = call.prompt } }
  local function add(kind, role, uploads)
    for _, upload in ipairs(uploads) do
      table.insert(content, { type = kind, [kind] = { url = upload.uri }, role = role })
    end
  end
  add("image_url", "first_frame", { call.first })
  add("image_url", "last_frame", { call.last })
  add("image_url", "reference_image", call.references)
  add("video_url", "reference_video", call.videos)
  return {
    path = "/v2/video_generation",
    json = {
      model = call.model,
      content = content,
      resolution = call.resolution or "768P",
      duration = call.seconds or 5,
      ratio = call.first and "adaptive" or "1:1",
      generate_audio = false,
    },
  }
end

---@param reply table
---@param version integer
---@return gmm.ProviderAnswer?
local function started(reply, version)
  local where = version == 2 and "/v2/query/video_generation/" or "/v1/query/video_generation?task_id="
  return reply.task_id and { task = reply.task_id, poll = where .. escape(reply.task_id) }
end

--- Reads any reply of either protocol. Errors of the first come as HTTP 200.
---@param reply table
---@param _ string
---@param request string the path that was asked for
---@return gmm.ProviderAnswer?
function minimax.answer(reply, _, request)
  local task, base = reply.task or reply, reply.base_resp or {}
  local problem = task.error or (base.status_code or 0) ~= 0 and { code = base.status_code, message = base.status_msg }
  local message = problem and (problem.message or "") ~= "" and problem.message or problem and problem.code
  local cause = problem and CAUSES[tonumber(problem.code or tostring(message):match("%((%d+)%)%s*$") or 0)]
  if FAILED[task.status] then
    return { error = message or ("it ended as " .. task.status), cause = cause == "moderation" and cause or "task" }
  elseif PENDING[task.status] and not cause then
    return { pending = true }
  elseif task.status == "succeeded" then
    return { url = task.content.url }
  elseif problem then
    return { error = tostring(message), cause = cause }
  elseif task.status == "Success" then
    return { get = "/v1/files/retrieve?file_id=" .. escape(task.file_id) }
  elseif reply.file then
    return { url = reply.file.download_url }
  end
  return started(reply, request:find("^/v2/") and 2 or 1)
end

return minimax
