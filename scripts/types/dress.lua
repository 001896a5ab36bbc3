---@meta native.dress

---@class gmm.native.dress
local dress = {}

--- As gmm_piece_info.
---@class gmm.native.Piece
---@field kind "sprite"|"turret"|"shade"|"shadow"|"shared"|"stamp"
---@field gear integer
---@field number integer
---@field on integer
---@field order integer
---@field facing integer
---@field blank integer
---@field casters integer[] 32 bits in each

---@param inputs gmm.Image[] a finished mesh, then its images
---@param look userdata
---@param fields table those of gmm_dress_desc
---@param gear { slot: integer, turns?: integer, mount?: gmm.Vec3 }[]
---@param label string
---@return gmm.Bytes picture
function dress.picture(inputs, look, fields, gear, label) end

--- It waits for the picture.
---@param picture gmm.Bytes
---@return gmm.native.Piece[]
function dress.pieces(picture) end

---@param picture gmm.Bytes
---@param index integer among the pieces
---@param label string
---@return gmm.Image
function dress.piece(picture, index, label) end

return dress
