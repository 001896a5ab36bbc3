local Project = require("support.project")

describe("materials for games", function()
  local project = Project.new()

  it("keeps the shading of white under a mask, so that multiplying it gives the team's colour", function()
    local found = project:eval([[
      local function ball(material, look)
        local function build(m) m:sphere({ at = { 0, 0, 0.6 }, radius = 0.5, material = material }) end
        return (gmm.iso.bake(gmm.iso.model({ name = "ball", build = build }), look):get("ball"))
      end
      local found = {}
      for i, look in ipairs({ { tile = 48 }, { tile = 48, toon = 4 } }) do
        local white, count, clipped = ball({ color = "#ffffff", mask = 1 }, look), 0, 0
        for pixel in white:pixels():gmatch("....") do
          count, clipped = count + pixel:byte(4) // 255, clipped + math.max(pixel:byte(1, 3)) // 255
        end
        local miss = white:tint("#c03828"):layer("color"):compare(ball("#c03828", look):layer("color"))
        found[i] = { clipped = clipped / count, worst = miss.largest, mean = miss.mean }
      end
      return found]])
    for _, it in ipairs(found) do
      assert.is_true(it.clipped < 0.02 and it.worst <= 24 and it.mean < 4, require("dkjson").encode(it))
    end
  end)

  it("leaves what is shadowless out of the ground shadow and the stamp", function()
    local found = project:eval([[
      local function marks(halo)
        local function build(m)
          m:box({ size = 0.4 })
          if halo then m:disc({ at = { 0, 0, 1 }, radius = 0.8, material = halo }) end
        end
        local set = gmm.iso.bake(gmm.iso.model({ name = "it", build = build }), { shadow = true })
        return { set:get("it.shadow"):hash(), select(2, set:get("it")).stamp:hash() }
      end
      return { marks(), marks({ shadowless = true }), marks({}) }]])
    assert.same(found[1], found[2])
    assert.is_true(found[1][1] ~= found[3][1] and found[1][2] ~= found[3][2])
  end)
end)
