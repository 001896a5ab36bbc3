local Project = require("support.project")
local pictures = require("support.pictures")

local RED = pictures.png({ "\255\0\0\255", width = 1 })

local function svg(body, head)
  return (head or "") .. '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="2">' .. body .. "</svg>"
end

local function linking(link)
  return svg(('<image width="4" height="2" preserveAspectRatio="none" href="%s"/>'):format(link))
end

describe("SVG", function()
  local project = Project.new({ ["art/my red.png"] = RED })

  it("is drawn afresh at each scale of an atlas", function()
    local half = svg('<rect width="1.5" height="2" fill="#00f"/>', "\xef\xbb\xbf<!-- <image href='gone.png'/> -->")
    project:write("icons/bar.SVG", half)
    local options = "{ scales = { 1, 2 }, trim = false, padding = 0, extrude = 0 }"
    project:eval(('gmm.output("icons", gmm.pack(gmm.images("icons"), %s))'):format(options))
    local plain, doubled = project:image("assets/eval/icons.png"), project:image("assets/eval/icons@2x.png")
    assert.near(128, plain.at(1, 0)[4], 1)
    assert.same({ { 0, 0, 255, 255 }, 0 }, { doubled.at(2, 0), doubled.at(3, 0)[4] })
  end)

  it("embeds the pictures that it links to, and follows their changes", function()
    project:write("art/ui/a.svg", linking("../my%20red.png"))
    local code = 'return { gmm.image.load("art/ui/a.svg"):pixel(2, 1) }'
    assert.same({ 255, 0, 0, 255 }, project:eval(code))
    project:write("art/my red.png", pictures.png({ "\0\255\0\255", width = 1 }))
    assert.same({ 0, 255, 0, 255 }, project:eval(code))
  end)

  it("draws or refuses every picture that is embedded, of any kind or length", function()
    project:eval('gmm.output("red.webp", gmm.image.new(1, 1, "#f00"))')
    project:write("图.png", RED)
    local function embedding(kind, file)
      return linking(("data:%s;base64,%s"):format(kind, project:sh("base64 " .. file).stdout:gsub("\n", "&#10;")))
    end
    project:write("webp.svg", embedding("image/webp", "assets/eval/red.webp"))
    project:write("illustrator.svg", embedding("img/png", "图.png"))
    project:write("entity.svg", svg('<color-profile href="a.icc"/><image width="4" height="4" href="&#x56fe;.png"/>'))
    project:write("long.svg", svg(('<rect width="4" height="2" fill="red" id="%s"/>'):format(("a"):rep(11000000))))
    assert.same(
      { 255, 255, 255, 255 },
      project:eval([[local reds = {}
        for i, name in ipairs({ "webp", "illustrator", "entity", "long" }) do
          reds[i] = gmm.image.load(name .. ".svg"):pixel(2, 1)
        end
        return reds]])
    )
    project:write("a.svg", linking("data:image/png;base64,AAAA"))
    assert.matches("a.svg, in a picture that it embeds", project:eval_error('gmm.image.load("a.svg")'))
  end)

  it("finds a size that is not stated, without drawing a huge one", function()
    local function sized(attributes)
      project:write("a.svg", (svg(""):gsub('width="4" height="2"', attributes)))
      return 'return gmm.image.load("a.svg").height'
    end
    assert.equal(24, project:eval(sized('width="3em" height="24" viewBox="0 0 30000 20000"')))
    assert.matches("a.svg: it is over 16384 pixels a side", project:eval_error(sized('width="2000em" height="2000em"')))
  end)

  it("reads nothing that a script may not", function()
    local other = Project.new({ ["secret.png"] = RED })
    local function refusal(drawing)
      project:write("a.svg", drawing)
      return project:eval_error('return gmm.image.load("a.svg").width')
    end
    assert.matches("allow%-read", refusal(linking("file://" .. other:path("secret.png"))))
    assert.matches("does not use the network", refusal(linking("https://pictures.invalid/a.png")))
    assert.matches('a.svg: the picture "gone.png" is missing', refusal(linking("gone.png")), 1, true)
    assert.matches("<use> refers to another file", refusal(svg('<use href="b.svg#c"/>')))
    assert.matches("linked over 4 deep", refusal(linking("a.svg")))
    assert.matches("a.svg: it is 20000x2; the limit", refusal((svg(""):gsub('"4"', '"20000"'))))
    assert.matches("a.svg: rsvg%-convert exited", refusal("<svg"))
    -- Only the renderer sees a link that an entity spells, and it can open no file.
    local entity = [[<!DOCTYPE svg [<!ENTITY e "&#60;image xmlns='http://www.w3.org/2000/svg'
      width='4' height='2' h&#114;ef='%s'/>">]>]]
    local embedded = "data:image/png;base64," .. other:sh("base64 -w0 secret.png").stdout
    for link, alpha in pairs({ [embedded] = 255, ["file://" .. other:path("secret.png")] = 0 }) do
      project:write("a.svg", svg("&e;", entity:format(link)))
      assert.equal(alpha, project:eval('return select(4, gmm.image.load("a.svg"):pixel(1, 1))'))
    end
  end)

  it("says what depends on the machine, or is not drawn", function()
    project:write("art2/a.svg", svg('<style>@import "b.css";</style><text fill="var(--a)">a</text><flowRoot/>'))
    local _, said = project:ok("pack", "art2", "-o", "out")
    assert.matches("CSS variables.*<flowRoot> is not drawn.*styles refer to another file.*this machine's fonts", said)
  end)
end)
