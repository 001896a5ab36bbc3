---@meta native.parcel

--- A value as bytes, with all that it can reach. Equal graphs give equal bytes.
---@class gmm.native.parcel
local parcel = {}

---@param value any
---@param code boolean whether it may hold the project's functions and metatables
---@return string? bytes nil if the value cannot travel
---@return any handles the list of those in it; or, without bytes, what stops it
function parcel.wrap(value, code) end

--- Only a worker opens one that holds code.
---@param bytes string
---@param handles gmm.Image[]
---@return any
function parcel.open(bytes, handles) end

--- Has parcels name these tables and functions, and those inside them, since every state has its own. They must be
--- fit to use in a worker.
---@param module string the one that calls this as it loads
---@param values table<string, table|function>
function parcel.share(module, values) end

--- What the project has added to shared tables; nil if it has replaced or removed anything.
---@return { [1]: table, [2]: table }[]? additions each table, and its new fields
function parcel.additions() end

return parcel
