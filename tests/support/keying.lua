-- Puts a picture with true alpha over screens, keys them, and scores the results.
local Project = require("tests.support.project")

local keying = {}

-- Flat, graded, and the middle of that grade.
local SCREENS = {
  green = { "#00ff00", "#28f040-#10a828", "#1ccc34" },
  magenta = { "#ff00ff", "#f828f0-#b010a0", "#d41cc8" },
  blue = { "#0030ff", "#2040f8-#1028b0", "#1834d4" },
  white = { "#ffffff", "#ffffff-#e0e0e4", "#f0f0f2" },
}

-- The path of a sprite: the named one, or the model's last.
function keying.baked(project, model, tile, name, hard)
  project:sh("cp -r " .. Project.quote(Project.checkout .. "/models") .. " .")
  project:eval(([[
    local set = gmm.iso.bake(gmm.iso.load("models/%s.lua"), { tile = %d, antialias = %s })
    gmm.output("baked.png", (set:get(%q or set.names[#set.names])))]]):format(model, tile, not hard, name or false))
  return project:path("assets/eval/baked.png")
end

-- soft: the mean error where true alpha is 9..246; lost: opaque pixels below 230; left: screen above 25;
-- all: the mean error of every pixel.
function keying.score(truth, keyed)
  local sums, counts = { soft = 0, lost = 0, left = 0 }, { soft = 0, lost = 0, left = 0 }
  local all = 0
  for i = 4, #truth, 4 do
    local want, got = truth:byte(i), keyed:byte(i)
    all = all + math.abs(want - got) / 255
    local kind = want == 0 and "left" or want == 255 and "lost" or want > 8 and want < 247 and "soft"
    if kind then
      local wrong = kind == "left" and got > 25 or kind == "lost" and got < 230
      sums[kind] = sums[kind] + (kind == "soft" and math.abs(want - got) / 255 or wrong and 1 or 0)
      counts[kind] = counts[kind] + 1
    end
  end
  return {
    all = all / (#truth / 4),
    soft = sums.soft / math.max(counts.soft, 1),
    lost = sums.lost / counts.lost,
    left = sums.left / counts.left,
  }
end

-- The least mean error that ffmpeg's chromakey reaches, given the screen's colour and the best of 42 settings.
local function chromakey(project, file, color)
  local chains = {}
  for similarity = 0.02, 0.33, 0.05 do
    for _, blend in ipairs({ 0, 0.03, 0.06, 0.1, 0.16, 0.25 }) do
      local chain = "[a%d]chromakey=%s:%g:%g,alphaextract[b%d];"
      chains[#chains + 1] = chain:format(#chains, color:gsub("#", "0x"), similarity, blend, #chains)
    end
  end
  local function labels(letter)
    local text = ""
    for i = 0, #chains - 1 do
      text = text .. ("[%s%d]"):format(letter, i)
    end
    return text
  end
  local graph = ("[0]format=yuva444p,split=%d%s;%s%sconcat=%d,setpts=N/TB[keyed];"):format(
    #chains,
    labels("a"),
    table.concat(chains),
    labels("b"),
    #chains
  )
  local judge = "[1]alphaextract[truth];[keyed][truth]blend=difference,signalstats,metadata=print:file=-"
  local least = math.huge
  local line = "ffmpeg -v error -i %s -i truth.png -filter_complex '%s%s' -f null -"
  for mean in project:sh(line:format(file, graph, judge)).stdout:gmatch("YAVG=(%S+)") do
    least = math.min(least, mean / 255)
  end
  return assert(least < 1 and least, "chromakey gave no result")
end

-- Films a still as it turns, so that no frame repeats another, and keys the frame in which it is upright.
local function filmed(project, still, color, crf, truth)
  local line = "ffmpeg -v error -y -loop 1 -i %s -vf 'rotate=(n-6)*0.02:c=%s,pad=ceil(iw/2)*2:ceil(ih/2)*2:color=%s'"
    .. " -frames:v 12 -threads 1 -pix_fmt yuv420p -crf %d clip.mp4"
  project:sh(line:format(still, color, color, crf))
  project:eval(
    ([[
    gmm.output("frame.png", gmm.key(gmm.video("clip.mp4")):images()[7]:crop(0, 0, %d, %d))]]):format(
      truth.width,
      truth.height
    )
  )
  return keying.score(truth.bytes, project:image("assets/eval/frame.png").bytes)
end

-- Scores by case, such as "green_jpeg85". With options.peer, each still also has chromakey's error. options.crfs are
-- the qualities of H.264 clips.
function keying.scores(picture, options)
  local project, cases = Project.new(), {}
  project.program = Project.OPTIMISED
  project:sh(("mkdir in; convert %s -bordercolor none -border 40 PNG32:truth.png"):format(Project.quote(picture)))
  local truth, scores = project:image("truth.png"), {}
  for _, name in ipairs(options.screens or { "green", "magenta" }) do
    local flat, graded, middle = table.unpack(SCREENS[name])
    local recipes = {
      ["flat.png"] = "xc:" .. flat .. " truth.png -composite",
      ["graded.png"] = "gradient:" .. graded .. " truth.png -composite",
      ["noisy.png"] = "gradient:" .. graded .. " truth.png -composite -seed 1 -attenuate 0.25 +noise Gaussian",
    }
    for _, quality in ipairs(options.qualities or { 85 }) do
      recipes["jpeg" .. quality .. ".jpg"] = recipes["flat.png"] .. " -sampling-factor 2x2 -quality " .. quality
    end
    recipes["jpeg85_444.jpg"] = recipes["graded.png"] .. " -sampling-factor 1x1 -quality 85"
    for file, recipe in pairs(recipes) do
      local line = "convert -size %dx%d %s -alpha off -depth 8 -define png:compression-level=1 in/%s_%s"
      project:sh(line:format(truth.width, truth.height, recipe, name, file))
      cases[name .. "_" .. file] = recipe:find("^xc") and flat or middle
    end
  end
  project:ok("key", "in", "-o", "out")
  for file, color in pairs(cases) do
    local case = file:match("^[^.]*")
    scores[case] = keying.score(truth.bytes, project:image("out/" .. case .. ".png").bytes)
    scores[case].peer = options.peer and chromakey(project, "in/" .. file, color)
  end
  for _, name in ipairs({ "green", "magenta" }) do
    for _, crf in ipairs(options.crfs or {}) do
      scores[name .. "_h264_crf" .. crf] = filmed(project, "in/" .. name .. "_flat.png", SCREENS[name][1], crf, truth)
    end
  end
  return scores
end

return keying
