-- A farm and its interiors, from the models in models/.
local gmm = require("gmm")

local outdoor = gmm.iso.bake(gmm.iso.load("models/{ground,buildings,crops,nature,props,people}/*.lua"), {
  tile = 32,
  outline = true,
})

gmm.output("atlas/outdoor", gmm.pack(outdoor))
gmm.output("sheets/outdoor.png", function()
  return gmm.contact_sheet(outdoor, { title = "Homestead: outdoors" })
end)

local interior = gmm.iso.bake(gmm.iso.load("models/{interior/*,people}/*.lua"), { tile = 48, outline = true })

gmm.output("atlas/interior", gmm.pack(interior))
gmm.output("sheets/interior.png", function()
  return gmm.contact_sheet(interior, { title = "Homestead: indoors" })
end)

local scenes = gmm.scene.load("models/scenes/*.lua", { outdoor = outdoor, interior = interior })

local MOMENTS = {
  dawn = { time = 0.29 },
  morning = { time = 0.34 },
  noon = { time = 0.5 },
  evening = { time = 0.68 },
  night = { time = 0.94 },
  rain = { time = 0.58, weather = "rain" },
  fog = { time = 0.325, weather = "fog" },
}
for name, scene in pairs(scenes) do
  for moment, options in pairs(MOMENTS) do
    gmm.output(("renders/%s_%s.png"):format(name, moment), function()
      return gmm.light.render(scene, options)
    end)
  end
end

for file, scene in pairs({ ["timelapse.gif"] = scenes.ground_floor, ["timelapse_chapel.gif"] = scenes.chapel }) do
  gmm.output(file, function()
    local frames = gmm.light.timelapse(scene)
    for i = #frames - 1, 2, -1 do
      table.insert(frames, frames[i]) -- and back again
    end
    return gmm.image.gif(frames, { delay = 90, tolerance = 2 })
  end)
end

gmm.output("homestead.html", gmm.web.page(scenes, { title = "Homestead" }))
