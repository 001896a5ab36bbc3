-- Shelves: two that stand against a wall, and one to hang on it.
local iso = require("gmm.iso")
local joinery = require("models.kit.room.joinery")
local palette = require("models.kit.room.palette")
local wares = require("models.kit.room.wares")

local PRESERVES = { palette.madder, palette.mustard, palette.moss, "#8a4a86" }

local function jars(m, y)
  local first = m.random:int(1, #PRESERVES)
  for i = -1, 1 do
    wares.jar(m, { i * 0.23, y, 0 }, PRESERVES[(first + i) % #PRESERVES + 1])
  end
end

local bookshelf = iso.model({
  turns = 4,
  params = { height = 1.58, shelves = 4 },
  build = function(m, p)
    m:group({ at = { 0, joinery.BACK + 0.14, 0 } }, function()
      joinery.shelving(
        m,
        { size = { 0.9, 0.28, p.height }, shelves = p.shelves, material = palette.oak },
        function(shelf)
          if shelf == 3 then
            wares.books(m, { -0.125, 0.04, 0 }, 6)
            wares.jug(m, { 0.28, 0.06, 0 }, palette.china)
          else
            wares.books(m, { 0, 0.04, 0 }, 9)
          end
        end
      )
    end)
  end,
})

local pantry = iso.model({
  turns = 4,
  params = { height = 1.3 },
  build = function(m, p)
    m:group({ at = { 0, joinery.BACK + 0.15, 0 } }, function()
      local case = { size = { 0.9, 0.3, p.height }, shelves = 3, material = palette.pine, lining = palette.walnut }
      joinery.shelving(m, case, function(shelf)
        if shelf == 2 then
          wares.loaf(m, { -0.18, 0.06, 0 })
          m:cylinder({ at = { 0.2, 0.04, 0 }, radius = 0.14, height = 0.12, material = "#f0c85a" })
        else
          jars(m, 0.07)
        end
      end)
      wares.jug(m, { -0.2, 0, p.height + 0.06 }, "terracotta")
    end)
  end,
})

local shelf = iso.model({
  turns = 4,
  role = "hanging",
  look = { ground = false },
  build = function(m)
    m:group({ at = { 0, 0, 1.3 }, material = palette.oak }, function()
      m:box({ at = { 0, 0, -0.06 }, size = { 0.84, 0.22, 0.06 } })
      m:mirror("x", function()
        local bracket = { { -0.11, -0.06 }, { 0.07, -0.06 }, { -0.11, -0.24 } }
        m:extrude({ at = { 0.29, 0, 0 }, axis = "x", outline = bracket, length = 0.05 })
      end)
      jars(m, 0)
    end)
  end,
})

return { bookshelf = bookshelf, pantry = pantry, shelf = shelf }
