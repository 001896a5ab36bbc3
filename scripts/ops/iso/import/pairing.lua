--- Which bone of a character follows which bone of a file of clips, and which are left over.

local file = require("ops.iso.import.file")
local humanoid = require("ops.iso.import.humanoid")
local skeleton = require("ops.iso.import.skeleton")

--- Internal: a plan for `native.retarget`, as it is being made.
---@class gmm.Pairing
---@field links table[]
---@field link_of table<gmm.Bone3d, integer>
---@field followed table<gmm.Bone3d, true> the source's bones that are heeded
---@field chosen table<gmm.Bone3d, gmm.Bone3d> by the user
---@field named boolean
local Pairing = {}
Pairing.__index = Pairing

---@param kind "named"|"trunk"|"limb"|"joined"|"foot"
---@param bone gmm.Bone3d
---@param partner gmm.Bone3d
---@param carrier? gmm.Bone3d
---@return table link
function Pairing:add(kind, bone, partner, carrier)
  partner = self.chosen[bone] or partner
  local link = { kind = kind, node = bone.node, source = partner.node, carrier = self.link_of[carrier] }
  if not self.link_of[bone] then
    table.insert(self.links, link)
    self.link_of[bone], self.followed[partner] = #self.links, true
    self.named = self.named and (bone.key == partner.key or self.chosen[bone] ~= nil)
  end
  return link
end

--- Spreads one run of bones over another, so that the last follows the last.
---@param kind "trunk"|"joined"
---@param own gmm.Bone3d[]
---@param theirs gmm.Bone3d[]
---@param carrier gmm.Bone3d
---@param before? gmm.Bone3d what theirs hang from; with it, a bone that falls between two turns between them
---@return gmm.Bone3d last or the carrier
function Pairing:spread(kind, own, theirs, carrier, before)
  for i, bone in ipairs((theirs[1] or before) and own or {}) do
    local whole, left_over = i * #theirs // #own, i * #theirs % #own
    local between = left_over > 0 and before and not self.chosen[bone]
    local link = self:add(kind, bone, theirs[left_over > 0 and not between and whole + 1 or whole] or before, carrier)
    link.next_source, link.share = between and theirs[whole + 1].node or nil, between and left_over / #own or nil
    carrier = bone
  end
  for _, bone in ipairs(own[1] and theirs or {}) do
    self.followed[bone] = true
  end
  return carrier
end

