local arguments = require("gmm.cli.arguments")
local check = require("gmm.check")
local path = require("gmm.path")

--- A parser for a repeated PART=VALUE.
---@param example string
---@param read fun(text: string): any nil for what it cannot read
---@return fun(text: string, flag: string, earlier?: table): table
local function by_part(example, read)
  return function(text, flag, earlier)
    local values, part, value = earlier or {}, text:match("^(.+)=([^=]+)$")
    values[part or ""] = part and read(value) or check.fail('%s takes the form %s, not "%s"', flag, example, text)
    return values
  end
end

---@param text string
---@return number[]?
local function box(text)
  local numbers = {}
  for _, word in ipairs({ text:match("^([^,]+),([^,]+),([^,]+),([^,]+)$") }) do
    numbers[#numbers + 1] = tonumber(word)
  end
  return #numbers == 4 and numbers or nil
end

---@param text string
---@param flag string
---@return string
local function facing(text, flag)
  return (text == "left" or text == "right") and text or check.fail('%s takes left or right, not "%s"', flag, text)
end

---@param rig gmm.Rig
---@return string
local function describe(rig)
  local state, lines, placed = rig:state(), {}, 0
  for _, bone in ipairs(state.bones) do
    local placement = rig:layout().parts[bone.name]
    if placement then
      placed = placed + 1
      local doubt = placement.sure and "" or ("; doubtful (%.2f)"):format(placement.confidence)
      lines[placed] = ("%s: %s on %s%s\n"):format(bone.name, bone.role, bone.parent, doubt)
    end
  end
  local faces = state.facing and ", facing " .. state.facing or ""
  return table.concat(lines) .. ("%d of %d parts placed%s\n"):format(placed, #state.parts, faces)
end

---@type gmm.Command
return {
  summary = "Turn a character's parts into an animated Spine and DragonBones skeleton",
  operands = {},
  options = {
    { "--reference", "a picture of the whole character", value = "FILE", required = true },
    { "--parts", "a folder with an image of each part", value = "DIR" },
    { "--sheet", "or one picture with the parts in a grid", value = "FILE" },
    { "-o --out", "the output folder", value = "DIR", required = true },
    { "--name", "of the exports, and of the rig in the edits file (default: rig)", value = "NAME" },
    { "--grid", "the sheet's columns and rows (default: 4x4)", value = "CxR", parse = arguments.size },
    { "--names", "the sheet's cells, row by row (default: a humanoid's)", value = "PART,...", parse = arguments.words },
    { "--holes", "on a sheet, clear background that a part encloses" },
    {
      "--hint",
      "a box round a part; may be repeated",
      value = "PART=X,Y,W,H",
      parse = by_part("head=40,0,90,80", box),
    },
    { "--role", "a part's role; may be repeated", value = "PART=ROLE", parse = by_part("p3=foot", tostring) },
    { "--parent", "a part's parent; may be repeated", value = "PART=PART", parse = by_part("hat=head", tostring) },
    { "--facing", "left or right (default: found)", value = "SIDE", parse = facing },
    { "--layout", "use this layout.json instead of solving", value = "FILE" },
    { "--edits", "placements, keys and variants (default: REFERENCE.edits.json)", value = "FILE" },
    {
      "--frames",
      "also pack the animations as sprites this tall",
      value = "HEIGHT",
      parse = arguments.integer(8, 2048),
    },
  },
  plan = function(args)
    local host = require("gmm.native.host")
    if (args.parts == nil) == (args.sheet == nil) then
      arguments.as_usage(check.fail, "give --parts or --sheet")
    elseif args.parts and (args.grid or args.names or args.holes) then
      arguments.as_usage(check.fail, "--grid, --names and --holes need --sheet")
    elseif args.edits and host.kind(args.edits) ~= "file" then
      check.fail("%s: no such file", args.edits)
    end
    local edits = args.edits or require("gmm.cli.project").beside(args.reference, "edits")
    return {
      out = host.resolve(args.out),
      command = "rig",
      sources = { args.reference, args.parts or args.sheet },
      name = args.name,
      edits = host.resolve(edits),
      reads = { edits, args.layout },
    }
  end,
  run = function(args)
    local gmm, bones = require("gmm"), {}
    for _, field in ipairs({ "role", "parent" }) do
      for part, value in pairs(args[field] or {}) do
        bones[part] = bones[part] or {}
        bones[part][field] = value
      end
    end
    local rig = gmm.rig({
      name = args.name,
      reference = gmm.image.load(args.reference),
      parts = args.parts and gmm.image.load_folder(args.parts),
      sheet = args.sheet and gmm.image.load(args.sheet),
      segment = args.sheet and { grid = args.grid, names = args.names, holes = args.holes },
      layout = args.layout and gmm.json.decode(require("gmm.files").read_text(args.layout), args.layout),
      hints = args.hint,
      facing = args.facing,
      bones = bones,
    })
    for file, content in pairs(rig:files(".")) do
      gmm.output(file, content)
    end
    local status = not next(rig:layout().parts) and 1 or nil
    if args.frames and not status then
      gmm.output(path.join("frames", rig.name), gmm.pack(rig:frames({ height = args.frames })))
    end
    for _, finding in ipairs(rig:findings()) do
      -- A pair of boots may well be one drawing twice.
      status = finding.level == "error" and finding.check ~= "duplicate" and 1 or status
    end
    return { findings = rig:findings(), confidence = rig:layout().confidence, text = describe(rig), status = status }
  end,
}
