local Project = require("support.project")

describe("gmm diff", function()
  local project = Project.new()
  project:sh([[
    mkdir old; for name in same dot grown gone; do convert -size 8x8 xc:'#408060' old/$name.png; done
    cp -r old new; mv new/gone.png new/fresh.png; convert new/grown.png -extent 8x9 new/grown.png
    convert old/dot.png -fill '#438060' -draw 'point 2,3' new/dot.png]])
  project:ok("pack", "old", "-o", "a/game")
  project:ok("pack", "new", "-o", "b/game", "--padding", "6")

  it("lists changes by name, whatever the layout, and draws them", function()
    local result = project:gmm("diff", "a/game.json", "b/game.json")
    assert.equal(0, result.status, result.stderr)
    assert.equal(
      "changed    dot: 1 pixel\nchanged    grown: 8 pixels; size 8x8 -> 8x9\nadded      fresh\nremoved    gone\n"
        .. "2 changed, 1 added, 1 removed, 1 the same\n",
      result.stdout
    )
    local _, marked = project:image("diff.png").bytes:gsub("\255%\40\160\255", "")
    assert.equal(9 * 4 * 4, marked)
  end)

  it("passes over changes within the tolerance", function()
    local found = project:ok("diff", "a/game.json", "b/game.json", "--tolerance", "3", "-o", "t.png").diff
    assert.same({ 1, "grown" }, { #found.changed, found.changed[1].name })
  end)

  it("fails under --check only when something differs, also from the cache", function()
    for _ = 1, 2 do
      assert.equal(1, project:gmm("diff", "a/game.json", "b/game.json", "--check").status)
    end
    assert.equal(0, project:gmm("diff", "old", "a/game.json", "--check").status)
  end)

  it("never replaces a file that it read", function()
    local before = project:read("a/game.png")
    project:fails("diff", "a/game.json", "b/game.json", "-o", "a/game.png")
    assert.equal(before, project:read("a/game.png"))
  end)
end)
