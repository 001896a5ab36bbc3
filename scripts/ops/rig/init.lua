--- Cut-out rigs. `gmm.rig` returns a bundle that does no work until something is asked of it.

local CHOICES = require("ops.rig.choices.options")
local OPTIONS = require("ops.rig.options")
local catalog = require("engine.catalog")
local check = require("engine.check")
local check_parts = require("ops.rig.parts")
local clips_of = require("ops.rig.clips")
local edits = require("engine.edits")
local image = require("ops.image")
local json = require("native.json")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local path = require("engine.path")
local pictures = require("ops.rig.pictures")
local place = require("ops.rig.placing")
local pose = require("ops.rig.pose")
local render = require("ops.rig.render")
local segment = require("ops.rig.segment")
local settings_of = require("ops.rig.settings")
local skeleton_of = require("ops.rig.skeleton")
local slots_of = require("ops.rig.slots")
local sprites = require("engine.set")
local state = require("ops.rig.state")
local step = require("native.step")
local structure = require("ops.rig.structure")

---@class gmm.RigModel
---@field name string
---@field fps integer
---@field pack gmm.PackOptions
---@field skeleton gmm.Skeleton
---@field slots gmm.RigSlot[]
---@field skins string[]
---@field clips gmm.RigClip[]

---@class gmm.Rig: gmm.Bundle
---@field name string
--- Internal:
---@field source table<string, any> the options, with their files loaded
---@field choices gmm.RigChoices
---@field origin string
---@field made table<string, any>
local Rig = { __name = "a rig", loose = true }
Rig.__index = Rig

--- Makes something once, blaming the line that declared the rig for what goes wrong.
---@generic T
---@param rig gmm.Rig
---@param what string
---@param make fun(): T
---@return T
local function once(rig, what, make)
  if rig.made[what] == nil then
    rig.made[what] = step.within(rig.origin, make)
  end
  return rig.made[what]
end

---@param rig gmm.Rig
---@param findings gmm.RigFinding[]
local function report(rig, findings)
  for _, finding in ipairs(findings) do
    outputs.warn(("%s: %s%s"):format(rig.name, finding.level == "error" and "needs fixing: " or "", finding.message))
  end
end

--- The parts, as given or as cut from the sheet.
---@return gmm.Set
function Rig:parts()
  return once(self, "parts", function()
    local source = self.source
    return check_parts(source.sheet and segment(source.sheet, source.segment) or sprites.merge(source.parts)):start()
  end)
end

--- Internal: the script's choices with the edits over them.
---@return gmm.RigSettings
function Rig:settings()
  return once(self, "settings", function()
    return settings_of(self.name, self:parts(), self.choices)
  end)
end

--- Where each part lies in the reference.
---@return gmm.SolvedLayout
function Rig:layout()
  return once(self, "layout", function()
    local layout = place(self:parts(), self.source, self:settings())
    report(self, layout.findings)
    return layout
  end)
end

---@param rig gmm.Rig
---@return gmm.RigModel|false false if no part has a place
local function model_if_any(rig)
  return next(rig:layout().parts) ~= nil
    and once(rig, "model", function()
      local settings = rig:settings()
      local model = { name = rig.name, fps = settings.fps, pack = rig.source.pack or {} }
      model.skeleton = skeleton_of(rig:parts(), rig:layout(), settings)
      report(rig, structure(model.skeleton))
      model.slots, model.skins = slots_of(model.skeleton, settings)
      model.clips = clips_of(model --[[@as gmm.RigModel]], settings.animations)
      return model
    end)
end

---@param rig gmm.Rig
---@return gmm.RigModel
local function model_of(rig)
  return model_if_any(rig) or check.fail('no part of the rig "%s" has a place; give hints or placements', rig.name)
end

---@param rig gmm.Rig
---@param name string
---@return gmm.RigClip
local function clip_of(rig, name)
  local clips = {}
  for _, clip in ipairs(model_of(rig).clips) do
    clips[clip.name] = clip
  end
  return check.member(clips, name, "animation")
end

