--- What sprites' names say: which are frames of an animation, and which are normal maps.

local native = require("native.pack")
local sprites = require("engine.set")
local step = require("native.step")

---@class gmm.Animation
---@field guessed? boolean it was made from numbered names

---@class gmm.pack.names
local names = {}

--- "walk" and "10" for "walk_10".
---@param name string
---@return string? stem
---@return string digits
local function numbered(name)
  local stem, digits = (name:find("%d", -1) and name or ""):match("^(.*%D)(%d+)$")
  return stem and stem:match("^.*[^-_ ./#]"), digits
end

--- The set's own animations, and one for each run of other frames such as "walk_1", "walk_2", "walk_10".
---@param frames gmm.Frame[]
---@param own table<string, gmm.Animation>
---@param fps number
---@return table<string, gmm.Animation>
function names.animations(frames, own, fps)
  local animations, animated, runs, last, unsorted = {}, {}, {}, {}, {}
  for name, animation in pairs(own) do
    animations[name] = animation
    for _, frame in ipairs(animation.frames) do
      animated[frame] = true
    end
  end
  for i = 1, #frames do
    local frame = frames[i]
    local name = frame.name
    local stem, digits = numbered(name)
    -- The numbers of a baked model are variants and turns.
    if stem and not (own[stem] or animated[name] or frame.meta.model or frame.meta.shadow_of) then
      local run, number = runs[stem], tonumber(digits)
      if run then
        run[#run + 1], unsorted[stem] = name, unsorted[stem] or last[stem] > number or nil
      else
        runs[stem] = { name }
      end
      last[stem] = number
    end
  end
  for stem, run in pairs(runs) do
    if unsorted[stem] then
      local numbers = {}
      for _, name in ipairs(run) do
        numbers[name] = tonumber((select(2, numbered(name))))
      end
      table.sort(run, function(a, b)
        return numbers[a] < numbers[b]
      end)
    end
    animations[stem] = #run > 1 and { frames = run, fps = fps, loop = true, guessed = true } or nil
  end
  return animations
end

--- A set in which "NAME<suffix>" has become the normal layer of "NAME". The other sprites get flat normals.
---@param set gmm.Set
---@param suffix string
---@return gmm.Set
function names.pair_normals(set, suffix)
  local paired = sprites.new()
  paired.info = set.info
  for _, name in ipairs(set.names) do
    if name:sub(-#suffix) ~= suffix or not set:has(name:sub(1, -#suffix - 1)) then
      local image, meta = set:get(name)
      local map = set:has(name .. suffix) and set:get(name .. suffix) or nil
      step.within(set.entries[name].origin, paired.add, paired, name, native.with_normals(image, map), meta)
    end
  end
  for name, animation in pairs(set.animations) do
    paired.animations[name] = paired:has(animation.frames[1]) and animation or nil
  end
  return paired
end

return names
