-- Reading atlases back with no help from gmm.

local Project = require("support.project")

local atlas = {}

-- A project in which require("sprites") makes a random set, and require("sources")(set) writes its raw pixels.
function atlas.project()
  local file <close> = assert(io.open("tests/support/atlas_sprites.lua"))
  return Project.new({
    ["sprites.lua"] = file:read("a"),
    ["sources.lua"] = [[
      return function(set)
        local all = {}
        for _, name in ipairs(set.names) do
          local image = set:get(name)
          all[#all + 1] = string.pack("zi4i4s4", name, image.width, image.height, image:pixels())
        end
        require("gmm").output("sources.bin", table.concat(all))
        return set
      end]],
  })
end

-- Colour under a clear pixel is no part of a picture.
function atlas.visible(bytes)
  return (bytes:gsub("...(.)", { ["\0"] = "\0\0\0\0" }))
end

function atlas.sources(project)
  local sources, bytes, at = {}, project:read("assets/eval/sources.bin"), 1
  while at <= #bytes do
    local name, width, height, pixels, after = string.unpack("zi4i4s4", bytes, at)
    sources[name], at = { width = width, height = height, bytes = atlas.visible(pixels) }, after
  end
  return sources
end

-- The sprite at its source size, from a frame of TexturePacker's JSON.
function atlas.rebuild(page, frame)
  local rect, part, size, pixels = frame.frame, frame.spriteSourceSize, frame.sourceSize, {}
  for v = -part.y, size.h - part.y - 1 do
    for u = -part.x, size.w - part.x - 1 do
      local x, y = rect.x + (frame.rotated and rect.h - 1 - v or u), rect.y + (frame.rotated and u or v)
      local start, inside = (y * page.width + x) * 4, u >= 0 and v >= 0 and u < rect.w and v < rect.h
      pixels[#pixels + 1] = inside and page.bytes:sub(start + 1, start + 4) or "\0\0\0\0"
    end
  end
  return { width = size.w, height = size.h, bytes = atlas.visible(table.concat(pixels)) }
end

-- Every sprite of a JSON atlas by name, and its manifests.
function atlas.read(project, base)
  local folder, manifests, sprites = base:match("^.*/"), { project:json(base .. ".json") }, {}
  for _, name in ipairs(manifests[1].meta.related_multi_packs or {}) do
    table.insert(manifests, project:json(folder .. name))
  end
  for _, manifest in ipairs(manifests) do
    local page = project:image(folder .. manifest.meta.image)
    assert(page.width == manifest.meta.size.w and page.height == manifest.meta.size.h)
    for name, frame in pairs(manifest.frames) do
      assert(not sprites[name], name .. " is on two pages")
      sprites[name] = atlas.rebuild(page, frame)
    end
  end
  return sprites, manifests
end

return atlas
