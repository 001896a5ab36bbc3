--- NAME.atlas for libGDX, where "run_1" is the region "run" with index 1, so that `findRegions` gives an animation.

local atlas_text = require("ops.export.atlas_text")

--- The numbers that end the names of an animation's frames, if they rise and the names are otherwise its own.
---@param name string
---@param animation gmm.Animation
---@return integer[]?
local function indices_of(name, animation)
  local indices = {}
  for i, frame in ipairs(animation.frames) do
    local index = frame:sub(1, #name) == name and tonumber(frame:match("^[-_ ./#]*(%d+)$", #name + 1) or "")
    if not index or index >= 1 << 31 or index <= (indices[i - 1] or -1) then
      return nil
    end
    indices[i] = index
  end
  return indices
end

---@type gmm.Exporter
return {
  name = "libgdx",
  rotation = "counterclockwise",
  files = function(layout, base)
    local names, indices = {}, {}
    for name, animation in pairs(layout.animations) do
      for i, index in ipairs(not layout.by_name[name] and indices_of(name, animation) or {}) do
        names[animation.frames[i]], indices[animation.frames[i]] = name, index
      end
    end
    return {
      [base .. ".atlas"] = atlas_text(layout, base, function(frame)
        return names[frame.name] or frame.name, indices[frame.name]
      end),
    }
  end,
}
