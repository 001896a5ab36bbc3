--- The first frame of an Aseprite file, as layers.

local BLEND_MODES = require("ops.image.options").MODES
local draw = require("ops.import.aseprite_draw")
local parse = require("ops.import.aseprite_file")
local step = require("native.step")
local tree = require("ops.import.layered.tree")

---@param cursor gmm.Cursor
---@return gmm.LayeredFile
return function(cursor)
  local file, count = parse(step.bytes(cursor.file), cursor.name), 0
  local frame = file.frames[1]
  tree.check_size(file.name, file.width, file.height)
  local function convert(layers, depth)
    local converted = {}
    for i, layer in ipairs(draw.in_order(frame, layers)) do
      count = count + 1
      tree.check_limits(file.name, count, depth)
      local cel, folder = frame.cels[layer.index], layer.children and not draw.blends_groups(file)
      converted[i] = {
        name = tree.text(layer.name),
        visible = layer.visible and not layer.reference,
        reference = layer.reference,
        mode = folder and "normal" or BLEND_MODES[layer.blend + 1] or "number " .. layer.blend,
        opacity = folder and 1 or layer.opacity / 255 * (cel and cel.opacity / 255 or 1),
        through = folder,
        children = layer.children and convert(layer.children, depth + 1),
        read = function()
          local image = cel and not layer.children and draw.cel(file, frame, layer)
          return { planes = image and tree.image_planes(file.name, image, cel.x, cel.y) or nil }
        end,
      }
    end
    return converted
  end
  return {
    name = file.name,
    width = file.width,
    height = file.height,
    space = "rgb",
    icc = file.profile and step.constant(file.profile.icc) or nil,
    gamma = file.profile and file.profile.gamma or nil,
    read_layers = function()
      return convert(file.roots, 0)
    end,
  }
end
