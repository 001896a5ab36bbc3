--- A dressed frame's lists of what to draw, as they hold in a set that may have been renamed, flipped or scaled.

local check = require("engine.check")

--- One step in drawing a dressed frame.
---@class gmm.DrawStep
---@field frame? string the sprite, whose pivot goes on the body's
---@field any? string[] it is drawn only if one of these options, each "SLOT/OPTION", is worn
---@field on? string and only if this one is too
---@field facings? (string|false)[] in place of frame: a sprite, or none, for each facing of the turret that is worn
---@field x? integer where the turret's own pivot goes, in pixels from the body's
---@field y? integer

--- Nothing unless the sprite is a dressed body. Steps whose sprites have been filtered out are left out.
---@param name string
---@param meta table<string, any>
---@param present table<string, any> the set's sprites, by name
---@param camera? gmm.Camera
---@param scale number
---@return { draw: gmm.DrawStep[], shadows: gmm.DrawStep[], slots: table }?
return function(name, meta, present, camera, scale)
  local dress = meta.dress
  if not dress or name:sub(-#dress.name) ~= dress.name then
    return nil
  end
  local prefix, lists = name:sub(1, -#dress.name - 1), { slots = dress.slots }
  for _, key in ipairs({ "draw", "shadows" }) do
    lists[key] = {}
    for _, entry in ipairs(dress[key]) do
      local own = { frame = entry.frame and prefix .. entry.frame, any = entry.any, on = entry.on }
      local whole = not own.frame or present[own.frame] ~= nil
      if entry.mount then
        local view = camera or check.fail("a turret needs its set's camera, so pack it with sprites of the same one")
        local at = meta.points[entry.mount]
        own.x = math.floor((view.right[1] * at[1] + view.right[2] * at[2]) * scale + 0.5)
        own.y = math.floor((view.down[1] * at[1] + view.down[2] * at[2]) * scale + 0.5)
      end
      own.facings = entry.facings and {}
      for i, facing in ipairs(entry.facings or {}) do
        own.facings[i] = facing and prefix .. facing
        whole = whole and (not facing or present[prefix .. facing] ~= nil)
      end
      lists[key][#lists[key] + 1] = whole and own or nil
    end
  end
  return lists
end
