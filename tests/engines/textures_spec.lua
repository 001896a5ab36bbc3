-- GPU textures in the real Godot and LÖVE. tests/support/textures/judge.py says what is drawn, and checks it.

local Project = require("support.project")

local SUPPORT = Project.quote(Project.checkout .. "/tests/support/textures")
local GODOT = Project.quote(Project.checkout .. "/build/tools/godot/godot")

local function succeed(project, line, ...)
  local result = project:sh(line:format(...))
  assert.equal(0, result.status, result.stdout .. result.stderr)
  return result
end

-- Each case is a folder named FORMAT-BLOCK-PREMULTIPLY.
local function prepare(project, manifest, cases)
  project.program = Project.OPTIMISED
  for _, case in ipairs(cases) do
    local format, block, premultiply = case:match("(%w+)-(%d+)-(%a+)")
    local line = 'bash %s/prepare.sh "$gmm" "$PWD/%s" %s %s %s 2 %s && rm -r %s.source'
    succeed(project, line, SUPPORT, case, manifest, format, block, premultiply, case)
  end
end

-- GMM_FIGURES=1 prints the figures.
local function judge(project, case)
  local figures = succeed(project, "/usr/bin/python3 %s/judge.py %s %s 2", SUPPORT, case, case:match("-(%d+)")).stdout
  io.write(os.getenv("GMM_FIGURES") and case .. ": " .. figures or "")
end

describe("Godot draws", function()
  local CASES = { "astc-4-false", "astc-8-false", "bc3-4-false", "basis-4-false" }
  local project, said

  setup(function()
    local script <close> = assert(io.open("tests/engines/textures.gd"))
    project = Project.new({
      ["textures.gd"] = script:read("a"),
      ["project.godot"] = "config_version=5\n[display]\nwindow/size/viewport_width=624\n"
        .. 'window/size/viewport_height=192\n[rendering]\nrenderer/rendering_method="gl_compatibility"\n',
    })
    prepare(project, "godot", CASES)
    local line = [[export XDG_DATA_HOME=$PWD/.data XDG_CONFIG_HOME=$PWD/.config
      timeout 120 %s --headless --path . --import >/dev/null 2>&1 &&
      xvfb-run -a timeout 120 %s --path . --audio-driver Dummy -s textures.gd -- %s]]
    said = succeed(project, line, GODOT, GODOT, table.concat(CASES, " ")).stderr
  end)

  it("them without an error, and leaves ASTC packed", function()
    assert.not_matches("ERROR", said)
    assert.not_matches("converting to", said:match("^(.*)basis%-4%-false"))
  end)

  for _, case in ipairs(CASES) do
    it(case, function()
      judge(project, case)
    end)
  end
end)

describe("LÖVE draws", function()
  local CASES = { "astc-4-false", "astc-4-true", "astc-6-false", "bc3-4-false", "bc3-4-true" }
  local project

  setup(function()
    project = Project.new({
      ["conf.lua"] = "function love.conf(t) t.modules.audio = false end",
      ["main.lua"] = [[
        function love.errorhandler(message) io.stderr:write(message) os.exit(1) end
        function love.load(cases)
          local canvas = love.graphics.newCanvas(624, 192)
          for _, case in ipairs(cases) do
            for _, name in ipairs({ "plain", "ours", "theirs", "mipped", "others" }) do
              local atlas = require(case .. "." .. name)
              canvas:renderTo(function()
                love.graphics.clear(0x40 / 255, 0x60 / 255, 0x80 / 255)
                for row, scale in ipairs({ 1, 0.5, 0.25, 0.3 }) do
                  for i = 1, 13 do
                    local corner = (row == 4 and 19.3 or 24 - 20 * scale) - 48
                    atlas:draw("s" .. i, 48 * i + corner, 48 * row + corner, 0, scale)
                  end
                end
              end)
              local file = assert(io.open(case .. "/shot-" .. name .. ".png", "wb"))
              file:write(canvas:newImageData():encode("png"):getString())
              file:close()
            end
          end
          love.event.quit()
        end]],
    })
    prepare(project, "love", CASES)
    succeed(project, 'HOME="$PWD/.." xvfb-run -a timeout 120 love . %s', table.concat(CASES, " "))
  end)

  it("a baked model from GPU textures, but no lit world, and says why", function()
    local game = Project.new({
      ["conf.lua"] = project:read("conf.lua"),
      ["main.lua"] = [[
        function love.errorhandler(message) io.stderr:write(message) os.exit(1) end
        for _, format in ipairs({ "astc", "bc3", "png" }) do
          local atlas = require("assets.eval.a_" .. format)
          atlas:draw("box", 100, 100)
          print(format, pcall(function() atlas:world() end))
        end
        love.event.quit()]],
    })
    game:eval([[
      local box = gmm.iso.model({ build = function(m) m:box({ size = 0.5 }) end })
      local options = { formats = { "love" }, image_format = { "astc", "bc3", "png" } }
      gmm.output("a", gmm.pack(gmm.iso.bake({ box = box }), options))]])
    local said = succeed(game, 'HOME="$PWD/.." xvfb-run -a timeout 120 love .').stdout
    local refusal = "\tfalse\tmain.lua:%d+: gmm: [^\n]* cannot do with GPU textures; pack it as png\n"
    assert.matches("astc" .. refusal .. "bc3" .. refusal .. "png\ttrue", said)
  end)

  for _, case in ipairs(CASES) do
    it(case, function()
      judge(project, case)
    end)
  end
end)
