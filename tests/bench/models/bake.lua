--- Bakes the albedo of one model in the views that three.js framed. compare.mjs writes job.lua.

local gmm = require("gmm")
local job = require("job")

local imported = gmm.iso.import(job.file, {
  scale = job.scale,
  origin = "file",
  root_motion = true,
  clips = job.clip and { first = job.clip },
})

local function first_clip()
  local first, clips = nil, imported.import.clips
  for name, clip in pairs(clips) do
    first = (not first or clip.number < clips[first].number) and name or first
  end
  return first or error("three.js finds a clip, and gmm finds none")
end

-- The albedo layer shows emission. A material that gmm leaves out is not named, since that would bring it back.
local unlit = {}
for name in pairs(imported.import.materials) do
  unlit[name] = { emissive = 0, glow_color = "#000000" }
end
for _, name in ipairs(job.left_out) do
  unlit[name] = nil
end

local pivots = {}
for i, shot in ipairs(job.shots) do
  local x, y, z = table.unpack(shot.shift)
  local drawn = { clip = shot.phase and first_clip() or false, phase = shot.phase, materials = unlit, at = { x, z, y } }
  local model = gmm.iso.model({
    name = "shot",
    build = function(m)
      m:group({ rotate = { shot.tilt, 0, 0 }, scale = shot.zoom }, function()
        m:group({ rotate = shot.spin }, function()
          m:import(imported, drawn)
        end)
      end)
    end,
  })
  local look = { tile = job.side, yaw = 0, pitch = job.pitch, rays = 16, reach = 0.001, ground = false, stamp = false }
  local set = gmm.iso.bake(model, look)
  local sprite = set:get(set.names[1])
  gmm.output(i .. ".png", sprite:layer("albedo"))
  pivots[i] = { sprite.pivot_x, sprite.pivot_y }
end
gmm.output("pivots.json", pivots)
