local arguments = require("host.arguments")

---@param artefact gmm.Artefact
---@return string
local function detail_of(artefact)
  local pick, takes = artefact.pick, {}
  if pick then
    return ("frame %d of %s%s"):format(pick.frame, pick.clip, pick.automatic and " (automatic)" or "")
  end
  for _, take in ipairs(artefact.takes) do
    takes[#takes + 1] = take.file and take.number ~= artefact.take and take.number or nil
  end
  return (artefact.file or "") .. (takes[1] and (" (other takes: %s)"):format(table.concat(takes, ", ")) or "")
end

---@param listing gmm.Listing
local function show(listing)
  local width = 0
  for _, artefact in ipairs(listing.artefacts) do
    width = math.max(width, utf8.len(artefact.id) or 0)
  end
  io.stdout:write("review mode: ", listing.mode, "\n")
  io.stdout:write(listing.link and "in the studio: " .. listing.link .. "\n" or "")
  for _, artefact in ipairs(listing.artefacts) do
    local padding, blocked = (" "):rep(width - utf8.len(artefact.id)), artefact.state == "blocked"
    local line = ("%s%s  %-10s  %s"):format(
      artefact.id,
      padding,
      artefact.state,
      blocked and artefact.next or detail_of(artefact)
    )
    io.stdout:write(line:match("^.*%S"), "\n")
    io.stdout:write(artefact.error and "  error: " .. artefact.error .. "\n" or "")
    io.stdout:write(artefact.next and not blocked and "  next: " .. artefact.next .. "\n" or "")
  end
end

---@type gmm.Command
return {
  summary = "List a pipeline's generated art, with the state and next step of each piece",
  operands = { "FILE" },
  options = {
    { "--mode", "first set the review mode: auto or manual", value = "MODE" },
    { "--pictures", "also draw each piece into the project's .gmm/review/" },
    arguments.DEFINE,
    arguments.ALLOW_READ,
    { "--json", "print the list as one JSON object" },
  },
  main = function(args)
    local console = require("host.console")
    local host = require("native.host")
    local path = require("engine.path")
    local review = require("host.gen.review")
    if args.mode then
      review.set_mode(args.file, args.mode)
    end
    local listing = review.list(
      args.file,
      { define = args.define, allow_read = args.allow_read, pictures = args.pictures and { "**" } }
    )
    local drawn, folder = {}, path.join(listing.root, ".gmm/review")
    if args.pictures then
      host.remove_folder(folder)
    end
    for id, bytes in pairs(listing.pictures) do
      local file = path.join(folder, path.portable(require("ops.gen.takes").check_id(id) .. ".png"))
      host.make_folder(path.folder(file))
      host.replace(file, bytes)
      table.insert(drawn, console.path(file))
    end
    if not args.json then
      show(listing)
    end
    if drawn[1] then
      console.note("drew %d picture%s in %s", #drawn, #drawn == 1 and "" or "s", console.path(folder))
    end
    if listing.error then
      io.stderr:write("gmm: the pipeline stopped early: ", listing.error, "\n")
    end
    console.result({
      mode = listing.mode,
      link = listing.link,
      artefacts = listing.artefacts,
      outputs = drawn,
      error = listing.error,
    })
    return listing.error and 1 or 0
  end,
}
