--- Models from glTF, FBX, OBJ and MagicaVoxel files. docs/importing.md is the manual.

local ACTION = require("ops.iso.options").action
local OPTIONS = require("ops.iso.import.options")
local builder = require("ops.iso.builder")
local check = require("engine.check")
local clips = require("ops.iso.import.clips")
local file = require("ops.iso.import.file")
local look = require("ops.iso.look")
local model = require("ops.iso.model")
local outputs = require("engine.outputs")
local path = require("engine.path")
local stand = require("ops.iso.import.standing")
local step = require("native.step")
local surfaces = require("ops.iso.import.surfaces")
local travel = require("ops.iso.import.travel")
local vector = require("ops.iso.vector")

--- By the file's names: a colour or a table changes a material, a name or `from` replaces it, and false leaves it out.
---@alias gmm.MaterialChanges table<string, gmm.MaterialLike|false>

---@class gmm.Import
---@field source gmm.ModelFile
--- Internal:
---@field scene gmm.native.Scene3d the file's, with any clips from other files
---@field place gmm.Transform
---@field size gmm.Vec3 in tiles, at rest
---@field clips table<string, gmm.Clip3d>
---@field nodes table<string, integer>
---@field pieces { material: integer, inside_out: boolean, parts: string[] }[]
---@field materials table<string, true> the names in use
---@field clear table<integer, boolean> materials that are left out
---@field surfaces gmm.Surfaces
---@field changes gmm.MaterialChanges
---@field points table<any, string>

local SPECK = { { 0, 0, 0 }, { 1e-4, 0, 0 }, { 0, 1e-4, 0 } }

---@param self gmm.Import
---@param name any
---@return integer
local function node_of(self, name)
  return self.nodes[name] or file.unknown(self.source, "node", name, check.keys(self.nodes))
end

--- An imported model's bones at one moment. `m:joint` takes it, as it does a figure's pose.
---@class gmm.ImportedPose
--- Internal:
---@field import gmm.Import
---@field moment gmm.ClipMoment
local Pose = { __name = "a pose" }
Pose.__index = Pose

--- From a bone's space to the model's. That space is in tiles, and the file's y (along a Blender bone) is its z.
---@param name string
---@return gmm.Transform
function Pose:transform(name)
  check.self(self, Pose)
  local node, scene = node_of(self.import, name), self.import.scene
  local now, rest = scene:transform(self.moment, node), scene:transform({ place = self.import.place }, node)
  local function axis(i)
    return vector.scale(now[i], 1 / math.max(vector.length(rest[i]), 1e-30))
  end
  if self.import.source.format == "vox" then
    return { axis(1), vector.scale(axis(2), -1), axis(3), now[4] }
  end
  return { axis(1), axis(3), axis(2), now[4] }
end

--- Where a bone is, or a point in its space.
---@param name string
---@param offset? gmm.Vec3
---@return gmm.Vec3
function Pose:position(name, offset)
  check.self(self, Pose)
  return vector.apply(self:transform(name), vector.check(offset or vector.ZERO, "the offset"))
end

---@param self gmm.Import
---@param changes any
---@return gmm.MaterialChanges
local function check_changes(self, changes)
  local named = {}
  for name, change in pairs(check.type(changes or {}, "materials", "table")) do
    check.member(self.materials, tostring(name), "material")
    named[tostring(name)] = change
  end
  return named
end

--- What becomes of each piece, for `Scene:draw`.
---@param self gmm.Import
---@param m gmm.Builder
---@param changes gmm.MaterialChanges
---@return gmm.PieceUse[]
local function uses_of(self, m, changes)
  local uses, numbers = {}, {}
  for i, piece in ipairs(self.pieces) do
    local name = surfaces.name(self.source, piece.material)
    local change, key = changes[name], piece.inside_out and -piece.material or piece.material
    if change == nil then
      change = self.changes[name]
    end
    local shown, holdout = m:fate(piece.parts)
    shown = shown and change ~= false and (change ~= nil or m.picture.hd or not self.clear[piece.material])
    if shown and not numbers[key] then
      local material = self.surfaces:changed(piece.material, change or nil, m.picture.hd)
      -- An inside-out shell is a drawn outline or a room, and would shut out all light.
      material.shadowless = material.shadowless
        or piece.inside_out and type(material.from) == "table" and material.from.one_sided
        or nil
      numbers[key] = m:material(material)
    end
    uses[i] = { material = numbers[key], shown = shown, holdout = holdout }
  end
  return uses
end

---@class gmm.Builder
local Builder = builder.Builder