--- Pairs the two long bones of a limb. One that is alone reaches for the end of its partner's limb.
---@param own gmm.Bone3d[] those bones, and the one that ends it
---@param theirs gmm.Bone3d[]
---@param carrier gmm.Bone3d
---@return gmm.Bone3d last or the carrier
function Pairing:limb(own, theirs, carrier)
  for i = 1, math.min(#own, #theirs, 2) do
    local link, tip = self:add("limb", own[i], theirs[i], carrier), own[i + 1]
    local source_tip = #theirs > i and theirs[tip and i + 1 or math.min(#theirs, 3)]
    link.tip, link.source_tip, carrier = tip and tip.node, source_tip and source_tip.node or nil, own[i]
  end
  return carrier
end

---@param own gmm.HumanoidSide
---@param theirs gmm.HumanoidSide
---@param hips gmm.Bone3d
---@param chest gmm.Bone3d
function Pairing:side(own, theirs, hips, chest)
  local carrier = self:limb(own.leg, theirs.leg, hips)
  for i = 3, math.min(#own.leg, #theirs.leg) do
    self:add("foot", own.leg[i], theirs.leg[i], own.leg[i - 1])
  end
  if #own.leg > #theirs.leg and #theirs.leg < 3 then -- a foot that is a control of its own must still go along
    for i = #theirs.leg + 1, #own.leg do
      self:add("joined", own.leg[i], theirs.leg[#theirs.leg], carrier)
    end
  end
  local function arm(side)
    return { side.arm[1], side.arm[2], side.arm[2] and side.hand[1] }
  end
  carrier = self:limb(arm(own), arm(theirs), self:spread("joined", own.shoulder, theirs.shoulder, chest))
  carrier = self:spread("joined", own.hand, theirs.hand, carrier)
  for i, finger in ipairs(own.fingers) do
    for j = 1, math.min(#finger, #theirs.fingers[i]) do
      self:add("joined", finger[j], theirs.fingers[i][j], finger[j - 1] or carrier)
    end
  end
end

---@param own gmm.Humanoid
---@param theirs gmm.Humanoid
function Pairing:bodies(own, theirs)
  self:add("trunk", own.hips, theirs.hips)
  self:spread("trunk", own.over_hips, theirs.over_hips, own.hips, theirs.hips)
  local chest = self:spread("trunk", own.spine, theirs.spine, own.hips, theirs.hips)
  self:spread("trunk", own.neck, theirs.neck, chest, theirs.spine[#theirs.spine] or theirs.hips)
  self:side(own.left, theirs.left, own.hips, chest)
  self:side(own.right, theirs.right, own.hips, chest)
end

--- The nodes by which a humanoid is measured.
---@param body gmm.Humanoid
---@param linked? table<gmm.Bone3d, any> if given, a leg ends at the first bone that is not in it
---@return table
local function landmarks(body, linked)
  local found = { hips = body.hips.node, top = body.top.node, wrists = {} }
  for i, name in ipairs({ "left", "right" }) do
    local side, leg = body[name], {}
    for j, bone in ipairs(side.leg) do
      leg[j] = #leg == j - 1 and (not linked or linked[bone]) and bone.node or nil
    end
    local wrist = side.hand[1] or side.arm[#side.arm]
    found[name .. "_leg"], found.wrists[i] = leg, wrist and wrist.node or 0
  end
  return found
end

--- Pairs the bones that are left by their names.
---@param own gmm.Bone3d[]
---@param theirs gmm.Bone3d[]
---@param driven table<gmm.Bone3d, boolean> the source's bones that some clip moves, or moves along
---@param loose boolean whether a bone may be paired wherever it hangs
function Pairing:names(own, theirs, driven, loose)
  local find_own = skeleton.finder(own, function(bone)
    return bone.live
  end)
  local find = skeleton.finder(theirs, function(bone)
    return driven[bone]
  end)
  local carriers, heeded, children, first, named = {}, {}, {}, #self.links + 1, self.named
  for _, bone in ipairs(own) do
    local carrier, partner = carriers[bone.parent], find(bone) ---@type gmm.Bone3d?, any
    partner = partner
      and driven[partner]
      and not (bone.unwanted or partner.unwanted)
      and find_own(partner) == bone
      and partner
    if partner and not loose then -- a cape on the back is one cape, but two rigs' roots have nothing in common
      partner = carrier
        and (heeded[partner.parent] or self.followed[partner.parent])
        and not self.followed[partner]
        and partner
    end
    partner = self.chosen[bone] or partner
    if partner and not self.link_of[bone] then
      local link = self:add("named", bone, partner, carrier)
      local direct = carrier
        and carrier == bone.parent
        and self.links[link.carrier].source == (partner.parent or {}).node
      heeded[partner], children[link.carrier or 0] =
        true, children[link.carrier or 0] == nil and direct and link or false
    end
    carriers[bone] = self.link_of[bone] and bone or carrier
  end
  for i = first, #self.links do -- a bone with one child points at it
    local link, child = self.links[i], children[i]
    if child and own[link.node].holds then
      link.tip, link.source_tip = child.node, child.source
    end
  end
  self.named = named
end

--- Reads the user's map. A bone whose name says nothing takes its partner's meaning, so that a humanoid is known.
---@param character gmm.ModelFile
---@param map table<string, string|false>
---@param own gmm.Bone3d[]
---@param theirs gmm.Bone3d[]
---@param found table<string, true> gets the names that were found
---@return table<gmm.Bone3d, gmm.Bone3d>
local function read_map(character, map, own, theirs, found)
  local function finder(bones)
    local find = skeleton.finder(bones, function(bone)
      return bone.live
    end)
    return function(name)
      local bone = name and find(skeleton.read_name({ name = name }, name))
      found[name or ""] = bone and true or found[name or ""]
      return bone
    end
  end
  local find_own, find, chosen = finder(own), finder(theirs), {}
  for name, wanted in pairs(map) do
    local bone, partner = find_own(name), find(wanted or name)
    if not wanted then
      for _, named in pairs({ bone, partner }) do
        named.unwanted = true
      end
    elseif not bone then
      file.unknown(character, "bone", name, skeleton.names(own))
    elseif partner then
      local from, to = partner, bone
      if not humanoid.part_of(partner) then
        from, to = bone, partner
      end
      if not humanoid.part_of(to) then
        to.word, to.side, to.number, to.helper = from.word, from.side, from.number, from.helper
      end
      chosen[bone] = partner
    end
  end
  return chosen
end

--- The top bone of each branch that counts and has no partner. Fingers, toes, eyes and helpers show too little.
---@param bones gmm.Bone3d[]
---@param paired table<gmm.Bone3d, any>
---@param counts fun(bone: gmm.Bone3d): any
---@return string[]
local function left_over(bones, paired, counts)
  local leads_on, told, names = {}, {}, {}
  for i = #bones, 1, -1 do
    local bone = bones[i]
    leads_on[bone] = leads_on[bone] or paired[bone]
    leads_on[bone.parent or bones] = leads_on[bone.parent or bones] or leads_on[bone]
  end
  for _, bone in ipairs(bones) do
    local part = humanoid.part_of(bone)
    local minor = bone.helper
      or type(part) == "number"
      or part == "toe"
      or bone.word:find("palm")
      or bone.word:find("metacarpal")
      or bone.word:find("fingers$")
      or bone.word == "eye"
    told[bone] = told[bone.parent] or bone.unwanted and not leads_on[bone]
    if not (told[bone] or leads_on[bone] or minor) and counts(bone) then
      told[bone], names[#names + 1] = true, bone.name
    end
  end
  return names
end

---@param bones gmm.Bone3d[]
---@param paired table<gmm.Bone3d, any>
---@return boolean
local function mostly_left(bones, paired)
  local balance = 0
  for _, bone in ipairs(bones) do
    balance = balance + (paired[bone] and -1 or (bone.unwanted or bone.helper) and 0 or 1)
  end
  return balance > 0
end

--- The character's morph targets that have the names of those that a clip moves. Without names, a target's partner has
--- its number on a node of the same name.
---@param character gmm.ModelFile
---@param source gmm.ModelFile
---@param moved { node: integer, target: integer }[]
---@return table[]
local function pair_morphs(character, source, moved)
  local by_name, by_node, links, taken = {}, {}, {}, {}
  local function names_of(holder, node)
    return (holder.about.targets or {})[tostring(node)] or {}
  end
  for _, morph in ipairs(moved) do
    local name, node = names_of(source, morph.node)[morph.target], source.about.nodes[morph.node]
    name = name and name ~= "" and name:match("[^.]*$"):lower() -- FBX puts the deformer's name first
    by_node[node] = by_node[node] or {}
    by_node[node][name or morph.target] = morph
    by_name[name or ""] = name and by_name[name] or name and morph or nil
  end
  for _, piece in ipairs(moved[1] and character.scene:pieces() or {}) do
    local node = piece.node
    local names, namesake = names_of(character, node), by_node[character.about.nodes[node]] or {}
    for target = 1, taken[node] and 0 or piece.targets do
      local name = (names[target] or ""):match("[^.]*$"):lower()
      local morph = namesake[name] or by_name[name] or namesake[target]
      links[#links + 1] = morph and { node = node, target = target, source = morph.node, source_target = morph.target }
    end
    taken[node] = true
  end
  return links
end

--- Internal: how a character follows one file.
---@class gmm.Partners
---@field plan table what all its clips share, for `native.retarget`
---@field idle string[] the character's bones that follow nothing
---@field unheeded string[] the file's moving bones that nothing follows
---@field misfit boolean only one is a humanoid, and most bones of both are left over, so it would be torn apart

---@class gmm.iso.import.pairing
local pairing = { morphs = pair_morphs }

---@param character gmm.ModelFile
---@param place gmm.Transform the character's
---@param source gmm.ModelFile
---@param map table<string, string|false>
---@param found table<string, true> gets the names in the map that either file has
---@return gmm.Partners
function pairing.bones(character, place, source, map, found)
  local own, theirs, moved, driven, meshes = skeleton.of(character), skeleton.of(source), {}, {}, {}
  for clip in ipairs(source.about.clips) do
    for node in pairs((source.scene:moved(clip))) do
      moved[theirs[node]] = true
    end
  end
  for _, bone in ipairs(theirs) do
    driven[bone] = moved[bone] or driven[bone.parent]
  end
  local self = setmetatable({ links = {}, link_of = {}, followed = {}, named = true }, Pairing)
  self.chosen = read_map(character, map, own, theirs, found)
  local body = humanoid.find(own, character.scene)
  local source_body = humanoid.find(theirs, source.scene)
  local plan = { links = self.links }
  if body and source_body and humanoid.is_upright(body, character.scene, place) then
    self:bodies(body, source_body)
    plan.body, plan.source_body = landmarks(body, self.link_of), landmarks(source_body)
  end
  self:names(own, theirs, driven, self.named)
  plan.named = self.named
  for _, piece in ipairs(character.scene:pieces()) do
    meshes[piece.node] = true
  end
  return {
    plan = plan,
    misfit = not body ~= not source_body and mostly_left(own, self.link_of) and mostly_left(theirs, self.followed),
    idle = left_over(own, self.link_of, function(bone)
      return (bone.holds or bone.live and self.link_of[bone.parent]) and not meshes[bone.node]
    end),
    unheeded = left_over(theirs, self.followed, function(bone)
      return moved[bone]
    end),
  }
end

return pairing
