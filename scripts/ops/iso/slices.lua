--- A model as level slices, a pixel thick, which a game draws one over another to show it from any side.

local native = require("native.bake")
local plan = require("ops.iso.plan")

--- Each picture becomes an animation of its slices from the bottom up, which is how engines hold a stack.
---@param set gmm.Set
---@param job gmm.Baking
return function(set, job)
  local tile = job.camera.tile[1]
  for _, film in ipairs(job.films) do
    for frame = 0, film.frames - 1 do
      pcall(film.aheads[frame][1]) -- the run will say what is wrong
    end
    for frame = 0, film.frames - 1 do
      local built, stack, names = film.runs[frame](), plan.name(film, 0, 1, frame), {}
      local pile = native.stack(built.inputs, tile, job.look.native, stack)
      for level = 0, math.max(math.ceil(built.facts[0].bounds.max[3] * tile - 0.01), 1) - 1 do
        local name, meta = stack .. "/" .. level, plan.meta(job, film, 0, 1, frame)
        meta.frame, meta.box, names[level + 1] = level, film.variant.name, name
        set:add(name, native.slice(pile, level), meta)
      end
      set:animate(stack, names, { loop = false })
    end
  end
end
