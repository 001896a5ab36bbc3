--- A piece as a warning names it: by the name and the tile that it was placed with.

---@param piece gmm.Piece
---@return string
return function(piece)
  local footprint = piece.look.meta.footprint
  return ('"%s" at (%.4g, %.4g)'):format(piece.name, piece.at[1] - footprint[1] / 2, piece.at[2] - footprint[2] / 2)
end
