-- Keys sprites of known alpha over every screen. Prints each case's means, and how many sprites miss each goal.
local Project = require("tests.support.project")
local keying = require("tests.support.keying")

-- The keyer's networks were fitted to none of these.
local MODELS = {
  { "people/villager", 160, "villager/walk#0/1" },
  { "props/hen", 256 },
  { "props/well", 160 },
  { "props/scarecrow", 192 },
  { "buildings/coop", 96 },
  { "nature/pine", 128 },
  { "crops/corn", 192 },
}
local GOALS = { soft = 0.1, lost = 0.01, left = 0.001 }
local OPTIONS =
  { screens = { "green", "magenta", "blue", "white" }, qualities = { 75, 85, 95 }, crfs = { 18, 23 }, peer = true }

local project, totals, cases, count, soft_count = Project.new(), {}, {}, 0, 0
project.program = Project.OPTIMISED

local function add(picture, hard)
  count, soft_count = count + 1, soft_count + (hard and 0 or 1)
  for case, score in pairs(keying.scores(picture, OPTIONS)) do
    if not totals[case] then
      totals[case], cases[#cases + 1] = { soft = { 0, 0 }, lost = { 0, 0 }, left = { 0, 0 }, peer = { 0, 0 } }, case
    end
    score.peer = score.peer and score.all / score.peer or 0
    for name, total in pairs(totals[case]) do
      total[1], total[2] = total[1] + score[name], total[2] + (score[name] > (GOALS[name] or 1) and 1 or 0)
    end
  end
end

for _, model in ipairs(MODELS) do
  add(keying.baked(project, model[1], model[2], model[3]))
  add(keying.baked(project, model[1], model[2], model[3], true), true)
end
for sample in Project.shell("ls ../shared/data/greenscreen/rgba_*.png 2>/dev/null"):gmatch("[^\n]+") do
  add(Project.checkout .. "/" .. sample)
end

table.sort(cases)
print(("%d sprites, %d with soft edges; in brackets, how many miss the goal"):format(count, soft_count))
for _, case in ipairs(cases) do
  local t = totals[case]
  local line = "%-18s soft %.3f (%d)  lost %.2f%% (%d)  left %.3f%% (%d)"
    .. (t.peer[1] > 0 and "  error over chromakey's %.2f (%d)" or "")
  print(
    line:format(
      case,
      t.soft[1] / soft_count,
      t.soft[2],
      100 * t.lost[1] / count,
      t.lost[2],
      100 * t.left[1] / count,
      t.left[2],
      t.peer[1] / count,
      t.peer[2]
    )
  )
end
