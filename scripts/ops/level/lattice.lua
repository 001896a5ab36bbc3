--- The steps on screen, in whole pixels, of one tile along x and along y: across and down for each.

---@param camera gmm.Camera
---@param scale number
---@return integer[]? steps nothing if tiles' corners fall between pixels
return function(camera, scale)
  local steps = {}
  for i, step in ipairs({ camera.right[1], camera.down[1], camera.right[2], camera.down[2] }) do
    steps[i] = math.floor(step * scale + 0.5)
    if math.abs(steps[i] - step * scale) > 1e-6 then
      return nil
    end
  end
  return steps
end
