--- The tools as an agent is told of them, and the check of their arguments.

local check = require("engine.check")
local json_schema = require("host.mcp.json_schema")
local option = require("engine.option")
local schema = require("engine.schema")

---@class gmm.McpTool
---@field name string
---@field description string
---@field inputSchema table
---@field annotations table<string, boolean>

---@param help string
---@param required? boolean
---@return gmm.Option
local function text(help, required)
  return option.text(nil, { help = help, required = required })
end

---@param help string
---@param required? boolean
---@return gmm.Option
local function texts(help, required)
  return option.list(nil, { of = option.text(), count = { 1 }, help = help, required = required })
end

---@param min integer
---@param max integer
---@param help string
---@param default? integer
---@return gmm.Option
local function whole(min, max, help, default)
  return option.integer(default, { min = min, max = max, help = help })
end

local PIPELINE = text("Its file, from the project's root. Not needed if the project has only one.")
local SIZE = whole(16, 2048, "The longest side of a still picture, in pixels; 768 by default.")
local REVIEW = require("ops.gen.options").PROJECT.options.review
local READS = { readOnlyHint = true, openWorldHint = false }
local WRITES = { readOnlyHint = false, destructiveHint = false, openWorldHint = false }
local REPLACES = { readOnlyHint = false, destructiveHint = true, openWorldHint = false }
local SPENDS = { readOnlyHint = false, destructiveHint = true, openWorldHint = true }

---@class gmm.mcp.tools
local tools = {
  list = {}, ---@type gmm.McpTool[]
  options = {}, ---@type table<string, gmm.Schema>
}

---@param name string
---@param annotations table<string, boolean>
---@param description string
---@param options table<string, gmm.Option>
local function declare(name, annotations, description, options)
  tools.options[name] = schema.new(options)
  local shape = json_schema(tools.options[name])
  table.insert(tools.list, { name = name, description = description, inputSchema = shape, annotations = annotations })
end

--- Raises unless a call's arguments fit. Each must be as its JSON Schema says, so false never stands for nothing.
---@param options gmm.Schema
---@param arguments table<string, any>
function tools.check(options, arguments)
  for name, value in pairs(arguments) do
    local declared = check.member(options.options, name, "argument")
    local form = declared.kind == "any" and declared.of or declared
    form.check(value, name)
  end
  for i, name in ipairs(options.names) do
    if options.list[i].required and arguments[name] == nil then
      check.fail('the argument "%s" is missing', name)
    end
  end
end

declare(
  "intake",
  READS,
  "Start here. Says what is missing before a pipeline can be built (files, keys, approvals, paid calls), its review "
    .. "mode and parameters, and what to ask the user. Free.",
  { pipeline = PIPELINE }
)
declare("import_file", REPLACES, "Saves a picture, clip, model, shader or Lua script in the project.", {
  path = text("Where, from the project's root, such as art/hero.png or pipelines/hero.lua.", true),
  text = text("The content of a text file."),
  base64 = text("Or the content of any file, up to 64 MiB."),
  replace = option.boolean(nil, "Overwrite another file that is there. Ask the user first."),
})
declare(
  "build",
  SPENDS,
  "Starts building a pipeline and returns at once; then call wait. Without spend it is free, and lists the paid "
    .. "calls that it would make.",
  {
    pipeline = PIPELINE,
    spend = whole(0, 100000, "Paid calls that the user has agreed to. 0 only collects what is already paid for."),
    only = texts("Globs of the outputs to build and pay for; all by default."),
  }
)
local JOB = whole(1, 1 << 30, "The job that build or bake returned; the latest by default.")
declare("status", READS, "How a build or bake stands, and how many paid calls are left.", { job = JOB })
declare("wait", READS, "Waits for the build or bake to end, then gives its status. If it still runs, call again.", {
  job = JOB,
  -- Clients commonly give up on a request after a minute.
  seconds = whole(1, 600, "The longest wait.", 45),
})
declare(
  "review",
  READS,
  "Lists a pipeline's generated art, with the state and next step of each piece, and returns up to 12 pictures. A "
    .. "clip is drawn as a strip of 8 frames. Free.",
  {
    pipeline = PIPELINE,
    ids = texts(
      "Names or globs of pieces to draw and give in full. By default, those that wait for approval are drawn."
    ),
    size = SIZE,
  }
)
declare("look", READS, "Returns any picture or clip in the project, such as an output or an older take.", {
  path = text("From the project's root.", true),
  size = SIZE,
})
declare(
  "approve",
  WRITES,
  "Approves pieces as review last showed them, withdraws an approval, or asks for a new take. Free: the next build "
    .. "acts on it.",
  {
    pipeline = PIPELINE,
    ids = texts("Names or globs, such as hero/turn or hero/*.", true),
    action = option.choice("approve", { choices = { "approve", "withdraw", "redo" }, help = "What to do with them." }),
  }
)
declare(
  "edit",
  WRITES,
  "Makes one change in the pipeline's edits file. Give mode; or id with one of prompt, pick, take, use and reset; or "
    .. "param; or path. A change that breaks the pipeline is refused. Free, though it may make paid pieces stale.",
  {
    pipeline = PIPELINE,
    mode = option.choice(nil, { choices = REVIEW.choices, help = "In manual, each piece waits for approval." }),
    id = text("A piece of generated art."),
    prompt = text("Its new wording."),
    pick = whole(0, 1 << 24, "The frame of the turn to use for this direction, from 0."),
    take = whole(1, 1 << 24, "The take to use."),
    use = text("A file in the project to use in its place."),
    reset = option.boolean(nil, "Forget its prompt, pick and file."),
    param = text("A parameter or option that intake lists, to set to value."),
    path = texts(
      'Keys of any other entry, to set to value. A rig\'s hint: ["rigs", RIG, "hints", PART], [x, y, w, h].'
    ),
    value = option.any(nil, { help = "For param or path. Leave it out to remove the entry." }),
  }
)

local BAKING = {
  model = text("Its file, from the project's root.", true),
  options = texts('Flags of `gmm bake`, such as ["--max-size", "512", "-D", "barrel.height=1.2"].'),
}
for _, flag in ipairs(require("host.commands.bake").options) do
  if flag.declared then
    BAKING[flag.key] = flag.declared
  end
end
declare(
  "bake",
  WRITES,
  "Starts baking a 3D model (Lua, glTF, FBX, OBJ or VOX) into isometric sprites under assets/bakes/. Then call wait, "
    .. "which returns a preview. Free.",
  BAKING
)

return tools
