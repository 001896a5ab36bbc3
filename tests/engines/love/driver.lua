-- The main.lua of a test: runs script.lua in LÖVE, and writes what it returns to result.lua.

local function write(name, bytes)
  local file = assert(io.open(name, "wb"))
  file:write(bytes)
  file:close()
end

local function literal(value)
  if type(value) ~= "table" then
    return (({ string = "%q", number = "%.17g" })[type(value)] or "%s"):format(value)
  end
  local items = {}
  for key, item in pairs(value) do
    items[#items + 1] = ("[%s] = %s"):format(literal(key), literal(item))
  end
  return "{" .. table.concat(items, ",") .. "}"
end

-- Draws to the window, keeps its pixels as NAME.rgba, and returns the number of draw calls.
local function screenshot(name, draw)
  love.graphics.origin()
  love.graphics.clear(0, 0, 0, 1)
  draw()
  local calls = love.graphics.getStats().drawcalls
  love.graphics.captureScreenshot(function(pixels)
    write(name .. ".rgba", pixels:getString())
  end)
  love.graphics.present()
  return calls
end

function love.errorhandler(message)
  io.stderr:write(debug.traceback(message), "\n")
  os.exit(1)
end

function love.run()
  write("result.lua", "return " .. literal(love.filesystem.load("script.lua")(screenshot, write) or {}))
  return function()
    return 0
  end
end
