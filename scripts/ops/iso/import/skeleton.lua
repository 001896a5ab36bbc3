--- A file's nodes as bones: what each name means once its prefix and spelling are set aside, and the tree.

local check = require("engine.check")

--- Internal.
---@class gmm.Bone3d
---@field node integer
---@field name string
---@field parent? gmm.Bone3d
---@field depth integer
---@field key? string the same for one bone in two files
---@field word? string the key without its side and numbers
---@field number? string the first in its name
---@field side? "left"|"right"
---@field helper? boolean a control, a twist bone or an end marker
---@field deform? boolean Rigify marks it as one that holds the skin
---@field holds? boolean vertices go with it
---@field live? boolean with it or with a bone under it
---@field unwanted? boolean the user has said that it has no partner

--- What exporters and rigs put round a name. A number after one of them is theirs too.
local NOISE = check.words("mixamorig def bip biped valve armature skeleton rig character j b c cc bn")
local FILLER = check.words("bone joint jnt bind base")
local HELPERS =
  check.words([[ik fk ctrl ctl control pole pt target twist roll tweak end leaf nub top tip org mch vis helper
  slot handslot socket share adj sec footsteps]])
local SIDES = { l = "left", left = "left", r = "right", right = "right" }

---@param name string
---@return string[]
local function words_of(name)
  local spaced = name:match("[^:|]*$"):gsub("(%l)(%u)", "%1 %2"):gsub("(%u)(%u%l)", "%1 %2"):gsub("%d+", " %0 "):lower()
  local words = {}
  for word in
    spaced:gsub("mixamorig", "%0 "):gsub("%f[%a]left", "%0 "):gsub("%f[%a]right", "%0 "):gmatch("[%w\128-\255]+")
  do
    table.insert(words, word)
  end
  return words
end

---@class gmm.iso.import.skeleton
local skeleton = {}

--- Fills in what a name means.
---@param bone table
---@param name string
---@param prefix? string a first word that says nothing
---@return gmm.Bone3d bone
function skeleton.read_name(bone, name, prefix)
  local words, key, word, leading = words_of(name), {}, {}, true
  for i, part in ipairs(words) do
    local number = part:find("^%d")
    leading = leading and (NOISE[part] or i == 1 and part == prefix or i > 1 and number ~= nil)
    bone.helper, bone.deform = bone.helper or HELPERS[part], bone.deform or part == "def"
    if SIDES[part] and not bone.side then
      bone.side = SIDES[part]
    elseif number and not leading then
      key[#key + 1], bone.number = part:match("^0*(.+)") .. ".", bone.number or part
    elseif not (leading or FILLER[part]) then
      key[#key + 1], word[#word + 1] = part, part
    end
  end
  bone.word = table.concat(word)
  bone.key = words[1] and (bone.side or "") .. ":" .. (key[1] and table.concat(key) or words[1])
  return bone
end

--- The first word of nearly all names, such as a character's own name.
---@param names string[]
---@return string?
local function common_prefix(names)
  local counts = {}
  for _, name in ipairs(names) do
    local words = words_of(name)
    local first = words[2] and not words[2]:find("^%d") and not SIDES[words[1]] and words[1] or ""
    counts[first] = (counts[first] or 0) + 1
  end
  for first, count in pairs(counts) do
    if first ~= "" and count >= 3 and count > 0.6 * #names then
      return first
    end
  end
end

--- Sets apart the side in "Lthigh" or "thighl". It is known for one by its twin, which "Ribs" lacks.
---@param names string[]
---@return string[]
local function part_sides(names)
  local words, parted = {}, {}
  for _, name in ipairs(names) do
    for word in name:lower():gmatch("%a%a%a+") do
      words[word] = true
    end
  end
  local function part(word)
    local tail, head = word:lower():match("^[lr](.+)"), word:lower():match("(.+)[lr]$")
    return tail and words["l" .. tail] and words["r" .. tail] and word:sub(1, 1) .. " " .. word:sub(2)
      or head and words[head .. "l"] and words[head .. "r"] and word:sub(1, -2) .. " " .. word:sub(-1)
  end
  for i, name in ipairs(names) do
    parted[i] = name:gsub("%a+", part)
  end
  return parted
end

---@param source gmm.ModelFile
---@return gmm.Bone3d[] by node
function skeleton.of(source)
  local names = part_sides(source.about.nodes)
  local bones, holders, prefix = {}, source.scene:holders(), common_prefix(names)
  for node, name in ipairs(source.about.nodes) do
    local parent = bones[source.scene:parent(node)]
    local bone = { node = node, name = name, parent = parent, depth = parent and parent.depth + 1 or 0 }
    bones[node], bone.holds = skeleton.read_name(bone, names[node], prefix), holders[node]
  end
  for node = #bones, 1, -1 do
    local bone = bones[node]
    bone.live = bone.live or bone.holds
    if bone.live and bone.parent then
      bone.parent.live = true
    end
  end
  return bones
end

---@param bones gmm.Bone3d[]
---@return string[]
function skeleton.names(bones)
  local names = {}
  for _, bone in ipairs(bones) do
    names[#names + 1] = bone.name ~= "" and bone.name or nil
  end
  return names
end

--- The lowest bone that both are, or are under.
---@param a gmm.Bone3d?
---@param b gmm.Bone3d?
---@return gmm.Bone3d?
function skeleton.fork(a, b)
  while a and b and a ~= b do
    if a.depth > b.depth then
      a = a.parent
    else
      b = b.parent
    end
  end
  return a and b
end

--- A function that finds a bone by its name, or else by what the name means. Of namesakes, such as a mesh and a bone
--- that are both "Head", it takes the first that is preferred.
---@param bones gmm.Bone3d[]
---@param preferred fun(bone: gmm.Bone3d): any
---@return fun(like: gmm.Bone3d): gmm.Bone3d?
function skeleton.finder(bones, preferred)
  local by_name, by_key = {}, {}
  local function offer(index, key, bone)
    if key and key ~= "" and (not index[key] or preferred(bone) and not preferred(index[key])) then
      index[key] = bone
    end
  end
  for _, bone in ipairs(bones) do
    offer(by_name, bone.name, bone)
    offer(by_key, bone.key, bone)
  end
  return function(like)
    local named, meant = by_name[like.name], by_key[like.key]
    return named and (preferred(named) or not (meant and preferred(meant))) and named or meant
  end
end

return skeleton
