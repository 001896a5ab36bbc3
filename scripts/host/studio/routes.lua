--- What the studio answers. The server has already checked the token, Host and Origin.
--- A call's body and its reply are each a 32-bit length, that much JSON, and then any bytes.

local changes = require("host.studio.changes")
local check = require("engine.check")
local host = require("native.host")
local json = require("native.json")
local live = require("native.live")
local path = require("engine.path")
local text = require("native.text")
local views = require("host.studio.views")

local TYPES = {
  html = "text/html; charset=utf-8",
  css = "text/css; charset=utf-8",
  js = "text/javascript; charset=utf-8",
  json = "application/json",
  svg = "image/svg+xml",
  png = "image/png",
  gif = "image/gif",
  webp = "image/webp",
  mp4 = "video/mp4",
  wav = "audio/wav",
}
local PAGE_POLICY = "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
  .. "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
--- A page that a pipeline wrote runs with no origin, so the server refuses its requests.
local OUTPUT_POLICY = "sandbox allow-scripts allow-downloads"

---@class gmm.studio.routes
local routes = {}

---@param request gmm.HttpRequest
---@param status integer
---@param kind string
---@param body string
---@param policy? string
local function respond(request, status, kind, body, policy)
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
function routes.reply(request, reply, bytes, status)
  respond(request, status or 200, "application/octet-stream", ("<s4"):pack(reply) .. (bytes or ""))
end

local PAGES = {}
for _, file in ipairs(text.embedded_paths("web/studio/**.{html,css,js,svg}")) do
  PAGES[file:sub(#"web/studio/" + 1)] = file
end
for _, file in ipairs(text.embedded_paths("web/rig/*.js")) do
  PAGES[file:sub(#"web/" + 1)] = file
end
PAGES[""] = PAGES["index.html"]

PAGES["sheet/walker.js"] = "web/sheet/walker.js"

---@param studio gmm.Studio
---@param request gmm.HttpRequest
local function get(studio, request)
  local page, output = PAGES[request.path], request.path:match("^out/(.+)$")
  if page then
    return respond(request, 200, TYPES[path.ending(page)], text.embedded(page))
  end
  local file = output and studio:output_file(output)
  if not file then
    return respond(request, 404, "text/plain", "There is no such page or output.\n")
  end
  respond(request, 200, TYPES[path.ending(output)] or "text/plain; charset=utf-8", host.read(file), OUTPUT_POLICY)
end

--- The shell's own, called as a view's actions are.
---@type table<string, fun(studio: gmm.Studio, args: table, file: string): table?>
local ACTIONS = {}

function ACTIONS.edit(studio, args)
  studio:edit(args.changes)
  return studio:state()
end

function ACTIONS.upload(studio, args, file)
  return { path = changes.upload(studio.plan.root, args.name, file) }
end

function ACTIONS.outputs(studio)
  return { names = json.array(check.keys(studio.outputs)) }
end

---@param studio gmm.Studio
---@param request gmm.HttpRequest
local function post(studio, request)
  local whole, arguments, rest = pcall(string.unpack, "<s4", request.body)
  local args = check.type(whole and json.decode(arguments, "the request"), "a request", "table")
  local view, name = request.path:match("^api/([^/]+)/([^/]+)$")
  if request.path == "api/state" then
    return studio:await(request, args)
  elseif view and (check.member(views, view, "view").calls or {})[name] then
    local reply = studio:call(view, name, arguments, args)
    return routes.reply(request, reply.json, reply.pixels)
  end
  local actions = view and (views[view].actions or {}) or ACTIONS
  local action = check.member(actions, name or request.path:match("^api/(.*)$") or request.path, "call")
  routes.reply(request, json.encode(action(studio, args, request.body:sub(rest)) or {}))
end

--- Answers a request, or has the studio hold it. No error gets past.
---@param studio gmm.Studio
---@param request gmm.HttpRequest
function routes.serve(studio, request)
  local handle = ({ GET = get, POST = post })[request.method]
  if not handle then
    return respond(request, 405, "text/plain", "The studio takes GET and POST.\n")
  end
  local ok, failure = pcall(handle, studio, request)
  if not ok and request.connection then
    local problem = type(failure) == "table" and failure or { status = 400, message = tostring(failure) }
    routes.reply(request, json.encode(studio:problem(problem.message or problem.usage)), nil, problem.status)
  end
end

return routes
