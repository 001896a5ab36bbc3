-- A Lua block whose first line names a file is an example that must work.
local Project = require("support.project")

local function read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

-- The anchors of a page's headings, as GitHub makes them.
local function anchors_of(text)
  local anchors = {}
  for heading in ("\n" .. text):gsub("```.-```", ""):gmatch("\n#+ ([^\n]+)") do
    local anchor = heading:gsub("Ö", "ö"):lower():gsub("[^%w%-_ \128-\255]", ""):gsub(" ", "-")
    anchors[anchors[anchor] and anchor .. "-1" or anchor] = true
  end
  return anchors
end

local ART = [[
  mkdir -p art/icons art/hero
  convert -size 16x16 xc:none -fill gold -draw 'circle 8,8 8,2' art/icons/coin.png
  convert -size 16x16 xc:none -fill teal -draw 'polygon 8,1 14,8 8,14 2,8' art/icons/gem.png
  mkdir -p art/fonts locale && echo '{ "gold": "金币" }' >locale/zh.json
  cp /usr/share/fonts/truetype/dejavu/DejaVuSerif-Bold.ttf art/fonts/title.ttf
  cp /usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf art/fonts/chinese.ttf
  for i in 1 2 3 4; do
    convert -size 16x24 xc:none -fill tomato -draw "rectangle $i,4 $((i + 8)),22" art/hero/walk_$i.png
  done
]]

local LAYERED = { width = 16, height = 24 }
for i, name in ipairs({ "sketch", "torso", "head", "logo" }) do
  LAYERED[i] = { ("\200\90\60\255"):rep(64), name = name, width = 8, x = 4, y = 20 - 5 * i }
end
LAYERED = require("support.layered").psd(LAYERED)

-- An example of generated art is given no --spend, so it must wait for some call.
local function builds(project, pipeline, ...)
  local result = project:gmm("build", pipeline, "--json", ...)
  assert(result.status == 0 or result.status == 3, result.stderr)
  local report = require("dkjson").decode(result.stdout)
  assert.is_true(#(result.status == 0 and report.outputs or report.waiting.calls) > 0)
end

describe("the manual", function()
  for page in Project.shell("ls README.md docs/*.md"):gmatch("[^\n]+") do
    local text, files, pipelines = read(page), {}, {}
    for code, name in text:gmatch("```lua\n(%-%- ([%w_/]+%.lua)\n.-)```") do
      files[name] = code
      pipelines[#pipelines + 1] = name:find("^pipelines/") and name or nil
    end

    -- The tutorial has a project of its own, which tests/browser/tutorial.test.mjs builds.
    for _, pipeline in ipairs(page == "docs/tutorial.md" and {} or pipelines) do
      it("builds " .. pipeline .. " of " .. page, function()
        local project = Project.new()
        assert.equal(0, project:sh(ART).status)
        project:write("art/menu.psd", LAYERED)
        project:write("art/knight.psd", LAYERED)
        for name, code in pairs(files) do
          project:write(name, code)
        end
        builds(project, pipeline, page == "docs/programs.md" and "--allow-run" or nil)
      end)
    end

    it("links only to files and headings that exist in " .. page, function()
      local missing = {}
      for target, anchor in text:gsub("```.-```", ""):gmatch("%]%(([^)#:]*)#?([^)#:]*)%)") do
        local file <close> = io.open(target == "" and page or (page:match("^.*/") or "") .. target)
        local found = file and (anchor == "" or anchors_of(file:read("a"))[anchor])
        missing[#missing + 1] = not found and target .. "#" .. anchor or nil
      end
      assert.same({}, missing)
    end)
  end

  -- The three largest are built only by the optimised program, where their pins are checked.
  for pipeline in Project.shell("ls pipelines/*.lua | grep -vE 'colony|homestead|manual_looks'"):gmatch("[^\n]+") do
    it("builds the example " .. pipeline, function()
      builds(Project.new(), Project.checkout .. "/" .. pipeline, "--no-cache", "--out", "out")
    end)
  end
end)
