--- `gmm doctor`'s checks of this machine. None of them reaches another.

local host = require("native.host")
local net = require("native.net")
local path = require("engine.path")
local sessions = require("host.session")
local watch = require("host.watch")

local WATCH_SECONDS = 5

---@return gmm.Finding
local function certificates()
  local outcome, why = net.try_trust()
  return outcome == "refused" and { state = "ok", detail = "one that nobody has signed is refused" }
    or outcome == "accepted" and { state = "failed", detail = "one that nobody has signed is taken; use no keys here" }
    or { state = "untested", detail = why }
end

---@param folder string
---@return gmm.Finding
local function watching(folder)
  local file, store = path.join(folder, "saved.txt"), watch.store()
  host.replace(file, "before")
  local plan = { root = folder, out = folder, command = "doctor", sources = {} }
  local session <close> = sessions.open({}, plan, nil, { store = store })
  session:call("jobs.self_test", "read", file)
  store:refresh()
  host.pause(0.05)
  host.replace(file, "after")
  local saved = host.seconds()
  while not store:changed() and host.seconds() < saved + WATCH_SECONDS do
    host.pause(0.001)
  end
  local waited = (host.seconds() - saved) * 1000
  return store:changed() and { state = "ok", detail = ("a saved file is noticed in %.0f ms"):format(waited) }
    or { state = "failed", detail = ("a saved file was not noticed in %d s"):format(WATCH_SECONDS) }
end

---@param session gmm.Session
---@return gmm.Finding[]
return function(session)
  local findings = {}
  local function try(name, check, ...)
    local ok, finding = pcall(check, ...)
    table.insert(findings, ok and finding or { state = "failed", detail = finding })
    findings[#findings].name = name
  end
  try("gl", session.call, session, "jobs.self_test", "gl")
  try("ffmpeg", session.call, session, "jobs.self_test", "ffmpeg")
  try("svg", session.call, session, "jobs.self_test", "svg")
  try("basisu", session.call, session, "jobs.self_test", "basisu")
  try("pixels", session.call, session, "jobs.self_test", "pixels")
  local scratch = host.follow(host.make_scratch())
  try("watching", watching, scratch)
  pcall(host.remove_folder, scratch)
  try("certificates", certificates)
  return findings
end
