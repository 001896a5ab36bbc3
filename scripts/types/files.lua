---@meta native.files

--- Tracked reads. Relative paths start from the project's root.
---@class gmm.native.files
local files = {}

--- How messages name the file.
---@param path string
---@return string
function files.name(path) end

--- The file's bytes as a lazy step.
---@param path string
---@return gmm.Bytes
function files.open(path) end

--- A file's bytes.
---@param path string
---@return string
function files.read(path) end

---@param path string
---@return "file"|"folder"|nil
function files.kind(path) end

--- Why scripts may not read there, as the rest of a sentence. The other functions raise this.
---@param path string
---@return string?
function files.refusal(path) end

--- From now on only the session's own places can be read. Call it before any of the user's Lua runs.
function files.stop_following() end

--- Matching files, relative to folder, which is taken literally. A link that leads nowhere ends with "/".
---@param folder string
---@param pattern string
---@return string[]
function files.glob(folder, pattern) end

return files
