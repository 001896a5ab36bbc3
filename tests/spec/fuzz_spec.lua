-- A short run of each fuzz target. tests/release/fuzz.sh is the long one.
local Project = require("support.project")
local driver = require("fuzz.driver")

local CASES = {
  ["calls.generated"] = 60,
  ["calls.models"] = 200,
  ["calls.rigs"] = 40,
  ["calls.shaders"] = 40,
  ["commands.agent"] = 60,
  ["commands.options"] = 20,
  ["commands.records"] = 20,
  ["commands.studio"] = 60,
  ["files.clips"] = 60,
  ["files.gltf"] = 200,
  ["files.models"] = 40,
}

describe("the fuzzer", function()
  it("watches every native module that the sandbox can reach", function()
    local watched = Project.shell("grep -rhE 'fuzz[.](natives|watch)' tests/fuzz")
    for name in Project.shell("grep -E 'X.*GMM_(IN_SANDBOX|IN_ALL|PURE)' runtime/lua/modules.h"):gmatch("X%((%w+)") do
      assert.matches("%f[%w]" .. name .. "%f[%W]", watched)
    end
  end)

  for _, target in ipairs(driver.targets()) do
    it("finds no crash, leak, hang or raw error in " .. target, function()
      local faults, accepted = driver.run(target, 1, 1, CASES[target] or 300)
      assert.equal("", table.concat(faults, "\n"))
      assert.is_true(accepted > 0)
    end)
  end
end)
