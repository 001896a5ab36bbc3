---@meta native.terminal

---@class gmm.Editor
local Editor = {}

--- Reads a line. On Tab, complete gets the text before the cursor and returns what to insert, or else what to list.
---@param prompt string
---@param complete fun(typed: string): string?, string?
---@return string? line nil at Ctrl-C or the end of input
---@return boolean? interrupted
function Editor:read(prompt, complete) end

--- Sends the terminal an escape sequence, and returns its answer up to the last character; "" if it gives none.
---@param question string
---@param last string
---@return string
function Editor:ask(question, last) end

---@class gmm.native.terminal
local terminal = {}

--- Each is 0 if it is not known.
---@return integer columns
---@return integer rows
---@return integer width in pixels
---@return integer height
function terminal.size() end

--- From here on, Ctrl-C raises an error in a session's code, and no longer ends the program.
---@param history_file string
---@return gmm.Editor
function terminal.open(history_file) end

return terminal
