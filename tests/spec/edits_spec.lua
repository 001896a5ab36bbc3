-- Random edits to a project that does all that a cache of Lua could miss. After each, the incremental build must
-- equal a clean one in which nothing runs in a worker. GMM_EDITS sets how many, and GMM_SEED which.
local Project = require("support.project")

-- <a|b|c> is a place that an edit changes.
local FILES = {
  ["kit/state.lua"] = [[
    local state = { count = <0|1>, height = <0.3|0.4>, sizes = { 0.2, <0.3|0.5> }, memo = {} }
    local hidden = <1|2>
    function state.bump() hidden = hidden + 1 end
    function state.peek() return hidden end
    function state.cached(n) state.memo[n] = state.memo[n] or state.count + n; return state.memo[n] end
    <|-- a comment\n>function state.post(m) m:box({ size = { 0.1, <0.1|0.2>, state.height } }) end
    return state]],
  ["kit/late.lua"] = "return { width = <0.2|0.4|0.6> }",
  ["data/size.txt"] = "<0.2|0.3|0.4>",
  ["data/which.txt"] = "data/<size|other>.txt",
  ["data/other.txt"] = "<0.5|0.6>",
  ["data/skin.bmp"] = "BM:\0\0\0\0\0\0\0006\0\0\0(\0\0\0\1\0\0\0\1\0\0\0\1\0\24\0"
    .. ("\0"):rep(24)
    .. "<AAz|zAA|AzA>\0",
  ["models/a_writer.lua"] = [[
    local iso, state = require("gmm.iso"), require("kit.state")
    return iso.model({ variants = 2, build = function(m)
      <|state.count = state.count + 1|state.bump()|state.sizes[1] = 0.45|TALL = 0.7|state.cached(2)>
      <||iso.materials({ brick = { color = "#20c0c0" } })>
      m:box({ size = { 0.3, 0.3, 0.2 + state.count / 10 }, material = "<stone|jade|brick>" })
    end })]],
  ["models/b_reader.lua"] = [[
    local iso, state = require("gmm.iso"), require("kit.state")
    <|iso.materials({ stone = { from = "stone", tone = 0.5 } })>
    return iso.model({ frames = 2, turns = <1|2>, params = { sizes = state.sizes, lift = <0|0.1> },
      build = function(m, p)
      state.post(m)
      m:box({ at = { 0, 0, p.lift }, size = { p.sizes[1], p.sizes[2], TALL or 0.1 * state.peek() },
        material = "brick" })
      m:point("top", { state.count, p.frame, <0|state.cached(2)|math.random()|p.sizes == state.sizes and 1 or 2> })
    end })]],
  ["models/c_files.lua"] = [[
    local gmm = require("gmm")
    return gmm.iso.model({ build = function(m)
      local size = tonumber(gmm.read(gmm.read("data/which.txt")))
      m:box({ size = { size, require("kit.late").width, #gmm.glob("data/*.txt") / 10 }, material = <"jade"|"striped"|
        { texture = "data/skin.bmp" }|{ pattern = "stripes", color = "#808080" }|{ from = "jade", tone = 0.7 }> })
      m:light({ kind = "lamp", at = { 0, 0, gmm.exists("data/extra.txt") and 1 or gmm.param("lamp", <0.5|0.6>) } })
    end })]],
  ["steps/mark.lua"] = [[
    local gmm, state = require("gmm"), require("kit.state")
    return gmm.step({ options = { gain = gmm.option.number(<1|2>) }, run = function(image, options)
      <|state.count = state.count + 1|state.bump()|options.gain = options.gain + 1>
      local size = tonumber(gmm.read("data/size.txt"))
      return gmm.image.new(2, 1, function(x)
        return image.width * options.gain % 256, state.count + state.peek(), 255 * <size|math.random()|(TALL or 0)>
      end)
    end })]],
  ["pipelines/p.edits.json"] = [[{ "version": 1, "tweaks": {
    <|"material.jade.color": { "value": "#ff8000" }|"b_reader.lift": { "value": 0.3 }|"lamp": { "value": 2 }> } }]],
  ["pipelines/p.lua"] = [[
    local gmm, state, mark = require("gmm"), require("kit.state"), require("steps.mark")
    if gmm.param("plain", false) then -- a replaced function keeps everything in the main state
      local abs = math.abs
      math.abs = function(x) return abs(x) end
    end
    local shade, width = <0.6|0.9>, <0.2|0.5>
    <|TALL = 0.5|state.height = 0.9|state.bump()|function string.twice(s) return s .. s end>
    gmm.iso.patterns({ stripes = { size = 0.2, resolution = 4,
      paint = function(u) return u > 0.5 and shade or 1 end } })
    gmm.iso.materials({ jade = { color = "<#40a070|#a04070>" }, striped = { from = "jade", pattern = "stripes" } })
    local models = gmm.iso.load("models/*.lua")
    models[#models + 1] = gmm.iso.model({ name = "local", variants = 2, build = function(m)
      m:box({ size = { width, 0.2, #(string.twice and ("a"):twice() or "a") / 5 } })
    end })
    local set = gmm.iso.bake(models, { tile = 16, rays = 16, stamp = false })
    <|set:get(set.names[3])|width = width + 0.1>
    local changing = set:map(function() <|width = width + 0.05|state.height = state.height + 0.05> end)
    gmm.output("atlas", gmm.pack(<set|changing|{ set, marked = mark(changing) }>))
    gmm.output("marked", mark(mark(set), { gain = <1|3> }))
    local measure = gmm.step({ run = function(image) return { width = width, hash = image:hash() } end })
    gmm.output("before.json", measure(gmm.image.load("data/skin.bmp")))
    width = width * <1|2>
    gmm.output("after.json", function() return measure(gmm.image.load("data/skin.bmp")) end)]],
}

describe("after random edits", function()
  local project, places, seed = Project.new(), {}, tonumber(os.getenv("GMM_SEED") or 1)
  local PLACE = "<([^<>]*|[^<>]*)>"
  local chosen = {}
  for name, text in pairs(FILES) do
    chosen[name] = {}
    for choices in text:gmatch(PLACE) do
      table.insert(chosen[name], 1)
      table.insert(places, { name = name, at = #chosen[name], count = select(2, choices:gsub("|", "")) + 1 })
    end
  end
  table.sort(places, function(a, b)
    return a.name < b.name or a.name == b.name and a.at < b.at
  end)

  local function write(name)
    local at = 0
    local text = FILES[name]:gsub(PLACE, function(choices)
      at = at + 1
      local list = {}
      for choice in (choices .. "|"):gmatch("([^|]*)|") do
        list[#list + 1] = choice:gsub("\\n", "\n")
      end
      return list[chosen[name][at]]
    end)
    project:write(name, text)
  end

  it("an incremental build equals a clean one", function()
    math.randomseed(seed)
    for name in pairs(FILES) do
      write(name)
    end
    local rounds, different, last, history = tonumber(os.getenv("GMM_EDITS") or 40), 0, nil, {}
    for round = 1, rounds do
      for _ = 1, math.random(2) do
        local place = places[math.random(#places)]
        -- Half the edits go back to the harmless first choice, or soon nothing would be cached.
        local choice = chosen[place.name][place.at] > 1 and math.random(2) == 1 and 1 or math.random(2, place.count)
        chosen[place.name][place.at] = choice
        write(place.name)
        table.insert(history, ("%s %d=%d"):format(place.name, place.at, choice))
      end
      if round % 7 == 0 then
        project:sh("rm data/extra.txt || touch data/extra.txt")
      end
      project.program = round % 10 == 0 and Project.SANITIZED or Project.OPTIMISED
      local result = project:ok("build", "pipelines/p.lua", "-o", "out", "-j", tostring(math.random(4)))
      project.program = Project.OPTIMISED
      local clean = project:ok("build", "pipelines/p.lua", "-o", "clean", "--no-cache", "-D", "plain=true")
      local made = project:snapshot("out")
      assert.same(project:snapshot("clean"), made, table.concat(history, ", "))
      assert.same(clean.warnings, result.warnings)
      different, last = different + (pcall(assert.same, last, made) and 0 or 1), made
    end
    assert.is_true(different > rounds / 2)
  end)
end)
