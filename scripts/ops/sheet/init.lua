--- Sprite sheets from green-screen clips and strips: a row for each direction or action, a column for each frame.

local OPTIONS = require("ops.sheet.options")
local check = require("engine.check")
local cuts = require("ops.sheet.cuts")
local image = require("ops.image")
local import = require("ops.import.files")
local inline = require("ops.web.inline")
local layout = require("ops.sheet.layout")
local native_files = require("native.files")
local native_image = require("native.image")
local overlay = require("engine.overlay")
local path = require("engine.path")
local picture = require("ops.sheet.picture")
local pins = require("ops.pins")
local rows = require("ops.sheet.rows")
local sides = require("ops.image.options").sides
local sprites = require("engine.set")
local step = require("native.step")
local video = require("ops.video")

--- The path of a clip, a folder of frames or a strip; or a clip, a set of frames or a strip itself.
---@alias gmm.SheetSource string|gmm.Clip|gmm.Set|gmm.Image

---@class gmm.SpriteSheet: gmm.Bundle
---@field image gmm.Image
---@field data table what NAME.json holds
---@field package cuts fun(): table[]
local Sheet = { __name = "a sheet" }
Sheet.__index = Sheet

---@class gmm.sheet
---@overload fun(sources: gmm.SheetSource|table, options?: gmm.SpriteSheetOptions): gmm.SpriteSheet
local sheet = {}

local COMPASS = { "N", "NE", "E", "SE", "S", "SW", "W", "NW" }
local MIRRORS = { NE = "NW", E = "W", SE = "SW", SW = "SE", W = "E", NW = "NE" }

---@param options? gmm.SpriteSheetOptions
---@param kind string of sheet
---@param ... string the options that it does not take
---@return gmm.SpriteSheetOptions
local function checked(options, kind, ...)
  local read = OPTIONS:read(options)
  check.either(read, "cell", "height")
  for _, name in ipairs({ ... }) do
    if read[name] ~= nil then
      check.fail('%s takes no option "%s"', kind, name)
    end
  end
  return read
end

---@param found table<string, gmm.Row>
---@return boolean
local function are_directions(found)
  for name in pairs(found) do
    if not MIRRORS[name] and name ~= "N" and name ~= "S" then
      return false
    end
  end
  return true
end

