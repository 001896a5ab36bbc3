-- Sheets from pictures of poses and from short clips, of a figure whose every place is known.
local Project = require("support.project")

local DRAWING = [[
  local function block(picture, color, x, y, width, height)
    return picture:blit(gmm.image.new(width, height, color), x, y)
  end
  --- 48 pixels tall, with its feet at x, y and a red torso.
  local function figure(picture, x, y, pose)
    pose = pose or {}
    local swing = pose.swing or 3
    picture = block(picture, pose.far or "#3c3c82", x - 2 - swing, y - 18, 4, 18)
    picture = block(picture, "#3c3c82", x - 2 + swing, y - 18, 4, 18)
    picture = block(picture, pose.shirt or "#c83228", x - 7, y - 38, 14, 20)
    picture = block(picture, "#f0c8aa", x - 5, y - 48, 10, 10)
    return (pose.reach or 0) > 0 and block(picture, "#f0c8aa", x + 7, y - 36, pose.reach, 4) or picture
  end
  --- Each pose is { x, y } and how it differs.
  local function drawn(width, height, poses)
    local picture = gmm.image.new(width, height, "#f0f")
    for _, pose in ipairs(poses) do
      picture = figure(picture, pose[1], pose[2], pose)
    end
    return picture
  end
  local function grid(columns, lines, vary)
    local poses = {}
    for i = 0, columns * lines - 1 do
      poses[i + 1] = vary and vary(i % columns, i // columns) or { swing = i % 5 }
      poses[i + 1][1], poses[i + 1][2] = 30 + i % columns * 60, 58 + i // columns * 70
    end
    return drawn(60 * columns, 70 * lines, poses)
  end
  local function film(count, vary)
    local set = gmm.sprites.new()
    for i = 0, count - 1 do
      set:add("f" .. i, figure(gmm.image.new(72, 64, "#f0f"), 24, 58, vary(i)))
    end
    return set
  end
  --- The rows, with each pose's place as the page shows it, and the warnings.
  local function cut(source, options)
    local warnings = library("engine.outputs").warnings
    local before, sheet = #warnings, gmm.sheet({ a = source }, options)
    local made = { rows = sheet.data.rows, names = {}, x = {}, y = {}, pieces = {} }
    for i, row in ipairs(made.rows) do
      made.names[i] = row.name .. ":" .. row.frames
    end
    for i, frame in ipairs(sheet.cuts()[1].frames) do
      if frame.stands then
        made.x[i], made.y[i], made.pieces[i] = math.floor(frame.stands[1] + 0.5), frame.stands[2], #frame.pieces
      end
    end
    made.names, made.said = table.concat(made.names, " "), table.concat(warnings, "\n", before + 1)
    return made
  end
]]

describe("a sheet", function()
  local project = Project.new()

  local function eval(code)
    return project:eval(DRAWING .. code)
  end

  it("reads a grid as one action, or as a row for each line where the lines differ", function()
    local made = eval(
      [[
      local SHIRTS = { "#c83228", "#28c832", "#e8e8e8" }
      local views = grid(3, 3, function(column, line) return { swing = 2 + column, shirt = SHIRTS[line + 1] } end)
      return { cut(grid(4, 2)), cut(views), cut(views, { rows = { "S", "E", "N" } }), cut(views, { rows = { "all" } }),
        cut(views, { frames = 3 }), cut(grid(3, 3)), select(2, pcall(cut, views, { rows = { "S", "N" } })) .. "" }]]
    )
    assert.same({ "a:8", "" }, { made[1].names, made[1].said })
    assert.same({ 30, 90, 150, 210, 30, 90, 150, 210 }, made[1].x)
    assert.same({ 58, 58, 58, 58, 128, 128, 128, 128 }, made[1].y)
    assert.same({ "a_1:3 a_2:3 a_3:3", "" }, { made[2].names, made[2].said })
    assert.same({ "N:3 E:3 S:3 W:3", "all:9", made[2].names }, { made[3].names, made[4].names, made[5].names })
    assert.equal("a:9", made[6].names)
    assert.matches("3 lines were read as one action", made[6].said)
    assert.matches("rows has 2 names", made[7])
  end)

  it("holds the body still under a punch, in poses of unequal width and spacing", function()
    local made =
      eval([[return cut(drawn(240, 64, { { 20, 58 }, { 51, 58, reach = 12 }, { 95, 58, reach = 70 }, { 200, 58 } }))]])
    assert.same({ { 20, 51, 95, 200 }, "" }, { made.x, made.said })
  end)

  it("keeps a lunge that was drawn in even cells, and a jump, but not a wobble of the ground", function()
    local made = eval([[return {
      cut(drawn(240, 64, { { 30, 58 }, { 90, 58 }, { 159, 58 }, { 210, 58 } })),
      cut(drawn(300, 130, { { 30, 120 }, { 93, 100 }, { 148, 55 }, { 215, 100 }, { 271, 119 } })),
      cut(drawn(120, 270, { { 30, 85 }, { 90, 75 }, { 30, 150 }, { 90, 145 }, { 30, 255 }, { 90, 265 } })),
      cut(drawn(120, 90, { { 30, 85 }, { 90, 60 } }), { grounded = true }) }]])
    assert.same({ 30, 90, 150, 210 }, made[1].x)
    assert.same({ 120, 120, 120, 120, 119 }, made[2].y)
    assert.same({ 85, 85, 175, 175, 265, 265 }, made[3].y)
    assert.same({ 85, 60 }, made[4].y)
  end)

  it("keeps a whole line in the air if the cells are even, and otherwise asks", function()
    local made = eval(
      [[
      local rough = drawn(120, 200, { { 30, 95 }, { 94, 75 }, { 27, 160 }, { 88, 170 } })
      return { cut(drawn(120, 200, { { 30, 65 }, { 90, 60 }, { 30, 195 }, { 90, 195 } })), cut(rough),
        cut(rough, { grid = { 2, 2 } }), cut(drawn(120, 200, { { 30, 95 }, { 94, 95 }, { 27, 170 }, { 88, 170 } })) }]]
    )
    assert.same({ { 95, 95, 195, 195 }, "" }, { made[1].y, made[1].said })
    assert.matches("its last line was put on the ground", made[2].said)
    assert.same({ { 95, 95, 195, 195 }, "" }, { made[3].y, made[3].said })
    assert.same({ { 95, 95, 170, 170 }, "" }, { made[4].y, made[4].said })
  end)

  it("cuts a strip that is eighty times as long as it is tall", function()
    local made = eval([[
      local poses = {}
      for i = 1, 64 do
        poses[i] = { i * 66 - 33, 52 }
      end
      return cut(drawn(64 * 66, 54, poses), { cell = 16 })]])
    assert.same({ "a:64", "" }, { made.names, made.said })
  end)

  it("gives a projectile to the pose that threw it, however large it is or far it has flown", function()
    local made = eval([[
      local strip = drawn(400, 64, { { 20, 58 }, { 120, 58 }, { 220, 58 }, { 320, 58 } })
      return { cut(block(strip, "#40e0f0", 186, 24, 8, 8)), cut(block(strip, "#40e0f0", 245, 14, 26, 26)) }]])
    assert.same({ { 1, 2, 1, 1 }, "" }, { made[1].pieces, made[1].said })
    assert.same({ { 1, 1, 2, 1 }, { 20, 120, 220, 320 } }, { made[2].pieces, made[2].x })
  end)

  it("finds the plain pose among those whose beams outweigh them, and holds their bodies still", function()
    local made = eval([[
      local strip = drawn(400, 64, { { 20, 58 }, { 110, 58 }, { 240, 58 }, { 370, 58 } })
      strip = block(block(strip, "#40e0f0", 27, 14, 50, 30), "#40e0f0", 117, 14, 90, 30)
      return cut(block(strip, "#40e0f0", 247, 10, 110, 36))]])
    assert.same({ 20, 110, 240, 370 }, made.x)
  end)

  it("gives a frame to each of a set of props, however unlike or small", function()
    local made = eval([[
      local COLORS = { "#c83228", "#28c832", "#e8e8e8", "#3070a0", "#202020", "#e8e020" }
      local icons, props = gmm.image.new(240, 60, "#f0f"), gmm.image.new(140, 100, "#f0f")
      local crops = gmm.image.new(200, 120, "#f0f")
      for i, color in ipairs(COLORS) do
        icons = block(icons, color, 40 * i - 37, 12, 34 - i, 36 - i)
        props = i > 4 and props or block(props, color, 8 + i % 2 * 70, i > 2 and 52 or 8, 56 - 2 * i, 38)
      end
      for i = 0, 7 do
        local side = 10 + i % 4 * 10
        crops = block(crops, COLORS[i % 3 + 1], 25 + i % 4 * 50 - side // 2, 52 + i // 4 * 60 - side, side, side)
      end
      return { cut(icons).names, cut(props).names, cut(crops).names }]])
    assert.same({ "a:6", "a:4", "a:8" }, made)
  end)

  it("keeps an arch whole among props, and warns of a small one that it joins to another", function()
    local made = eval([[
      local arch, posted = gmm.image.new(300, 50, "#f0f"), gmm.image.new(200, 120, "#f0f")
      for x = 80, 260, 60 do
        arch = block(arch, "#864", x, 10, 12, 30)
      end
      arch = block(block(arch, "#864", 10, 10, 30, 30), "#f0f", 21, 15, 8, 25)
      for i, color in ipairs({ "#c83228", "#28c832", "#e8e8e8", "#3070a0" }) do
        posted = block(posted, color, 10 + i % 2 * 100, i > 2 and 70 or 10, 50, 40)
      end
      return { cut(arch), cut(block(posted, "#864", 166, 96, 8, 14)) }]])
    assert.equal("a:5", made[1].names)
    assert.matches("taken for part of its neighbour", made[2].said)
  end)

  it("leaves out coloured captions and those in a column, but not a spark over a pose", function()
    local made = eval([[
      local strip = drawn(180, 80, { { 30, 62 }, { 90, 62 }, { 150, 62 } })
      for i = 0, 11 do
        strip = block(strip, "#fc0", 20 + i // 4 * 60 + i % 4 * 6, 68, 4, 7)
      end
      local column = block(block(grid(1, 2), "#000", 20, 61, 20, 4), "#000", 20, 131, 20, 4)
      return { cut(block(strip, "#fc0", 87, 4, 6, 6)), cut(column) }]])
    assert.same({ { 1, 2, 1 }, { 1, 1 } }, { made[1].pieces, made[2].pieces })
    assert.matches("captions", made[1].said)
  end)

  it("keeps a floating head with its body", function()
    local made = eval([[
      local strip = gmm.image.new(180, 80, "#f0f")
      for x = 15, 135, 60 do
        strip = block(block(strip, "#f0c8aa", x, 8, 30, 30), "#3070a0", x, 40, 30, 34)
      end
      return cut(strip)]])
    assert.same({ { 2, 2, 2 }, { 74, 74, 74 }, "" }, { made.pieces, made.y, made.said })
  end)

  it("takes the small first frame of a burst for a frame, and keeps its centre", function()
    local made = eval([[
      local burst = gmm.image.new(120, 120, "#f0f")
      for i, half in ipairs({ 4, 14, 22, 18 }) do
        burst = block(burst, "#fc2", (i - 1) % 2 * 60 + 30 - half, (i - 1) // 2 * 60 + 30 - half, 2 * half, 2 * half)
      end
      return cut(burst)]])
    assert.same({ { 30, 90, 30, 90 }, { 52, 52, 112, 112 }, "" }, { made.x, made.y, made.said })
  end)

  it("parts poses that touch, and says so", function()
    local made = eval([[
      local pair = drawn(200, 64, { { 20, 58 }, { 70, 58, reach = 22 }, { 105, 58 }, { 160, 58 } })
      local chain = drawn(120, 64,
        { { 15, 58, reach = 17 }, { 45, 58, reach = 17 }, { 75, 58, reach = 17 }, { 105, 58 } })
      return { cut(pair), cut(chain), cut(chain, { grid = { 4, 1 } }) }]])
    assert.same({ { 20, 70, 105, 160 }, { 15, 45, 75, 105 } }, { made[1].x, made[2].x })
    assert.matches("some poses touch", made[1].said)
    assert.same({ made[2].x, "" }, { made[3].x, made[3].said })
  end)

  it("leaves out ruled lines, panels and captions, and warns of a pose that is cut off", function()
    local made = eval([[
      local ruled = block(block(grid(2, 2), "#000", 60, 0, 1, 140), "#000", 0, 70, 120, 1)
      local panels, captioned = gmm.image.new(188, 78, "#123"), grid(3, 1)
      for i = 0, 2 do
        panels = figure(block(panels, "#0e0", 4 + 61 * i, 4, 58, 70), 33 + 61 * i, 64)
        captioned = block(captioned, "#000", 24 + 60 * i, 62, 12, 5)
      end
      local walled = gmm.image.new(180, 210, "#fff")
      for i = 0, 8 do
        walled = figure(walled, 30 + i % 3 * 60, 58 + i // 3 * 70)
        walled = block(block(walled, "#000", i % 4 * 59, 0, 3, 210), "#000", 0, i % 4 * 69, 180, 3)
      end
      return { cut(ruled), cut(panels), cut(captioned), cut(drawn(126, 64, { { 20, 58 }, { 70, 58 }, { 121, 58 } })),
        cut(walled, { rows = { "a" } }) }]])
    assert.same({ { 58, 58, 58, 128, 128, 128, 198, 198, 198 }, "" }, { made[5].y, made[5].said })
    assert.same({ { 1, 1, 1, 1 }, "" }, { made[1].pieces, made[1].said })
    assert.same({ { 33, 94, 155 }, { 64, 64, 64 } }, { made[2].x, made[2].y })
    assert.same({ 1, 1, 1 }, made[3].pieces)
    assert.matches("captions", made[3].said)
    assert.matches("runs off the edge", made[4].said)
  end)

  it("finds a whole stride when the legs differ only in shade, and no more than one when they do not", function()
    local made = eval([[
      local function walk(far, period)
        local frames = film(40, function(i)
          return { swing = math.floor(8.4 * math.sin(2 * math.pi * i / period) + 0.5), far = far }
        end)
        return cut(frames, { cell = 16, frames = 2 }).rows[1].loop.period
      end
      return { walk("#32326e", 12), walk("#3c3c82", 12) }]])
    assert.same({ 12, 6 }, made)
  end)

  it("keeps the whole of an action that is shown once", function()
    local made = eval([[
      local REACH = { 0, 0, 0, 0, 5, 8, 8, 10, 24, 24, 8, 4, 0, 0, 0, 0 }
      local punch = film(#REACH, function(i) return { reach = REACH[i + 1] } end)
      local fall = film(14, function(i) return { reach = 4 * math.min(math.max(i - 2, 0), 8) } end)
      return { cut(punch, { cell = 16 }), cut(fall, { cell = 16 }), cut(fall, { cell = 16, once = true, frames = 5 }),
        gmm.sheet.loop(fall, { cell = 16, once = true }).animations.row.loop }]])
    assert.same({ 3, 9, "" }, { made[1].rows[1].loop.start, made[1].rows[1].loop.period, made[1].said })
    assert.matches("found no loop", made[2].said)
    assert.same({ { 2, 4, 6, 8, 10 }, "", false }, { made[3].rows[1].source_frames, made[3].said, made[4] })
  end)
end)
