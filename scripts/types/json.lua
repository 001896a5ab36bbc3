---@meta native.json

---@class gmm.native.json
local json = {}

--- null becomes nil.
---@param text string|gmm.Bytes
---@param name? string what errors call the text
---@return any
function json.decode(text, name) end

--- Keys are sorted, and numbers read back exactly.
---@param value any
---@param levels? integer how many levels get a line for each item; none by default
---@return string
function json.encode(value, levels) end

--- Marks a list, so that it is written as [] when empty.
---@generic T: table
---@param list T
---@return T
function json.array(list) end

--- Internal: makes a table be written with just these keys, in this order.
---@generic T: table
---@param object T
---@param keys string[]
---@return T
function json.ordered(object, keys) end

return json
