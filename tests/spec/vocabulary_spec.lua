local Project = require("support.project")

local function warnings(code)
  local project = Project.new({ ["pipelines/p.lua"] = 'local gmm = require("gmm")\n' .. code .. 'gmm.output("a", "")' })
  local result, found = project:gmm("build", "pipelines/p.lua"), {}
  assert.equal(0, result.status, result.stderr)
  for line in result.stderr:gmatch("p%.lua:(%d+): warning") do
    found[#found + 1] = tonumber(line)
  end
  return found
end

describe("images and atlases", function()
  it("take a pivot, a filter and a size in the same words", function()
    local found = Project.new():eval([[
      local a = gmm.image.new(8, 4, function(x, y) return x * 30, y * 60, 0 end)
      local found = {}
      for _, place in ipairs({ "bottom", { 0.5, 1 } }) do
        local own, frame = a:with_pivot(place), gmm.pack({ a = a }, { pivot = place }):layout().frames[1]
        table.insert(found, { own.pivot_x, own.pivot_y, frame.pivot_x, frame.pivot_y })
      end
      local function resized(filter) return a:resize({ scale = 2, filter = filter }):hash() end
      local function packed(filter)
        return gmm.pack({ a = a }, { scales = { 0.5 }, filter = filter }):layout().frames[1].image:hash()
      end
      for _, by in ipairs({ resized, packed }) do
        table.insert(found, { by("linear") == by("smooth"), by("linear") == by("nearest") })
      end
      table.insert(found, a:slice({ size = 4 }).names)
      return found]])
    assert.same({ { 4, 4, 4, 4 }, { 4, 4, 4, 4 }, { true, false }, { true, false }, { "0", "1" } }, found)
  end)

  it("warn of fractions for pixels or channels, and of pixels for fractions", function()
    local lines = warnings([[local a = gmm.image.new(16, 16, "#fff")
      a:with_pivot(0.5, 1)
      gmm.pack({ a = a }, { pivot = { 8, 16 } })
      a:with_pivot({ 8, 16 })
      a:tint({ 1, 0.5, 0.5 })
      a:with_pivot(0, 1):with_pivot(7.5, 16):with_pivot({ 0.5, 1.25 }):tint({ 255, 1, 0 }):tint({ 0, 0, 0 })
    ]])
    assert.same({ 3, 4, 5, 6 }, lines)
  end)

  it("name a wrong argument at the call", function()
    local said = Project.new():eval([[
      local a, said = gmm.image.new(2, 2), {}
      local set = gmm.sprites.merge({ a = a })
      for i, misuse in ipairs({
        function() set.get("a") end,
        function() gmm.random.new(1).float(0, 1) end,
        function() gmm.random.new(1):pick({}) end,
        function() set:add("b", a, 3) end,
        function() set:layer({}) end,
        function() set:quantize({ colors = 1 }) end,
        function() set:animate("x", "a", { loop = 0 }) end,
      }) do
        said[i] = select(2, pcall(misuse))
      end
      return said]])
    assert.same({
      'expected a sprite set, not string; call a method with ":"',
      'expected a generator, not number; call a method with ":"',
      "the items must have 1 to 16777216 items, not 0",
      "a sprite's metadata must be a table, not number",
      "the layer's name must be a string, not table",
      "colors must be from 2 to 256, not 1",
      "loop must be true or false, not 0",
    }, said)
  end)
end)
