local arguments = require("host.arguments")
local check = require("engine.check")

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
    local host = require("native.host")
    if (args.parts == nil) == (args.sheet == nil) then
      arguments.as_usage(check.fail, "give --parts or --sheet")
    elseif args.parts and (args.grid or args.names or args.holes) then
      arguments.as_usage(check.fail, "--grid, --names and --holes need --sheet")
    elseif args.edits and host.kind(args.edits) ~= "file" then
      check.fail("%s: no such file", args.edits)
    end
    local edits = args.edits or require("host.project").beside(args.reference, "edits")
    return {
      out = host.resolve(args.out),
      command = "rig",
      sources = { args.reference, args.parts or args.sheet },
      name = args.name,
      edits = host.resolve(edits),
      reads = { edits, args.layout },
    }
  end,
}
