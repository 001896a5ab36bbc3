local iso = require("gmm.iso")

return iso.model({
  params = { height = 0.8, hoops = 3 },
  build = function(m, p)
    m:lathe({ profile = { { 0.26, 0 }, { 0.32, p.height / 2 }, { 0.26, p.height } }, material = "plank" })
    for i = 1, p.hoops do
      m:ring({ z = p.height * i / (p.hoops + 1), radius = 0.32, material = "iron" })
    end
  end,
})
