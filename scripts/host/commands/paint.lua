local build = require("host.commands.build")
local check = require("engine.check")
local path = require("engine.path")
local sessions = require("host.session")

---@type gmm.Command
return {
  summary = "Start paint-overs of a pipeline's sprites, or accept their models' changes",
  operands = { "FILE", "[SPRITE...]" },
  options = { { "--accept", "record that the drawings (all, or those named) fit their models as they are now" } },
  plan = build.plan,
  main = function(args)
    local console, host = require("host.console"), require("native.host")
    local json = require("native.json")
    if not args.accept and not args.sprite[1] then
      check.fail("name the sprites to paint over, or give --accept; see `gmm paint --help`")
    end
    local plan = build.plan(args)
    local session <close> = sessions.open(args, plan, sessions.cache_folder(args, plan))
    local changes = session:call("jobs.paint", "run", { args = args, edits = plan.edits })
    if not changes[1] then
      check.fail(
        args.accept and "there is no such paint-over to accept" or "that is painted already, so its file stays"
      )
    end
    local shown = json.array({})
    for i, change in ipairs(changes) do
      change.file = host.resolve(path.join(plan.root, change.file))
      shown[i] = console.path(change.file)
      local relative = path.inside(plan.root, change.file)
      if change.png and not (path.is_plain(relative) and not host.kind(change.file)) then
        check.fail("will not write %s: a paint-over is a new, visible file inside the project", shown[i])
      end
    end
    require("host.project").update_edits(plan.edits, function(content)
      content.paint_overs = content.paint_overs or {}
      for _, change in ipairs(changes) do
        content.paint_overs[change.key] = change.record
      end
    end)
    for i, change in ipairs(changes) do
      if change.png then
        host.make_folder(path.folder(change.file))
        host.replace(change.file, change.png)
      end
      console.note("%s %s", change.png and "wrote" or "accepted", shown[i])
    end
    console.result({ outputs = shown })
  end,
}
