local Project = require("support.project")

describe("bytes", function()
  it("can be read, counted and loaded", function()
    local project = Project.new({ ["art/a.json"] = '{ "a": 1 }' })
    assert.same(
      { "GIF89a", true, 5, 10, 1, { "a.json" }, '{ "a": 1 }' },
      project:eval([[local gif, file = gmm.image.gif({ gmm.image.new(5, 4, "#f00") }), gmm.file("art/a.json")
        return { gif:read():sub(1, 6), gif.size == #gmm.read(gif), gmm.image.load(gif).width, file:start().size,
          gmm.json.decode(file).a, gmm.folder("art").names, gmm.folder("art/*.json"):get("a.json"):read() }]])
    )
  end)

  it("are refused at once in place of an image, and an image in place of them", function()
    local wanted = {
      ["return webp.width"] = 'bytes have no "width"',
      ["gmm.image.flip(webp)"] = "expected an image, not bytes",
      ["image:blit(webp):hash()"] = "expected an image, not bytes",
      ["gmm.pack({ a = webp })"] = 'the sprite "a" must be an image, not bytes',
      ["gmm.key(image, { keep = webp })"] = "keep must be an image, not bytes",
      ["gmm.image.load(image)"] = "the file must be a path or bytes, not an image",
      ["gmm.iso.import(image)"] = "the file must be a path or bytes, not an image",
      ["gmm.json.decode(image)"] = "from a string or bytes, not an image",
      ["webp.read(image)"] = "expected bytes, not an image",
      ['gmm.file("pipelines/none")'] = "no such file",
    }
    local project = Project.new()
    for code, message in pairs(wanted) do
      local line = "local image = gmm.image.new(2, 2) local webp = image:webp() return { pcall(function() %s end) }"
      assert.matches(message, project:eval(line:format(code))[2], 1, true)
    end
  end)
end)
