local Project = require("support.project")

describe("the homestead's light", function()
  local project = Project.new()
  project.program = Project.OPTIMISED
  project:sh(("cp -r %s/models ."):format(Project.quote(Project.checkout)))
  project:write("light_checks.lua", Project.shell("cat tests/support/light_checks.lua"))
  project:write(
    "pipelines/homestead.lua",
    Project.shell("cat pipelines/homestead.lua") .. '\ngmm.output("checks.json", require("light_checks")(scenes()))'
  )
  project:ok("build", "pipelines/homestead.lua", "--only", "checks.json")

  for _, check in ipairs(project:json("assets/homestead/checks.json")) do
    local name, least, most, value, control = table.unpack(check)
    it(name, function()
      assert.is_true(value >= least and value <= most, ("%g is not from %g to %g"):format(value, least, most))
      assert.is_false(control >= least and control <= most, ("the control passes too, with %g"):format(control))
    end)
  end
end)