--- Draws a model from `iso.import`, and returns its pose for `m:joint`.
---@param imported gmm.Model
---@param options? gmm.DrawImportOptions
---@return gmm.ImportedPose
function Builder:import(imported, options)
  check.self(self, Builder)
  local import = model.is_model(imported) and imported.import or check.fail("m:import takes a model from iso.import")
  options = OPTIONS.draw:read(options)
  local placement, p = vector.transform(options), self.picture
  local place, name = vector.chain(placement, import.place), options.clip
  local clip = name == nil and import.clips[p.action]
    or name and (import.clips[name] or clips.unknown(import.source, name, import.clips))
  local moment = { place = import.place }
  if clip then
    local phase = options.phase or p.phase or travel.phase({ frames = p.frames, loop = clip.loop }, p.frame)
    moment = clips.moment(import, clip, clip.loop and phase % 1 or math.max(0, math.min(phase, 1)))
    place = vector.chain(placement, moment.place)
  end
  moment.place = place
  import.scene:draw(moment, self.mesh, uses_of(import, self, check_changes(import, options.materials)))
  if clip and self.mesh:count() == 0 then -- a clip may shrink the model to nothing, and that frame is blank
    self.mesh:hold_out(true)
    self.mesh:polygon({}, self:material(nil), SPECK)
    self.mesh:hold_out((select(2, self:fate({}))))
  end
  local pose = setmetatable({ import = import, moment = moment }, Pose)
  for key, node in pairs(import.points) do
    self:point(type(key) == "string" and key or node, pose:position(node))
  end
  return pose
end

--- A piece is in a part for its node, and for each node above that.
---@param self gmm.Import
local function list_pieces(self)
  local source, names, drawn = self.source, {}, false
  for i, name in ipairs(source.about.nodes) do
    names[i] = file.clean_name(name, "node" .. i)
    self.nodes[names[i]] = self.nodes[names[i]] or i
  end
  for i, piece in ipairs(source.scene:pieces()) do
    local parts, node = {}, piece.node ---@type string[], integer?
    while node do
      parts[#parts + 1], node = names[node], source.scene:parent(node)
    end
    self.pieces[i] = { material = piece.material, inside_out = piece.inside_out, parts = parts }
    self.materials[surfaces.name(source, piece.material)] = true
    self.clear[piece.material] = surfaces.is_clear(source, piece.material)
    drawn = drawn or not self.clear[piece.material]
  end
  self.clear = drawn and self.clear or {}
end

--- HD draws them, and only the end of the run shows which styles it had.
---@param self gmm.Import
local function warn_of_clear(self)
  local origin = step.origin()
  table.insert(outputs.afterwards, function()
    local styles = look.import_styles[self] or look.styles
    local drawn = styles.hd and not (styles.plain or styles.pixel)
    for index, clear in pairs(drawn and {} or self.clear) do
      local name = surfaces.name(self.source, index)
      if clear and self.changes[name] == nil then
        local message =
          '%s: the material "%s" is more clear than not, so it is left out; name it in materials to choose'
        step.within(origin, outputs.warn, message:format(self.source.name, name) .. ', or use style = "hd"')
      end
    end
  end)
end

---@class gmm.iso.import
local import = { is_model = file.is_model }

--- Reads a glTF, GLB, FBX, OBJ or VOX file as a model. Its clips are its actions.
---@param name gmm.FileSource
---@param options? gmm.ImportOptions
---@return gmm.Model
function import.load(name, options)
  options = OPTIONS.load:read(options)
  local source = file.read(name, options.allow_missing, options.variant)
  if not source.scene:pieces()[1] then
    clips.refuse_meshless(source)
  end
  local self = { source = source, nodes = {}, pieces = {}, materials = {}, clear = {} }
  self.surfaces = surfaces.new(source, options)
  list_pieces(self)
  self.place, self.size = stand(source, options)
  clips.choose(self, options)
  self.changes = check_changes(self, options.materials)
  self.points = check.type(options.points or {}, "points", "table")
  for _, node in pairs(self.points) do
    node_of(self, node)
  end
  warn_of_clear(self)
  file.warn_of_unread(source)
  local actions = {}
  for action, clip in pairs(self.clips) do
    actions[action] = ACTION:pick(clip)
  end
  local function tiles(side)
    return next(actions) and 1 or math.max(math.min(math.ceil(side - 0.3), 10000), 1)
  end
  local imported ---@type gmm.Model
  imported = model.declare({
    name = options.name or file.clean_name(path.stem(source.name), "model"),
    actions = next(actions) and actions or nil,
    turns = options.turns,
    footprint = options.footprint or { tiles(self.size[1]), tiles(self.size[2]) },
    category = options.category,
    role = options.role,
    look = options.look,
    build = function(m)
      return m:import(imported)
    end,
  })
  imported.import = self
  return imported
end

return import
