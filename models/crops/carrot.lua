local plants = require("models.kit.plants")

local ROOTS = { { -0.17, 0.15, 0 }, { 0.17, -0.15, 0 }, { 0.13, 0.15, 0 } }

return plants.crop(function(m, stage, size)
  local shoulder = math.max(stage - 3, 0) * 0.11
  for i = 1, stage == 2 and 2 or #ROOTS do
    m:group({ at = ROOTS[i] }, function()
      if shoulder > 0 then
        m:lathe({
          profile = { { 0.05, 0 }, { 0.095 * size, shoulder }, { 0.04, shoulder + 0.05 } },
          material = "#ff8c28",
        })
      end
      local neck, tops = { 0, 0, shoulder + 0.03 }, i == 3 and plants.FRESH or plants.GREEN
      plants.rosette(m, { at = neck, leaves = 3, length = 0.5 * size, width = 0.12, pitch = 66, material = tops })
    end)
  end
end, plants.shoots)
