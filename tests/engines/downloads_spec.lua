-- Optimized PNGs and lossy WebP in the real Godot and LÖVE. tests/support/textures/forms.py checks what is drawn.

local Project = require("support.project")

local SUPPORT = Project.quote(Project.checkout .. "/tests/support/textures")
local GODOT = Project.quote(Project.checkout .. "/build/tools/godot/godot")
local PNGS = "grey grey_alpha palette_1 palette_2 palette_4 palette_8 rgba"

local function draw(files, line, names)
  local project = Project.new(files)
  project.program = Project.OPTIMISED
  local steps = 'cp %s/forms.lua . && "$gmm" build forms.lua -o out && %s %s && /usr/bin/python3 %s/forms.py out %s'
  local result = project:sh(steps:format(SUPPORT, line, names, SUPPORT, names))
  assert.equal(0, result.status, result.stdout .. result.stderr)
  assert.not_matches("ERROR", result.stderr)
  io.write(os.getenv("GMM_FIGURES") and result.stdout or "")
end

describe("small downloads", function()
  it("are drawn rightly by Godot", function()
    local line = [[export XDG_DATA_HOME=$PWD/.data XDG_CONFIG_HOME=$PWD/.config &&
      timeout 120 %s --headless --path . --import >/dev/null 2>&1 &&
      xvfb-run -a timeout 120 %s --path . --audio-driver Dummy -s draw.gd --]]
    draw({
      ["project.godot"] = "config_version=5\n[display]\nwindow/size/viewport_width=384\n"
        .. 'window/size/viewport_height=64\n[rendering]\nrenderer/rendering_method="gl_compatibility"\n',
      ["draw.gd"] = [[
extends SceneTree
func _initialize():
  RenderingServer.set_default_clear_color(Color("406080"))
  var names = OS.get_cmdline_user_args()
  for i in names.size():
    var sprite = Sprite2D.new()
    sprite.texture = load("res://out/%s/s.tres" % names[i])
    sprite.position = Vector2(48 * i + 24, 24)
    root.add_child(sprite)
  await process_frame
  await RenderingServer.frame_post_draw
  root.get_texture().get_image().save_png("res://out/shot.png")
  quit()
]],
    }, line:format(GODOT, GODOT), PNGS .. " webp")
  end)

  it("are drawn rightly by LÖVE", function()
    draw({
      ["conf.lua"] = "function love.conf(t) t.modules.audio = false end",
      ["main.lua"] = [[
        function love.errorhandler(message) io.stderr:write(message) os.exit(1) end
        function love.load(names)
          local canvas = love.graphics.newCanvas(384, 48)
          canvas:renderTo(function()
            love.graphics.clear(0x40 / 255, 0x60 / 255, 0x80 / 255)
            for i, name in ipairs(names) do
              require("out." .. name):draw("s", 48 * (i - 1), 0)
            end
          end)
          local file = assert(io.open("out/shot.png", "wb"))
          file:write(canvas:newImageData():encode("png"):getString())
          file:close()
          love.event.quit()
        end]],
    }, 'HOME="$PWD/.." xvfb-run -a timeout 120 love .', PNGS)
  end)
end)
