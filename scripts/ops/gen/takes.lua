--- The format of generated/. An artefact has a folder there; take N is N.json, which is also its journal, and
--- N.png, N.mp4 or the like.

local check = require("engine.check")
local json = require("native.json")
local path = require("engine.path")

---@alias gmm.TakeState
---| "sent" # about to be, or was; N.reply exists from just before the request leaves
---| "running" # the provider has a task, or a URL to fetch
---| "done"
---| "refused" # turned away at no cost, so the next call takes its number
---| "failed"
---| "lost" # it may have been paid for, and no answer came

---@class gmm.Take
---@field version integer
---@field state gmm.TakeState
---@field kind "image"|"video"
---@field asked string a hash of the user's side of the request: prompts, options and files
---@field computed? string a hash of the inputs that gmm computed, which a new gmm may change
---@field program? string the gmm that computed them
---@field provider string
---@field model string
---@field request table<string, any> the prompt, options and inputs, for people to read
---@field timeout? integer seconds
---@field base_url? string the host that has the task
---@field path? string where the request went
---@field task? string
---@field poll? string the path that tells of the task
---@field url? string where a finished picture waits
---@field ending? string of its file
---@field error? string

---@class gmm.takes
local takes = { VERSION = 1, MOST = 1000000 }

local STATES = { sent = true, running = true, done = true, refused = true, failed = true, lost = true }
local MAX_ID = 200

---@param id any
---@return string
function takes.check_id(id)
  -- A part like "1.png" could be a take of the artefact above it.
  if not path.is_plain(id) or #id > MAX_ID or id:find('[*?{}:<>|"]') or ("/" .. id):find("/%d+%.") then
    check.fail('"%s" cannot name generated art: use a short relative path such as "icons/sword"', tostring(id))
  end
  return id
end

--- From the project's root.
---@param id string
---@param number integer
---@param ending string
---@return string
function takes.file(id, number, ending)
  return ("generated/%s/%d.%s"):format(id, number, ending)
end

---@param content string
---@param name string
---@return gmm.Take
function takes.parse(content, name)
  local take = json.decode(content, name)
  if type(take) == "table" and math.type(take.version) == "integer" and take.version > takes.VERSION then
    check.fail("%s:1: it has version %d, from a newer gmm; this one reads %d", name, take.version, takes.VERSION)
  elseif
    type(take) ~= "table"
    or not STATES[take.state]
    or type(take.asked) ~= "string"
    or type(take.request) ~= "table"
    or take.state == "done" and not tostring(take.ending or ""):find("^%w+$")
  then
    check.fail("%s:1: this is not the record of a take; restore it, or remove it to give the take up", name)
  end
  return take
end

---@param take gmm.Take
---@return boolean
function takes.is_unfinished(take)
  return take.state == "sent" or take.state == "running"
end

---@param bytes string
---@return boolean
local function has_whole_boxes(bytes)
  local at, has_index = 1, false
  while at + 7 <= #bytes do
    local size, name = (">I4c4"):unpack(bytes, at)
    size = size == 0 and #bytes - at + 1 or size == 1 and at + 15 <= #bytes and (">i8"):unpack(bytes, at + 8) or size
    if size < 8 or size > #bytes then
      return false
    end
    at, has_index = at + size, has_index or name == "moov"
  end
  return has_index and at == #bytes + 1
end

--- The ending for a file of this kind, told by its bytes; nil if it is something else, or cut short.
---@param bytes string
---@param kind "image"|"video"
---@return string?
function takes.sniff(bytes, kind)
  local head, tail = bytes:sub(1, 12), bytes:sub(-4096)
  if kind == "video" then
    return head:find("^....ftyp") and has_whole_boxes(bytes) and "mp4"
      or head:find("^\x1a\x45\xdf\xa3") and "webm"
      or head:find("^GIF8") and tail:find(";$") and "gif"
      or nil
  end
  return head:find("^\x89PNG") and tail:find("IEND", 1, true) and "png"
    or head:find("^\xff\xd8\xff") and tail:find("\xff\xd9", 1, true) and "jpg"
    or head:find("^RIFF....WEBP") and ("<I4"):unpack(head, 5) + 8 <= #bytes and "webp"
    or nil
end

return takes
