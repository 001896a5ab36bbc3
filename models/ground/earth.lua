local ground = require("models.kit.ground")

--- Bare ground, with a few stones on it.
---@param material gmm.MaterialLike
---@param variants? integer
---@return gmm.Model
local function bare(material, variants)
  return ground.tile({
    variants = variants,
    build = function(m, p)
      ground.slab(m, material)
      ground.scatter(m, p.variant - 1, ground.pebble)
    end,
  })
end

return {
  dirt = bare({ from = "soil", color = "#96704a" }, 2),
  path = bare(ground.PATH, 3),
  sand = bare("sand"),
  gravel = bare("gravel"),

  mud = ground.tile({
    build = function(m)
      ground.slab(m, "soil")
      ground.scatter(m, 3, function(_, at)
        ground.fleck(m, at, m.random:int(3, 6), 1, { color = "#7c8c92", specular = 0.55 })
      end)
    end,
  }),
}
