---@meta native.live

---@class gmm.HttpRequest
---@field method string
---@field path string after the token
---@field body string
---@field connection? lightuserdata until it is answered

---@class gmm.native.live
local live = {}

--- Starts the server on loopback.
---@param port integer 0 for a free one
---@return string url with the token
function live.listen(port) end

--- The next message: a request; a note; "DONE TOTAL LABEL" of progress; a change; or a background thread's failure.
--- After stdio.open, also a line of input, word of one that is too long, or its end.
---@param seconds integer how long to wait
---@param inbox? "main"|"viewer"
---@return "request"|"note"|"progress"|"change"|"failure"|"line"|"overlong"|"end"|nil kind
---@return any
function live.take(seconds, inbox) end

--- Puts the request at the end of the viewer's inbox.
---@param request gmm.HttpRequest
function live.hand_over(request) end

---@param request gmm.HttpRequest
---@param status integer
---@param headers string[] names and values in turn
---@param body string
function live.respond(request, status, headers, body) end

--- Sends a note, from any thread.
---@param text string
---@param inbox? "main"|"viewer"
function live.post(text, inbox) end

--- Calls require(module)(text) in a privileged state of its own, on a new thread.
---@param module string
---@param text string
function live.spawn(module, text) end

--- Lowers the priority of this thread, and of those that it starts.
function live.give_way() end

--- Keeps a short text in a file that only this user can read. False if another process holds the file.
---@param path string
---@param text string
---@return boolean
function live.announce(path, text) end

--- The text, while the process that announced it lives.
---@param path string
---@return string?
function live.announced(path) end

return live
