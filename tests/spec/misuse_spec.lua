local Project = require("support.project")

describe("a wrong argument that the library trips over", function()
  it("is named, with what it should have been", function()
    local said = Project.new():eval([[
      local said, loop = {}, {}
      loop[1] = loop
      for i, misuse in ipairs({
        function() gmm.sprites.film(1) end,
        function() gmm.random.new(1).float(0, 1) end,
        function() gmm.iso.vector.unit({ 1, "two", 3 }) end,
        function() gmm.image.layer(gmm.image.new(1, 1), {}) end,
        function() gmm.image.new(1, 1).width = 3 end,
        function() gmm.iso.bake(loop) end,
      }) do
        said[i] = select(2, xpcall(misuse, library("native.step").locate))
      end
      return said]])
    assert.same({
      "pipelines/eval.lua:4: the frames must be a list, not 1",
      'pipelines/eval.lua:5: expected a generator, not number; call a method with ":"',
      'pipelines/eval.lua:6: argument 1 of vector.unit must be a number, not "two"',
      "pipelines/eval.lua:7: the layer's name must be a string, not table",
      "pipelines/eval.lua:8: an image cannot be changed; each operation returns a new value",
    }, { table.unpack(said, 1, 5) })
    assert.matches("a table holds itself", said[6])
  end)
end)

describe("JSON", function()
  it("names the usual slips", function()
    local said = Project.new():eval([=[
      local said = {}
      local texts = { '{"a":1,\n}', "[1, ]", '{"a":[1,]}', '{"a":1,}\n', "{\n// why\n}", "// why\n{}", "\n", "[1 2]" }
      for i, text in ipairs(texts) do
        said[i] = select(2, pcall(gmm.json.decode, text)):match("valid JSON;? ?(.*)")
      end
      return said]=])
    local comma, comment = "the last item takes no comma", "JSON has no comments"
    assert.same({ comma, comma, comma, comma, comment, comment, "it is empty", "" }, said)
  end)

  it("keeps the nulls within a list that it read", function()
    assert.equal("[null,1,null,2]", Project.new():eval('return gmm.json.encode(gmm.json.decode("[null,1,null,2]"))'))
  end)
end)
