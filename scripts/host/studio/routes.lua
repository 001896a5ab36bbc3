--- What the studio answers. The server has already checked the token, Host and Origin.

local changes = require("host.studio.changes")
local check = require("engine.check")
local host = require("native.host")
local http = require("host.studio.http")
local json = require("native.json")
local live = require("native.live")
local path = require("engine.path")
local stores = require("native.store")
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
--- A page that a pipeline wrote runs with no origin, so the server refuses its requests.
local OUTPUT_POLICY = "sandbox allow-scripts allow-downloads"

---@class gmm.studio.routes
local routes = {}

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
    return http.respond(request, 200, TYPES[path.ending(page)], text.embedded(page))
  end
  local file = output and studio:output_file(output)
  if not file then
    return http.respond(request, 404, "text/plain", "There is no such page or output.\n")
  end
  http.respond(request, 200, TYPES[path.ending(output)] or "text/plain; charset=utf-8", host.read(file), OUTPUT_POLICY)
end

--- The shell's own, called as a view's actions are.
---@type table<string, fun(studio: gmm.Studio, args: table, file: string): table?>
local ACTIONS = {}

--- An edit waits behind whatever the viewer is doing, which may be a loop that never ends. With `withdraw`, the page
--- has a newer one to send in its place, so even its own trial stops.
function ACTIONS.hurry(studio, args)
  if args.withdraw then
    live.post(json.encode({ withdrawn = args.id }), "viewer")
  end
  if args.withdraw or not studio.trying then
    stores.interrupt()
  end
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
  local view, name = request.path:match("^api/([^/]+)/([^/]+)$")
  if request.path == "api/edit" or view and (check.member(views, view, "view").calls or {})[name] then
    return live.hand_over(request)
  end
  local args, _, file = http.read(request)
  if request.path == "api/state" then
    return studio:await(request, args)
  end
  local actions = view and (views[view].actions or {}) or ACTIONS
  local action = check.member(actions, name or request.path:match("^api/(.*)$") or request.path, "call")
  http.reply(request, json.encode(action(studio, args, file) or {}))
end

--- Answers a request, has the studio hold it, or hands it to the viewer. No error gets past.
---@param studio gmm.Studio
---@param request gmm.HttpRequest
function routes.serve(studio, request)
  local handle = ({ GET = get, POST = post })[request.method]
  if not handle then
    return http.respond(request, 405, "text/plain", "The studio takes GET and POST.\n")
  end
  local ok, failure = pcall(handle, studio, request)
  if not ok then
    http.refuse(request, failure)
  end
end

return routes
