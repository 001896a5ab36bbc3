---@meta native.tiled

--- Its children are its list part.
---@class gmm.XmlElement
---@field tag string
---@field line integer
---@field attributes table<string, string>
---@field text? string the last run of text in it
---@field [integer] gmm.XmlElement

---@class gmm.native.tiled
local tiled = {}

---@param text string
---@return gmm.XmlElement? root
---@return integer? line
---@return string? problem
function tiled.xml(text) end

--- nil unless the stream is whole and holds exactly so many bytes.
---@param packed string
---@param size integer
---@return string?
function tiled.gunzip(packed, size) end

--- nil unless the stream is whole and holds exactly so many bytes.
---@param packed string
---@param size integer
---@return string?
function tiled.unzstd(packed, size) end

return tiled
