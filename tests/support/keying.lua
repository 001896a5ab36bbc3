-- Puts a picture with true alpha over screens, keys them, and scores the results.
local Project = require("tests.support.project")

local keying = {}

local SCREENS = { green = { "#00ff00", "#28f040-#10a828" }, magenta = { "#ff00ff", "#f828f0-#b010a0" } }

-- The path of a soft-edged villager.
function keying.villager(project)
  project:sh("cp -r " .. Project.quote(Project.checkout .. "/models") .. " .")
  project:eval([[
    local set = gmm.iso.bake(gmm.iso.load("models/people/villager.lua"), { tile = 160, antialias = true })
    gmm.output("villager.png", (set:get("villager/walk#0/1")))]])
  return project:path("assets/eval/villager.png")
end

-- soft: the mean error where true alpha is 9..246; lost: opaque pixels below 230; left: screen above 25.
function keying.score(truth, keyed)
  local sums, counts = { soft = 0, lost = 0, left = 0 }, { soft = 0, lost = 0, left = 0 }
  for i = 4, #truth, 4 do
    local want, got = truth:byte(i), keyed:byte(i)
    local kind = want == 0 and "left" or want == 255 and "lost" or want > 8 and want < 247 and "soft"
    if kind then
      local wrong = kind == "left" and got > 25 or kind == "lost" and got < 230
      sums[kind] = sums[kind] + (kind == "soft" and math.abs(want - got) / 255 or wrong and 1 or 0)
      counts[kind] = counts[kind] + 1
    end
  end
  return { soft = sums.soft / counts.soft, lost = sums.lost / counts.lost, left = sums.left / counts.left }
end

-- Scores by case, such as "green_jpeg", and the project that holds truth.png, in/ and out/.
function keying.scores(picture)
  local project = Project.new()
  project.program = Project.OPTIMISED
  project:sh(("mkdir in; convert %s -bordercolor none -border 40 PNG32:truth.png"):format(Project.quote(picture)))
  local truth, scores = project:image("truth.png"), {}
  for name, colors in pairs(SCREENS) do
    for file, recipe in pairs({
      ["flat.png"] = "xc:" .. colors[1] .. " truth.png -composite",
      ["graded.png"] = "gradient:" .. colors[2] .. " truth.png -composite",
      ["noisy.png"] = "gradient:" .. colors[2] .. " truth.png -composite -seed 1 -attenuate 0.25 +noise Gaussian",
      ["jpeg.jpg"] = "xc:" .. colors[1] .. " truth.png -composite -quality 85 -sampling-factor 2x2",
    }) do
      local line = "convert -size %dx%d %s -alpha off -depth 8 -define png:compression-level=1 in/%s_%s"
      project:sh(line:format(truth.width, truth.height, recipe, name, file))
    end
  end
  for case in pairs(project:ok("key", "in", "-o", "out").pictures) do
    scores[case] = keying.score(truth.bytes, project:image("out/" .. case .. ".png").bytes)
  end
  return scores, project
end

return keying