--- What is wrong or doubtful in the layout and the skeleton.
---@return gmm.RigFinding[]
function Rig:findings()
  local model, found = model_if_any(self), self:layout().findings
  local more = model and structure(model.skeleton) or {}
  return table.move(more, 1, #more, #found + 1, table.move(found, 1, #found, 1, json.array({})))
end

--- The whole rig as plain data: parts, bones, slots, IK, skins, variants, animations and findings.
---@return table<string, any>
function Rig:state()
  return state.of(self, model_if_any(self) or nil)
end

--- Internal: the image of each region that the state's slots name.
---@return table<string, gmm.Image>
function Rig:textures()
  local images = {}
  for _, slot in ipairs(model_of(self).slots) do
    for _, texture in pairs(slot.textures) do
      images[texture.region] = texture.image
    end
  end
  return images
end

--- Every bone's matrix and every mesh's vertices at a time of an animation, or in the setup pose.
---@param animation? string
---@param time? number seconds; a loop wraps round
---@param held? gmm.RigHold values to try in place of one track's
---@return gmm.RigPose
function Rig:pose(animation, time, held)
  local model, clip = model_of(self), animation and clip_of(self, animation)
  local frame = check.number(time or 0, "the time", 0) * model.fps
  frame = clip and clip.loop and frame > clip.frames and frame % clip.frames or frame
  if held then
    held = OPTIONS.HOLD:read(check.type(held, "what is held", "table")) --[[@as gmm.RigHold]]
    check.member(model.skeleton.by_name, held.bone, "bone")
    local count = held.kind == "rotate" and 1 or 2
    check.list(held.values, "the values", count, count)
  end
  return pose.at(model, held and pose.holding(model.skeleton, clip, held) or clip, frame)
end

--- The values of each of an animation's tracks at every frame, by bone and kind.
---@param animation string
---@return table<string, table<string, number[][]>>
function Rig:samples(animation)
  return state.samples(clip_of(self, animation))
end

--- Internal: every frame of an animation, or the setup pose alone, as plain data that a page can play.
---@param animation? string
---@return table<string, any>
function Rig:playback(animation)
  return state.playback(model_of(self), animation and clip_of(self, animation))
end

--- A picture of one pose, with its pivot on the rig's origin.
---@param animation? string
---@param time? number
---@param options? gmm.RigImageOptions
---@return gmm.Image
function Rig:image(animation, time, options)
  options = OPTIONS.IMAGE:read(options)
  return render.images(model_of(self), { self:pose(animation, time) }, options)[1]
end

--- Animations as an ordinary sprite set: "walk_1", "walk_2" and so on, of one size and pivot.
---@param options? gmm.RigFramesOptions
---@return gmm.Set
function Rig:frames(options)
  options = OPTIONS.FRAMES:read(options)
  local clips = options.animations and {} or model_of(self).clips
  for i, name in ipairs(options.animations or {}) do
    clips[i] = clip_of(self, name)
  end
  return render.frames(model_of(self), clips, options)
end

Rig.__sprites = Rig.frames

---@param rig gmm.Rig
---@param module string
---@param version? string of the format
---@return gmm.Bundle
local function bundle(rig, module, version)
  return {
    files = function(_, base)
      return require(module)(model_of(rig), base, version)
    end,
  }
end

--- Spine, in the version that the option `spine` names: NAME.json, NAME.atlas and its pages.
---@return gmm.Bundle
function Rig:spine()
  return bundle(self, "ops.rig.spine", self.source.spine or OPTIONS.RIG.options.spine.default)
end

--- DragonBones 5.5: NAME_ske.json, NAME_tex.json and its pages.
---@return gmm.Bundle
function Rig:dragonbones()
  return bundle(self, "ops.rig.dragonbones")
end

--- The preview, as the content of one HTML file.
---@return gmm.Content
function Rig:page()
  return function()
    return require("ops.rig.page")(self, model_of(self))
  end
end

--- Internal: as an output, a rig is a folder: the layout and its pictures, both exports and the preview.
---@param base string
---@return table<string, gmm.Content>
function Rig:files(base)
  local layout, reference = overlay(self:layout(), { findings = self:findings() }), self.source.reference
  ---@type table<string, any>
  local files = {
    [path.join(base, "layout.json")] = layout,
    [path.join(base, "parts.png")] = pictures.montage(self:parts()),
    [path.join(base, "compare.png")] = reference and pictures.compare(reference, self:parts(), layout),
  }
  local model = model_if_any(self)
  if model and model.slots[1] then
    files[path.join(base, "spine/" .. self.name)] = self:spine()
    files[path.join(base, "dragonbones/" .. self.name)] = self:dragonbones()
    files[path.join(base, "preview.html")] = self:page()
  end
  return files
end

for name, method in pairs(Rig) do
  if type(method) == "function" then
    rawset(Rig, name, function(self, ...)
      check.self(self, Rig)
      return method(self, ...)
    end)
  end
end

---@class gmm.rig
---@overload fun(options: gmm.RigOptions): gmm.Rig
local module = {
  compose = require("ops.rig.compose"),
  pictures = pictures,
  segment = segment,
  solve = require("ops.rig.solve"),
}

--- Rigs a character from its parts and a reference picture or a layout, or from a layered file.
---@param options gmm.RigOptions
---@return gmm.Rig
local function call(_, options)
  local source = OPTIONS.RIG:given(check.type(options, "the options", "table"))
  local choices, name = CHOICES.ALL:pick(source), source.name or OPTIONS.RIG.options.name.default
  check.either(source, "parts", "sheet")
  if source.layered then
    for _, field in ipairs({ "parts", "sheet", "layout" }) do
      check.either(source, "layered", field)
    end
    source.parts, source.layout = require("ops.rig.layered")(source.layered, source.layers)
  end
  for field, load in pairs({ parts = image.load_all, sheet = image.load, reference = image.load }) do
    source[field] = type(source[field]) == "string" and load(source[field]) or source[field]
  end
  if not (source.parts or source.sheet) or not (source.reference or source.layout) then
    check.fail("a rig needs parts or a sheet, and a reference or a layout; or a layered file")
  elseif not path.is_plain(name) or name:find("[/:]") then
    check.fail('"%s" cannot name a rig, since it names files too', name)
  elseif not edits.claim("rigs", name) then
    check.fail('there is already a rig called "%s"; each needs its own name, to keep its edits apart', name)
  end
  local rig = setmetatable({ name = name, source = source, choices = choices, origin = step.origin(), made = {} }, Rig)
  catalog.add({ kind = "rig", name = name, value = rig })
  return rig
end

return setmetatable(module --[[@as table]], { __call = call }) --[[@as gmm.rig]]
