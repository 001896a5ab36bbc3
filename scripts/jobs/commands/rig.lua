--- The sandbox's half of `gmm rig`.

local gmm = require("gmm")
local path = require("engine.path")

---@param rig gmm.Rig
---@return string
local function describe(rig)
  local state, lines, placed = rig:state(), {}, 0
  for _, bone in ipairs(state.bones) do
    local placement = rig:layout().parts[bone.name]
    if placement then
      placed = placed + 1
      local doubt = placement.sure and ""
        or placement.guessed and "; hidden, so a guess"
        or ("; doubtful (%.2f)"):format(placement.confidence)
      lines[placed] = ("%s: %s on %s%s\n"):format(bone.name, bone.role, bone.parent, doubt)
    end
  end
  local faces = state.facing and ", facing " .. state.facing or ""
  return table.concat(lines) .. ("%d of %d parts placed%s\n"):format(placed, #state.parts, faces)
end

---@param args table<string, any>
---@return table? report
return function(args)
  local bones = {}
  for _, field in ipairs({ "role", "parent" }) do
    for part, value in pairs(args.by_part[field] or {}) do
      bones[part] = bones[part] or {}
      bones[part][field] = value
    end
  end
  local rig = gmm.rig({
    name = args.rig.name,
    reference = args.reference and gmm.image.load(args.reference),
    layered = args.layered,
    layers = args.layers,
    parts = args.parts and gmm.image.load_folder(args.parts),
    sheet = args.sheet and gmm.image.load(args.sheet),
    segment = args.segment,
    layout = args.layout and gmm.json.decode(require("engine.files").read_text(args.layout), args.layout),
    hints = args.by_part.hint,
    facing = args.rig.facing,
    spine = args.rig.spine,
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
end
