-- Font pages in the real Godot and LÖVE, against gmm.font.text.

local Project = require("support.project")

local GODOT = Project.quote(Project.checkout .. "/build/tools/godot/godot")
local LINE, NAMES, MARGIN, PITCH = "AVA To, 金币😀", { "plain", "styled", "paged" }, 8, 64

local PIPELINE = [[
local styles = { plain = {}, styled = { color = "#fe9", outline = "#630", spacing = 4 }, paged = { max_size = 48 } }
for name, style in pairs(styles) do
  style.size, style.chars, style.fallback = 30, %q, { "droid.ttf" }
  local font = gmm.font.load("dejavu.ttf", style)
  gmm.output(name, font)
  gmm.output(name .. ".text.png", gmm.font.text(style.chars, { font = font }))
end
gmm.output("field", gmm.font.load("dejavu.ttf", { size = 30, field = "sdf" }))]]

local GODOT_SCRIPT = [[
extends SceneTree

func _initialize():
	var view := SubViewport.new()
	view.size = Vector2i(400, 240)
	view.transparent_bg = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(view)
	assert(load("res://eval/field.fnt").has_char(65))
	var names := ["%s"]
	for i in names.size():
		var label := Label.new()
		label.text = "%s"
		label.position = Vector2(%d, %d + i * %d)
		label.add_theme_font_override("font", load("res://eval/" + names[i] + ".fnt"))
		label.add_theme_font_size_override("font_size", 30)
		view.add_child(label)
	await process_frame
	await RenderingServer.frame_post_draw
	view.get_texture().get_image().save_png("res://shot.png")
	quit()
]]

local LOVE_SCRIPT = [[
local canvas = love.graphics.newCanvas(400, 240)
love.graphics.setCanvas(canvas)
assert(love.graphics.newFont("assets/eval/field.fnt"):hasGlyphs("A"))
for i, name in ipairs({ "%s" }) do
  love.graphics.print("%s", love.graphics.newFont("assets/eval/" .. name .. ".fnt"), %d, %d + (i - 1) * %d)
end
love.graphics.setCanvas()
select(2, ...)("assets/shot.png", canvas:newImageData():encode("png"):getString())]]

describe("font pages", function()
  local project

  local function filled(script)
    return script:format(table.concat(NAMES, '", "'), LINE, MARGIN, MARGIN, PITCH)
  end

  setup(function()
    project = Project.new({
      ["assets/project.godot"] = 'config_version=5\n[rendering]\nrenderer/rendering_method="gl_compatibility"\n',
      ["assets/fonts.gd"] = filled(GODOT_SCRIPT),
      ["script.lua"] = filled(LOVE_SCRIPT),
      ["conf.lua"] = "function love.conf(t) t.modules.audio = false end",
    })
    project.program = Project.OPTIMISED
    local copy = [[cd /usr/share/fonts/truetype && cp dejavu/DejaVuSans.ttf "$OLDPWD/dejavu.ttf" &&
      cp droid/DroidSansFallbackFull.ttf "$OLDPWD/droid.ttf" && cp %s/tests/engines/love/driver.lua "$OLDPWD/main.lua"]]
    assert.equal(0, project:sh(copy:format(Project.quote(Project.checkout))).status)
    project:eval(PIPELINE:format(LINE))
    assert.truthy(project:read("assets/eval/paged-1.png"))
  end)

  local function assert_drawn(result)
    assert.equal(0, result.status, result.stderr)
    assert.not_matches("ERROR", result.stderr)
    local shot = project:image("assets/shot.png")
    for i, name in ipairs(NAMES) do
      local text, worst = project:image("assets/eval/" .. name .. ".text.png"), 0
      local overhang = name == "styled" and 1 or 0 -- the first letter's outline is left of the pen
      for y = 0, text.height - 1 do
        for x = 0, text.width - 1 do
          local drawn, wanted = shot.at(MARGIN + x - overhang, MARGIN + (i - 1) * PITCH + y), text.at(x, y)
          worst = math.max(worst, math.abs(drawn[4] - wanted[4]), math.abs(drawn[2] - wanted[2] * wanted[4] / 255))
        end
      end
      assert(worst <= 3, name .. " is off by " .. worst)
    end
  end

  it("are imported by Godot, and drawn as gmm draws them", function()
    assert_drawn(project:sh(([[export XDG_DATA_HOME=$PWD/.data XDG_CONFIG_HOME=$PWD/.config
      timeout 120 %s --headless --path assets --import >/dev/null 2>&1 &&
      xvfb-run -a timeout 120 %s --path assets --audio-driver Dummy -s fonts.gd]]):format(GODOT, GODOT)))
  end)

  it("are drawn by LÖVE as gmm draws them", function()
    assert_drawn(project:sh('rm -f assets/shot.png; HOME="$PWD/.." xvfb-run -a timeout 120 love .'))
  end)
end)
