-- LÖVE reads this first. It and main.lua run on LuaJIT; pipelines/ and models/ run in gmm.
local love = require("love")

function love.conf(t)
  t.window.title, t.window.width, t.window.height, t.window.resizable = "The old gate", 1280, 720, true
  t.modules.audio, t.modules.physics = false, false
end
