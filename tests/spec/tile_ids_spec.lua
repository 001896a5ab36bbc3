-- The ids that painted maps hold.

local Project = require("support.project")

local ASSIGN = [[local tile_ids = library("ops.export.tile_ids")
local function assign(count, editor)
  local list = {}
  for i = 1, count do list[i] = { name = "tile_" .. i, meta = {} } end
  return tile_ids.assign(list, editor)
end
]]

describe("tile ids", function()
  it("part 20,000 sprites, move only those that clash, and tell of all of those in one warning", function()
    local project = Project.new()
    project.program = Project.OPTIMISED
    local code = ASSIGN
      .. [[local found = {}
      for editor, limit in pairs({ Godot = 1 << 21, Tiled = 1 << 26 }) do
        local holders, distinct, moved, homes, clashes = {}, 0, {}, {}, 0
        for name, id in pairs(assign(20000, editor)) do
          local home = tile_ids.of(name) % limit
          distinct, clashes = distinct + (holders[id] and 0 or 1), clashes + (homes[home] and 1 or 0)
          holders[id], homes[home], moved[#moved + 1] = true, true, id ~= home and { name, id } or nil
        end
        found[editor] = { distinct = distinct, clashes = clashes, moved = moved }
      end
      return found]]
    local found = project:eval(code)
    local warnings, entries = project:ok("build", "pipelines/eval.lua").warnings, {}
    assert.equal(2, #warnings)
    for i, editor in ipairs({ "Godot", "Tiled" }) do
      assert.same({ 20000, found[editor].clashes }, { found[editor].distinct, #found[editor].moved })
      for _, moved in ipairs(found[editor].moved) do
        assert.matches(('and "%s"'):format(moved[1]), warnings[i], 1, true)
      end
      for entry in warnings[i]:gmatch('"tile_%d+": true') do
        entries[#entries + 1], entries[entry] = not entries[entry] and entry or nil, true
      end
    end
    local function settle(text)
      project:write("pipelines/eval.edits.json", ('{ "version": 1, "tile_ids": { %s } }'):format(text))
      return project:eval(code)
    end
    assert.same(found, settle(table.concat(entries, ", ")))
    assert.same({}, project:ok("build", "pipelines/eval.lua").warnings)
    local second = found.Godot.moved[1][1]
    for _, moved in ipairs(settle(('"%s": true'):format(second)).Godot.moved) do
      assert.not_equal(second, moved[1])
    end
  end)

  it("refuse every id that the project itself gives twice, at once", function()
    local message = Project.new():eval_error([[local set, dot = gmm.sprites.new(), gmm.image.new(1, 1)
      for i, name in ipairs({ "a", "b", "c", "d" }) do set:add(name, dot, { tile_id = i % 2 }) end
      gmm.output("t", gmm.pack(set, { formats = { "tiled" } }))]])
    assert.matches('"c" has the same tile id as "a"; "d" has the same tile id as "b"', message, 1, true)
  end)
end)
