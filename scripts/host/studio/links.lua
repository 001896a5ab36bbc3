--- How other commands find a running studio. Its link holds the token, so it is kept outside the project, in a file
--- that only the user can read and that counts only while the studio runs.

local host = require("native.host")
local live = require("native.live")
local path = require("engine.path")
local project = require("host.project")
local text = require("native.text")

---@class gmm.studio.links
local links = {}

---@param pipeline string as project.locate gives it
---@return string
local function file_of(pipeline)
  return path.join(project.user_cache(), "studios/" .. text.hash(pipeline))
end

--- False if the link cannot be kept, or another studio has the pipeline open.
---@param pipeline string
---@param url string
---@return boolean
function links.announce(pipeline, url)
  return pcall(host.make_folder, path.folder(file_of(pipeline))) and live.announce(file_of(pipeline), url)
end

--- The link to a view.
---@param url string the studio's
---@param view string
---@param place? table<string, string|number> what the view should show; its keys are the view's own
---@return string
function links.to(url, view, place)
  local pairs_in_link = {}
  for key, value in pairs(place or {}) do
    table.insert(pairs_in_link, key .. "=" .. path.url_escape(tostring(value), "./"))
  end
  return url .. "#" .. view .. (place and "?" .. table.concat(pairs_in_link, "&") or "")
end

--- The address of the studio that has this pipeline open, if one has.
---@param pipeline string as project.locate gives it
---@return string?
function links.url(pipeline)
  return live.announced(file_of(pipeline))
end

--- The link to a view of the studio that has this pipeline open, if one has. Show it; never write it to a file.
---@param pipeline string as project.locate gives it
---@param view string
---@param place? table<string, string|number>
---@return string?
function links.find(pipeline, view, place)
  local url = links.url(pipeline)
  return url and links.to(url, view, place)
end

return links
