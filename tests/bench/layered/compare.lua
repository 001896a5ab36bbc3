-- A file matches if, on black and on white, at most 1% of its pixels are over 8 levels from the stored picture, and the
-- mean difference is at most 1 level.
local gmm = require("gmm")
local layered = library("ops.import.layered")
local warnings = library("engine.outputs").warnings

local TOLERANCE, MOST_SHARE, MOST_MEAN = 8, 0.01, 1
local folder, show = gmm.param("folder", ""), gmm.param("show", 0) == 1

local function difference(a, b)
  local share, mean = 0, 0
  for _, backdrop in ipairs({ "#000000", "#ffffff" }) do
    local canvas = gmm.image.new(a.width, a.height, backdrop)
    local found = canvas:blit(a):compare(canvas:blit(b), { tolerance = TOLERANCE })
    share, mean = math.max(share, found.pixels / (a.width * a.height)), math.max(mean, found.mean * 4 / 3)
  end
  return share, mean
end

local function judge(name)
  local warned = #warnings
  local file, drawn = layered.open(folder .. "/" .. name), gmm.image.flatten(folder .. "/" .. name)
  if not file.stored then
    return "drawn, with no stored picture", ("%dx%d"):format(drawn.width, drawn.height)
  end
  local stored = file.stored(false)
  if file.doubted and not pcall(stored.hash, stored) then
    return "drawn, with no stored picture", "it is damaged"
  end
  local share, mean = difference(drawn, stored)
  local matches = share <= MOST_SHARE and mean <= MOST_MEAN
  if show and not matches then
    local both = gmm.image.new(2 * drawn.width, drawn.height):blit(drawn):blit(stored, drawn.width, 0)
    gmm.output(name:gsub("/", "_") .. ".png", both)
  end
  local verdict = matches and "match"
    or #warnings > warned and "differ, with a warning"
    or file.doubted and "differ from a stored picture that gmm does not trust"
    or "DIFFER IN SILENCE"
  return verdict, ("%.2f%% of pixels, mean %.2f"):format(100 * share, mean)
end

local counts, causes, loaded, total = {}, {}, 0, 0
for _, name in ipairs(select(2, library("engine.files").find(folder .. "/**.{psd,psb,kra,krz,ora}"))) do
  local ok, verdict, detail = pcall(judge, name)
  if not ok then
    verdict, detail =
      verdict:find("gmm cannot draw") and "refused" or "FAILED",
      verdict:gsub("^.*" .. name:gsub("%p", "%%%0") .. ": ", "")
    local own = {}
    for cause in detail:gmatch('" has ([^;]+)') do
      own[cause:gsub(", which gmm.*", "")] = true
    end
    for cause in pairs(own) do
      causes[cause] = (causes[cause] or 0) + 1
    end
  end
  counts[verdict], total = (counts[verdict] or 0) + 1, total + 1
  loaded = loaded + (pcall(function()
    return gmm.image.load(folder .. "/" .. name).width
  end) and 1 or 0)
  if show or verdict:lower():find("^differ") or verdict == "FAILED" then
    print(("%s  %s: %s"):format(verdict, name, detail:sub(1, 200)))
  end
end
for cause, count in pairs(causes) do
  print(("%5d files have %s"):format(count, cause))
end
for verdict, count in pairs(counts) do
  print(("%5d %s"):format(count, verdict))
end
print(("%5d of %d load as one picture"):format(loaded, total))
