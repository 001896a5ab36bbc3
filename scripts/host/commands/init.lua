local check = require("engine.check")
local path = require("engine.path")

--- Each template's files, under a folder of the installed data. `art` is a pipeline that makes the other's inputs.
--- `ignored` is what its engine leaves in the project.
local TEMPLATES = {
  starter = { folder = "templates/starter", glob = "**", pipeline = "pipelines/main.lua" },
  game = {
    folder = "templates/game",
    glob = "**",
    pipeline = "pipelines/game.lua",
    art = "pipelines/art.lua",
    ignored = "/node_modules/\n",
  },
  love = { folder = "templates/love", glob = "**", pipeline = "pipelines/game.lua" },
  homestead = {
    folder = ".",
    glob = "{models/**,pipelines/homestead.lua}",
    except = "models/colony/**",
    pipeline = "pipelines/homestead.lua",
  },
  colony = { folder = ".", glob = "{models/colony/**,pipelines/colony.lua}", pipeline = "pipelines/colony.lua" },
  godot = { folder = "templates/godot", glob = "**", pipeline = "pipelines/world.lua", ignored = "/.godot/\n" },
}

--- Where the annotated library is copied, for editors that use lua-language-server.
local API = ".gmm-api"

local EDITOR_SETTINGS = {
  ["runtime.version"] = "Lua 5.4",
  ["runtime.builtin"] = { io = "disable", os = "disable", debug = "disable" },
  ["workspace.library"] = { API },
  ["workspace.ignoreDir"] = { "assets", API },
  ["workspace.checkThirdParty"] = false,
}

---@param args table<string, any>
local function main(args)
  local console = require("host.console")
  local host = require("native.host")
  local project = require("host.project")
  local text = require("native.text")

  local root, kept = host.resolve(args.dir or "."), {}
  if host.kind(root) == "file" then
    check.fail("%s: this is a file, not a folder", args.dir)
  end
  local function write(name, bytes)
    host.make_folder(path.folder(path.join(root, name)))
    host.replace(path.join(root, name), bytes)
  end
  local function offer(name, bytes)
    local file = path.join(root, name)
    if not host.kind(file) and not host.is_link(file) then
      write(name, bytes)
    elseif host.kind(file) ~= "file" or host.read(file) ~= bytes then
      table.insert(kept, name)
    end
  end

  -- A project that has pipelines already gets only what editors need, unless a template is asked for.
  local template = args.template or project.find_root(root) ~= root and TEMPLATES.starter
  if template then
    local source = path.join(host.data_folder(), template.folder)
    if not host.kind(path.join(source, template.pipeline)) then
      check.fail("the template is missing from %s; install gmm with its share folder", source)
    end
    for _, name in ipairs(host.glob(source, template.glob)) do
      if not (template.except and text.matches(template.except, name)) then
        offer(name, host.read(path.join(source, name)))
      end
    end
    -- Only the pipeline's own outputs, since people keep their art in assets/ too.
    local out = "assets/" .. path.stem(template.pipeline)
    local foreign = host.glob(path.join(root, out), "**")[1]
      and not host.kind(path.join(root, out .. "/.gmm-outputs.json"))
    offer(".gitignore", (foreign and "" or "/" .. out .. "/\n") .. (template.ignored or ""))
  end
  offer(".luarc.json", require("native.json").encode(EDITOR_SETTINGS, 2))
  host.remove_folder(path.join(root, API))
  write(API .. "/.gitignore", "*\n")
  for _, name in ipairs(text.embedded_paths("{engine,gmm,ops,types}/**.lua")) do
    write(path.join(API, name), text.embedded(name))
  end
  write(API .. "/types/options.lua", require("jobs.help.option_types")())

  if #kept > 0 then
    console.note("left as they were: %s", table.concat(kept, ", "))
  end
  if template then
    local function shown(name)
      return console.path(path.join(root, name))
    end
    local first = template.art and ("gmm build %s -o %s, then "):format(shown(template.art), shown("art")) or ""
    console.note("next: %sgmm build %s", first, shown(template.pipeline))
  else
    console.note("set up editor completion in %s", console.path(root))
  end
end

---@type gmm.Command
return {
  summary = "Start a project, or set up editor completion in one",
  operands = { "[DIR]" },
  options = {
    {
      "--template",
      "starter (the default); a small game: game (Phaser), godot or love; a larger scene: homestead or colony",
      value = "NAME",
      parse = function(name)
        return check.member(TEMPLATES, name, "template")
      end,
    },
  },
  main = main,
}
