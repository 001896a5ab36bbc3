local foliage = require("models.kit.foliage")
local iso = require("gmm.iso")

local BARK = { from = "bark", color = "#946642" }
local BIRCH_BARK = { color = "#f0ead8", pattern = { grain = 0.3, grain_size = { 0.16, 0.07 } } }

--- A broad-leaved tree. Its crown of `radius` reaches from below the `fork` of the trunk up to `height`.
local function tree(params, variants)
  return iso.model({
    params = params,
    variants = variants,
    ghost = true,
    build = function(m, p)
      local depth = p.height - p.fork + 0.08
      local centre = { 0, 0, p.height - depth / 2 }
      foliage.trunk(m, p.fork, p.girth, p.bark)
      foliage.crown(m, { at = centre, radius = p.radius, height = depth, clumps = 13, ramp = p.leaves })
    end,
  })
end

local LIME = foliage.ramp("#4a7c40", "#67993f", "#8cb648", "#b2d05a", "#d8e57c")
local BLOSSOM = foliage.ramp("#a85a82", "#d47c9c", "#ee9fb6", "#fbc2cf", "#ffe6e6")
local AUTUMN = foliage.ramp("#8c3a30", "#bc502c", "#de762e", "#f0a03a", "#fbcc5a")

return {
  oak = tree({ height = 3.1, fork = 0.85, radius = 1.3, girth = 0.21, bark = BARK, leaves = foliage.GREEN }, 2),
  birch = tree({ height = 3.2, fork = 1.2, radius = 0.85, girth = 0.12, bark = BIRCH_BARK, leaves = LIME }),
  cherry = tree({ height = 2.55, fork = 0.85, radius = 1.2, girth = 0.14, bark = BARK, leaves = BLOSSOM }),
  autumn_tree = tree({ height = 2.95, fork = 0.85, radius = 1.15, girth = 0.16, bark = BARK, leaves = AUTUMN }),
}