--- Adds the mirror image of each direction whose opposite is missing, and returns the names in their usual order.
---@param found table<string, gmm.Row>
---@return string[]
local function complete(found)
  local names = {}
  for _, name in ipairs(COMPASS) do
    local twin = found[MIRRORS[name]]
    if twin and not found[name] then
      found[name] = overlay(twin, { mirrored = true })
    end
    names[#names + 1] = found[name] and name
  end
  return names
end

---@param found table<string, gmm.Row>
---@param names string[] in the order that they were found
---@param options gmm.SpriteSheetOptions
---@return gmm.SpriteSheet
local function assemble(found, names, options)
  local ordered, described = {}, {}
  names = are_directions(found) and complete(found) or names
  names = check.list(options.order or names, "the rows", 1)
  for i, name in ipairs(names) do
    local row = check.member(found, name, "row")
    ordered[i] = row
    described[i] = {
      name = name,
      frames = #row.poses,
      fps = row.fps,
      source_frames = row.indexes,
      loop = row.loop,
      once = options.once or nil,
      mirrored = row.mirrored,
      scale = row.scale,
    }
  end
  local colors = options.colors or options.pixel_art == true and 32 or options.pixel_art or nil --[[@as integer?]]
  local cell = sides(options.cell or colors and 64 or 256)
  local margin = check.integer(options.margin, "margin", 0, cell[2] // 2)
  local drawn, columns, pivot, fitted = layout(ordered, options.height or cell, margin, colors)
  local data = { cell = fitted, columns = columns, pivot = pivot, rows = described }
  return setmetatable({ image = drawn, data = data, cuts = cuts(names, ordered) }, Sheet)
end

---@param source gmm.SheetSource
---@param options gmm.SpriteSheetOptions
---@param name string
---@return gmm.Row[]
local function rows_of(source, options, name)
  if type(source) == "string" then
    local moving = video.is_clip(source) or native_files.kind(source) == "folder" or import.animation(source)
    source = moving and video.open(source) or image.load(source)
  elseif sprites.is_set(source) then
    source = video.open(source --[[@as gmm.Set]])
  end
  if step.is_image(source) then
    return picture.rows(source --[[@as gmm.Image]], options)
  elseif not video.is_open(source) then
    check.fail("a row is made from a file's name, a clip, a set or an image, not %s", check.kind(source))
  end
  return {
    rows.from_clip(source --[[@as gmm.Clip]], options, name),
  }
end

--- Eight directions from one full turn that starts facing the camera.
---@param source string|gmm.Clip
---@param options? gmm.SpriteSheetOptions
---@return gmm.SpriteSheet
function sheet.turn(source, options)
  options = checked(options, "a turn", "frames", "loop", "match_scale", "once", "grounded", "grid", "rows")
  local clip = video.is_open(source) and source or video.open(source --[[@as string]])
  return assemble(rows.from_turn(clip --[[@as gmm.Clip]], options), COMPASS, options)
end

--- The cells as sprites named ROW/0, ROW/1 and so on, with their pivots and an animation for each row.
---@return gmm.Set
function Sheet:sprites()
  check.self(self, Sheet)
  local set, width, height = sprites.new(), table.unpack(self.data.cell)
  for y, row in ipairs(self.data.rows) do
    local names = {}
    for x = 1, row.frames do
      names[x] = ("%s/%d"):format(row.name, x - 1)
      local cell = self.image:crop((x - 1) * width, (y - 1) * height, width, height)
      set:add(names[x], cell:with_pivot(table.unpack(self.data.pivot)))
    end
    set:animate(row.name, names, { fps = row.fps, loop = not row.once })
  end
  return set
end

Sheet.__sprites = Sheet.sprites

--- The sheet's data without what was measured from a decoder's pixels, which show it anyway.
---@param self gmm.SpriteSheet
---@return table
local function steady_data(self)
  if not pins.varies(self.image) then
    return self.data
  end
  local steady = { self.data.cell, self.data.columns, self.data.pivot }
  for _, row in ipairs(self.data.rows) do
    table.insert(steady, { name = row.name, frames = row.frames, fps = row.fps, mirrored = row.mirrored })
  end
  return steady
end

--- One HTML file that plays each row, and walks the figure about.
---@return string
function Sheet:page()
  check.self(self, Sheet)
  return inline.page("sheet/page", "Sheet preview", {
    imports = inline.json({ imports = inline.imports(inline.embedded("web/{sheet,preview}/*.js")) }),
    image = inline.data_url("image/png", native_image.png(self.image)),
    data = inline.json(self.data),
    cuts = inline.json(self.cuts()),
  }, { data = steady_data(self), images = { sheet = self.image } })
end

--- Internal.
---@param base string
---@return table<string, gmm.Content>
function Sheet:files(base)
  return {
    [base .. ".png"] = self.image,
    [base .. ".json"] = function()
      return pins.instead(self.data, { data = steady_data(self) })
    end,
    [base .. ".html"] = function()
      return self:page()
    end,
  }
end

--- A row that is given no name takes its file's.
---@param source any
---@return string
local function name_of(source)
  local file = type(source) == "string" and source or video.is_open(source) and source.file
  return file and path.stem((file:gsub("/+$", ""))) or "row"
end

--- A sheet with a row for each clip, set or picture of poses.
---@param sources gmm.SheetSource|table<string, gmm.SheetSource>
---@param options? gmm.SpriteSheetOptions
---@return gmm.SpriteSheet
local function build(_, sources, options)
  options = checked(options, "a sheet of loops", "picks")
  if type(sources) ~= "table" or getmetatable(sources) then
    sources = { [name_of(sources)] = sources }
  end
  if options.rows and #check.keys(sources) > 1 then
    check.fail("rows names the lines of one picture, but there are %d sources", #check.keys(sources))
  end
  local found, names = {}, {}
  for name, source in
    pairs(sources --[[@as table]])
  do
    check.name(name, "a row's name")
    local made = rows_of(source, options, name)
    if options.rows and #options.rows ~= #made then
      check.fail("rows has %d names, but the lines in %s number %d", #options.rows, made[1].origin.name, #made)
    end
    for i, row in ipairs(made) do
      local own = options.rows and options.rows[i] or made[2] and ("%s_%d"):format(name, i) or name
      if found[own] then
        check.fail('two rows would be named "%s"', own)
      end
      found[own], names[#names + 1] = row, own
    end
  end
  -- The lines of one picture are at one scale already.
  if options.match_scale or options.match_scale == nil and are_directions(found) and not options.rows then
    rows.match_scale(found)
  end
  return assemble(found, names, options)
end

--- One cycle of a clip as a set: NAME/0, NAME/1 and so on, with the animation NAME, after the clip's file.
---@param source gmm.SheetSource
---@param options? gmm.SpriteSheetOptions
---@return gmm.Set
function sheet.loop(source, options)
  return (build(nil, source, options):sprites())
end

return setmetatable(sheet --[[@as table]], { __call = build }) --[[@as gmm.sheet]]
