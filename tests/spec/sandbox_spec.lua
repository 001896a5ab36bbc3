local Project = require("support.project")

describe("the sandbox", function()
  local project = Project.new({
    ["lib/shared.lua"] = "loads = (loads or 0) + 1; return { roll = math.random(1000000) }",
    ["lib/folder/init.lua"] = "return 'folder'",
    ["lib/loop.lua"] = "return require('lib.loop')",
    ["lib/helper.lua"] = "return function(x)\n  return x.field + 1\nend",
    ["lib/broken.lua"] = "local a = 1\nlocal b = = 2",
  })

  it("has no way to the machine, and says what to use instead", function()
    local said = project:eval([[
      local said = {}
      for _, name in ipairs({ "io", "os", "debug", "package", "dofile", "loadfile" }) do
        said[name] = select(2, pcall(function() return _G[name] end))
      end
      for _, name in ipairs({ "io", "gmm.native.host", "gmm.native.session", "gmm.cli.folder" }) do
        said["require " .. name] = select(2, pcall(require, name))
      end
      said.bytecode, said.dump = select(2, load("\27Lua", "chunk", "b")), type(string.dump)
      return said]])
    assert.matches("gmm.read", said.io)
    assert.matches("attempt to load a binary chunk", said.bytecode)
    assert.equal("nil", said.dump)
    said.bytecode, said.dump = nil, nil
    for name, message in pairs(said) do
      assert.matches(name:find("^require") and "unknown module" or "is not available", message)
    end
  end)

  it("cannot read keys from the environment's file", function()
    local own = Project.new({ ["pipelines/p.lua"] = 'print(pcall(require("gmm").read, "/proc/self/environ"))' })
    local said = own:sh('ARK_API_KEY=sk-test-1 "$gmm" build pipelines/p.lua --allow-read /proc').stderr
    assert.matches("^true\t\n", said)
  end)

  it("writes only under the output folder", function()
    for _, name in ipairs({ "../x.txt", project:path("x.txt"), "a/../../x.txt", ".gmm-outputs.json", "a\\\\b", "" }) do
      assert.matches("eval.lua:1: .* cannot be an output", project:eval_error(("gmm.output('%s', 'x')"):format(name)))
    end
    local bundle = "gmm.output('a', { files = function() return { ['a/../../x.txt'] = 'x' } end })"
    assert.matches("cannot be an output", project:eval_error(bundle))
    assert.equal("", project:sh("find . -name x.txt").stdout)
  end)

  it("is not led by a project's links to other files, unless -o names the link", function()
    for link, target in pairs({ assets = "../away", ["assets/p"] = "../.git", ["assets/p/in"] = "../../../away" }) do
      local cloned = Project.new({ ["pipelines/p.lua"] = 'require("gmm").output("in/a/b.txt", "")' })
      cloned:sh(("mkdir -p ../away .git .gmm $(dirname %s); ln -s %s %s"):format(link, target, link))
      cloned:sh("echo kept >.git/a.pack; ln -s ../.git .gmm/gmm-steps")
      assert.matches("name the folder with -o", cloned:fails("build", "pipelines/p.lua"), 1, true)
      assert.equal(".git/a.pack\n", cloned:sh("find ../away .git -mindepth 1").stdout)
      cloned:ok("build", "pipelines/p.lua", "-o", link)
    end
    local linked = Project.new({ ["pipelines/p.lua"] = 'require("gmm").output("a.txt", "a")' })
    linked:sh("mkdir -p game/art; ln -s game/art assets")
    linked:ok("build", "pipelines/p.lua")
    assert.equal("a", linked:read("game/art/p/a.txt"))
  end)

  it("loads a module once, from the project's root", function()
    local code = "return { require('lib.shared') == require('lib/shared'), loads, require('lib.folder') }"
    assert.same({ true, 1, "folder" }, project:eval(code))
  end)

  it("names the file, the line and the cause", function()
    for code, message in pairs({
      ["\nrequire('lib.shard')"] = 'pipelines/eval.lua:2: unknown module "lib.shard"; did you mean "lib.shared"?',
      ["require('lib.loop')"] = "lib/loop.lua:1: lib/loop.lua requires itself",
      ["require('lib.broken')"] = "lib/broken.lua:2: unexpected symbol",
      ["require('lib.helper')({})"] = "(field 'field')\n  from pipelines/eval.lua:1",
      ["gmm.outptu()"] = 'eval.lua:1: unknown part of gmm "outptu"; did you mean "output"?',
      ["\n\ngmm.image.new(0 / 0, 1)"] = "eval.lua:3: width must be",
      ["gmm.output('a.png', gmm.image.load('no.png'))"] = "eval.lua:1: cannot read",
      ["gmm.output('a.txt', function()\nerror('late') end)"] = "eval.lua:2: late",
      ["gmm.output('a.txt', '')\ngmm.output('A.txt', '')"] = 'eval.lua:2: the output "A.txt" is already declared',
      ["gmm.output('a', '')\ngmm.output('a/b', '')"] = 'eval.lua:2: "a/b" needs a folder',
      ["return gmm.output(('x'):rep(256), '')"] = 'eval.lua:1: "xxx',
      ["gmm.output('a.json', { '\\xff' })"] = 'eval.lua:1: "a.json" holds a string that is not UTF-8',
      ["local function f() return 1 + f() end f()"] = "eval.lua:1: stack overflow",
    }) do
      local said = project:eval_error(code)
      assert.matches(message, said, 1, true)
      assert.equal(1, select(2, said:gsub("gmm: ", "")), said)
    end
  end)

  it("orders keys, sorts stably and shows no addresses", function()
    local result = project:eval([[
      local t, by_pairs, by_next, list = { "x", [0.5] = 1, [true] = 1, b = 1, a = 1, B = 1, ab = 1 }, {}, {}, {}
      for key in pairs(t) do table.insert(by_pairs, key) end
      for key in next, t do table.insert(by_next, key); t[key] = nil end
      for i = 1, 1000 do list[i] = i end
      table.sort(list, function(a, b) return a % 3 < b % 3 end)
      local refusal = select(2, pcall(pairs, { [{}] = 1 }))
      return { by_pairs, by_next, list, tostring({}) == tostring({}) and ("%p"):format(t), refusal }]])
    assert.same({ 0.5, 1, "B", "a", "ab", "b", true }, result[1])
    assert.same(result[1], result[2])
    for i = 2, 1000 do
      local a, b = result[3][i - 1], result[3][i]
      assert.is_true(a % 3 < b % 3 or a % 3 == b % 3 and a < b)
    end
    assert.equal("(null)", result[4])
    assert.matches("order would change", result[5])
  end)

  it("seeds randomness by name, not by what ran before", function()
    local alone = project:eval("return { require('lib.shared').roll, math.random(1000000) }")
    local after = project:eval("local own = math.random(1000000) return { require('lib.shared').roll, own }")
    assert.same(alone, after)
    assert.not_equal(alone[1], alone[2])
    assert.matches("needs a seed", project:eval_error("math.randomseed()"))
  end)

  it("does maths alike whatever instructions the C library may use", function()
    project:eval([[
      local all = {}
      for i = 1, 20000 do
        local x = i / 977
        all[i] = string.pack("dddddd", math.sin(x), math.cos(x), math.exp(x), math.log(x), x ^ 1.7, math.atan(x, 3))
      end
      gmm.output("maths.bin", table.concat(all))]])
    local line = 'GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA "$gmm" build pipelines/eval.lua --no-cache -o plain'
    assert.equal(0, project:sh(line).status)
    assert.same(project:snapshot("assets/eval"), project:snapshot("plain"))
  end)

  it("reads scripts as editors save them", function()
    local code = 'local gmm = require("gmm")\ngmm.output("树 a.txt", [[\none\ntwo]] .. require("模型.木 桶"))\n'
    local saved = Project.new()
    saved:write("我的 游戏/pipelines/农场 1.LUA", "\xef\xbb\xbf" .. code:gsub("\n", "\r\n"))
    saved:write(
      "我的 游戏/模型/木 桶.lua",
      "\xef\xbb\xbf#!/usr/bin/lua\r\nreturn gmm or require('gmm').param('p', '!')\r\n"
    )
    saved:write(
      "我的 游戏/pipelines/农场 1.edits.json",
      '\xef\xbb\xbf{"version":1,\r\n"tweaks":{"p":{"value":"好"}}}\r\n'
    )
    local output = "我的 游戏/assets/农场 1/树 a.txt"
    assert.same({ output }, saved:ok("build", "我的 游戏/pipelines/农场 1.LUA").outputs)
    assert.equal("one\ntwo好", saved:read(output))
    saved:write("pipelines/wide.lua", "\xff\xfer\0e\0")
    assert.matches("wide.lua:1: the file is UTF%-16", saved:fails("build", "pipelines/wide.lua"))
  end)
end)

describe("gmm.once", function()
  it("works once, when first wanted, with random numbers of its own", function()
    local seen = Project.new():eval([[
      local calls, draws = 0, {}
      for i = 1, 2 do
        math.randomseed(1)
        local shared = gmm.once(function() calls = calls + 1; return math.random() end)
        gmm.once(error)
        for _ = 1, i do math.random() end
        draws[i] = shared() + shared()
      end
      return { calls, draws[1] == draws[2] }]])
    assert.same({ 2, true }, seen)
  end)
end)
