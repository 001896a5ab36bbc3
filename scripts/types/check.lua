---@meta native.check

---@class gmm.native.check
local check = {}

--- Refuses keys that are not among names. nil gives an empty table.
---@generic T: table
---@param options T?
---@param names string[]
---@return T
function check.options(options, names) end

--- Refuses keys that are not the schema's, and returns a copy of its defaults.
---@param given? table
---@param schema gmm.Schema
---@return table
function check.defaults(given, schema) end

--- Raises `unknown NOUN "word"`, with the nearest of the names.
---@param noun string
---@param word any
---@param names string[]
---@return any never
function check.unknown(noun, word, names) end

--- A finite number.
---@param value any
---@param name string
---@param min? number
---@param max? number
---@return number
function check.number(value, name, min, max) end

---@param value any
---@param name string
---@param min? integer
---@param max? integer
---@return integer
function check.integer(value, name, min, max) end

--- `integer` or `number`, with its range built in.
---@param whole boolean
---@param min? number
---@param max? number
---@return fun(value: any, name: string): number
function check.ranged(whole, min, max) end

---@generic T
---@param value T
---@param name string
---@param min? integer the fewest items
---@param max? integer
---@return T
function check.list(value, name, min, max) end

---@param value gmm.Color
---@param name? string
---@return integer r, integer g, integer b, integer a
function check.color(value, name) end

--- Three numbers within a million.
---@param value any
---@param name string
---@return gmm.Vec3
function check.vec3(value, name) end

--- How a message shows a value.
---@param value any
---@return string
function check.describe(value) end

return check
