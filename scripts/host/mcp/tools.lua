--- The tools as an agent is told of them.

local json = require("native.json")

---@class gmm.McpTool
---@field name string
---@field description string
---@field inputSchema table
---@field annotations table<string, boolean>

---@param description string
---@return table
local function text(description)
  return { type = "string", description = description }
end

---@param description string
---@return table
local function texts(description)
  return { type = "array", items = { type = "string" }, description = description }
end

---@param minimum integer
---@param maximum integer
---@param description string
---@return table
local function whole(minimum, maximum, description)
  return { type = "integer", minimum = minimum, maximum = maximum, description = description }
end

local PIPELINE = text("Its file, from the project's root. Not needed if the project has only one.")
local SIZE = whole(16, 2048, "The longest side of a still picture, in pixels; 768 by default.")
local READS = { readOnlyHint = true, openWorldHint = false }
local WRITES = { readOnlyHint = false, destructiveHint = false, openWorldHint = false }
local REPLACES = { readOnlyHint = false, destructiveHint = true, openWorldHint = false }
local SPENDS = { readOnlyHint = false, destructiveHint = true, openWorldHint = true }

local tools = {} ---@type gmm.McpTool[]

---@param name string
---@param annotations table<string, boolean>
---@param description string
---@param properties table<string, table>
---@param ... string the arguments that are required
local function declare(name, annotations, description, properties, ...)
  local schema =
    { type = "object", properties = properties, required = json.array({ ... }), additionalProperties = false }
  table.insert(tools, { name = name, description = description, inputSchema = schema, annotations = annotations })
end

declare(
  "intake",
  READS,
  "Start here. Says what is missing before a pipeline can be built (files, keys, approvals, paid calls), its review "
    .. "mode and parameters, and what to ask the user. Free.",
  { pipeline = PIPELINE }
)
declare("import_file", REPLACES, "Saves a picture, clip, model, shader or Lua script in the project.", {
  path = text("Where, from the project's root, such as art/hero.png or pipelines/hero.lua."),
  text = text("The content of a text file."),
  base64 = text("Or the content of any file, up to 64 MiB."),
  replace = { type = "boolean", description = "Overwrite another file that is there. Ask the user first." },
}, "path")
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
declare("status", READS, "How the last build or bake stands, and how many paid calls are left.", {})
declare("wait", READS, "Waits for the build or bake to end, then gives its status. If it still runs, call again.", {
  seconds = whole(1, 600, "The longest wait; 45 by default."),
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
  path = text("From the project's root."),
  size = SIZE,
}, "path")
declare(
  "approve",
  WRITES,
  "Approves pieces as review last showed them, withdraws an approval, or asks for a new take. Free: the next build "
    .. "acts on it.",
  {
    pipeline = PIPELINE,
    ids = texts("Names or globs, such as hero/turn or hero/*."),
    action = { type = "string", enum = { "approve", "withdraw", "redo" }, description = "approve by default." },
  },
  "ids"
)
declare(
  "edit",
  WRITES,
  "Makes one change in the pipeline's edits file. Give mode; or id with one of prompt, pick, take, use and reset; or "
    .. "param; or path. A change that breaks the pipeline is undone. Free, though it may make paid pieces stale.",
  {
    pipeline = PIPELINE,
    mode = { type = "string", enum = { "auto", "manual" }, description = "In manual, each piece waits for approval." },
    id = text("A piece of generated art."),
    prompt = text("Its new wording."),
    pick = whole(0, 1 << 24, "The frame of the turn to use for this direction, from 0."),
    take = whole(1, 1 << 24, "The take to use."),
    use = text("A file in the project to use in its place."),
    reset = { type = "boolean", description = "Forget its prompt, pick and file." },
    param = text("A parameter or option that intake lists, to set to value."),
    path = texts(
      'Keys of any other entry, to set to value. A rig\'s hint: ["rigs", RIG, "hints", PART], [x, y, w, h].'
    ),
    value = { description = "For param or path. Leave it out to remove the entry." },
  }
)
declare(
  "bake",
  WRITES,
  "Starts baking a 3D model (Lua, glTF, FBX, OBJ or VOX) into isometric sprites under assets/bakes/. Then call wait, "
    .. "which returns a preview. Free.",
  {
    model = text("Its file, from the project's root."),
    turns = whole(1, 360, "Facings."),
    options = texts('Further options of `gmm bake`, such as ["--tile", "64", "--outline", "-D", "barrel.height=1.2"].'),
  },
  "model"
)

return tools
