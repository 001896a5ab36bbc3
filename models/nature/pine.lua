local foliage = require("models.kit.foliage")
local iso = require("gmm.iso")

local polar = iso.vector.polar
local NEEDLES = foliage.ramp("#24504a", "#2f6a50", "#428554", "#66a45c")

--- A ring of pointed boughs that sweep down from the trunk, each with a ridge along it.
local function boughs(m, z, radius, height, material)
  local count, turn = math.floor(6 + radius * 9), m.random:float(0, 360)
  local vertices, faces, half = { { 0, 0, z + height } }, {}, 190 / count
  for i = 1, count do
    local angle, reach, n = turn + 360 * i / count, radius * m.random:float(0.88, 1.08), #vertices
    vertices[n + 1] = polar(reach * 0.7, angle - half, z + height * 0.14)
    vertices[n + 2] = polar(reach * 0.58, angle, z + height * 0.34)
    vertices[n + 3] = polar(reach * 0.7, angle + half, z + height * 0.14)
    vertices[n + 4] = polar(reach, angle, z - m.random:float(0, 0.08))
    table.insert(faces, { n + 2, 1, n + 1, n + 4, n + 3, 1 })
  end
  m:triangles({ vertices = vertices, faces = faces, smooth = true, material = material })
end

return iso.model({
  params = { height = 3.5, radius = 0.95, tiers = 6 },
  variants = 2,
  ghost = true,
  build = function(m, p)
    local size = p.variant == 1 and 1 or 0.8
    m:group({ scale = size }, function()
      m:cylinder({ radius = 0.15, top = 0.08, height = p.height / 2, material = "bark_light" })
      foliage.roots(m, 0.14, "bark_light")
      for tier = 1, p.tiers do
        local up = (tier - 1) / p.tiers
        local z, radius = 0.75 + (p.height - 0.95) * up, p.radius * (1 - 0.86 * up)
        boughs(m, z - 0.1, radius, 0.8, NEEDLES[up < 0.5 and 1 or 2])
        boughs(m, z + 0.06, radius * 0.88, 0.7, NEEDLES[up < 0.5 and 3 or 4])
      end
    end)
  end,
})
