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

-- Laying out scenes runs every model, so it waits until an output wants one.
local scenes = gmm.once(function()
  return gmm.scene.load("models/scenes/*.lua", { outdoor = outdoor, interior = interior })
end)

local MOMENTS = {
  dawn = { time = 0.29 },
  morning = { time = 0.34 },
  noon = { time = 0.5 },
  evening = { time = 0.68 },
  night = { time = 0.94 },
  rain = { time = 0.58, weather = "rain" },
  fog = { time = 0.325, weather = "fog" },
}
for _, name in ipairs({ "farm", "ground_floor", "loft", "chapel" }) do
  for moment, options in pairs(MOMENTS) do
    gmm.output(("renders/%s_%s.png"):format(name, moment), function()
      return gmm.light.render(scenes()[name], options)
    end)
  end
end

for file, name in pairs({ ["timelapse.gif"] = "ground_floor", ["timelapse_chapel.gif"] = "chapel" }) do
  gmm.output(file, function()
    local frames = gmm.light.timelapse(scenes()[name])
    for i = #frames - 1, 2, -1 do
      table.insert(frames, frames[i]) -- and back again
    end
    return gmm.image.gif(frames, { delay = 90, tolerance = 2 })
  end)
end

gmm.output("homestead.html", function()
  return gmm.web.page(scenes(), { title = "Homestead" })
end)
