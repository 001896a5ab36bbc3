--- What a part's name says of its role and side. Whole words count, so a beard is no ear.

local roles = require("ops.rig.roles")

--- Besides the roles, a name can mean what depends on the other parts: a whole "arm" or "leg", a "visage" (the head,
--- unless another part is), and a "top" or "bottom" to wear (likewise the torso or the hip).
---@class gmm.RigMeaning
---@field role? string
---@field side? "left"|"right"
---@field group string its words of place, such as "front", and its limb's number; the parts of one limb share them
---@field word? string the word that gave its role
---@field upper? boolean whether it says "upper"
---@field detail? string what its word says beyond the role: a key of DETAILS
---@field host? string the meaning of a second word, as the thigh in "thigh_pad"
---@field words table<string, boolean> its other words, known or not, but for those of side and place
---@field family? string the creature that it belongs to, where a rider and a mount are named apart

-- Where a name has several of these, the first wins: "weapon_hand_l" is a weapon.
local VOCABULARY = {
  {
    "weapon",
    "weapon sword blade axe gun rifle pistol bow spear staff wand knife dagger hammer club mace cannon shield "
      .. "lance scythe katana sabre saber crossbow shotgun blaster launcher buckler torch "
      .. "武器 剑 劍 刀 枪 槍 弓 斧 杖 锤 錘 盾 矛",
  },
  {
    "accessory",
    "accessory armor armour pad sleeve cuff belt bag backpack necklace shadow strap saddle stirrup "
      .. "buckle decoration ornament bracelet pauldron sheath scabbard quiver holster "
      .. "饰 飾 袖 腰带 腰帶 背包 项链 項鏈 影 肩甲 护 護 鞍",
  },
  {
    "hair",
    "hair ponytail pony pigtail braid bang fringe mane beard whisker moustache mustache 发 髮 辫 辮 马尾 馬尾 刘海 瀏海 胡 鬍 须 鬚",
  },
  { "ear", "ear antenna 耳" },
  {
    "face",
    "eye eyeball eyelid eyebrow brow pupil iris mouth lip nose jaw chin teeth tongue cheek snout muzzle beak horn hat "
      .. "cap helm helmet glasses goggles "
      .. "eyelash lash sclera nostril tooth fang tusk antler visor mask hood crown crest comb wattle "
      .. "眼 眉 瞳 嘴 口 鼻 下巴 牙 舌 角 帽 盔",
  },
  {
    "cloth",
    "cloth clothes clothing cape cloak skirt dress robe coat scarf apron 裙 披风 披風 斗篷 衣 袍 围巾 圍巾",
  },
  { "top", "vest shirt jacket tunic" },
  { "bottom", "pants shorts trousers 裤 褲" },
  { "tail", "tail 尾" },
  { "wing", "wing fin 翅 翼" },
  { "hand", "hand fist palm glove finger thumb pinky wrist 手 手掌 拳 手指" },
  { "foot", "foot feet shoe boot toe paw hoof claw talon ankle 脚 腳 足 鞋 靴 爪 蹄" },
  { "lower_arm", "forearm elbow bracer 前臂 小臂 下臂 小手臂 下手臂 肘" },
  { "upper_arm", "bicep 上臂 大臂 大手臂 上手臂" },
  { "lower_leg", "calf shin knee 小腿 下腿 胫 脛 膝" },
  { "upper_leg", "thigh 大腿 上腿" },
  { "arm", "arm shoulder 臂 手臂 胳膊 肩" },
  { "leg", "leg 腿" },
  { "neck", "neck 脖 颈 頸" },
  { "head", "head skull 头 頭" },
  { "visage", "face 脸 臉 面" },
  { "hip", "hip pelvis waist groin crotch butt rump 臀 胯 髋 髖 盆 腰 屁股 下身 下半身" },
  { "torso", "torso body chest trunk spine belly abdomen thorax chassis hull 身 躯 軀 胸 腹 肚" },
}

local DETAILS = {
  shoulder = "shoulder 肩",
  hinge = "elbow knee 肘 膝",
  cuff = "wrist ankle",
  digit = "finger thumb pinky toe claw talon 手指",
  jaw = "jaw chin 下巴",
  eye = "eye eyeball sclera 眼",
  pupil = "pupil iris 瞳",
  tooth = "teeth tooth tongue fang 牙 舌",
  headwear = "hat cap helm helmet hood crown crest comb horn antler 帽 盔 角",
  shield = "shield buckler 盾",
  shadow = "shadow 影",
  sleeve = "sleeve 袖",
}

local QUALIFIERS = {
  left = "left l lf lft lt 左",
  right = "right r rt rgt 右",
  upper = "upper up top 上",
  lower = "lower low lo bot bottom down 下",
  front = "front fore near outer outside 前 前面",
  back = "back rear hind far inner inside 后 後 后面 後面",
  middle = "middle mid 中",
}

local PLACES = { front = true, back = true, middle = true }

local RANKS, MEANINGS, DETAIL_OF, LONG_WORDS = {}, {}, {}, {}
for rank, entry in ipairs(VOCABULARY) do
  for word in entry[2]:gmatch("[^ ]+") do
    RANKS[word], MEANINGS[word] = rank, entry[1]
    LONG_WORDS[#LONG_WORDS + 1] = word:match("^%l%l%l%l%l+$")
  end
end
for detail, words in pairs(DETAILS) do
  for word in words:gmatch("[^ ]+") do
    DETAIL_OF[word] = detail
  end
end
for meaning, words in pairs(QUALIFIERS) do
  for word in words:gmatch("[^ ]+") do
    MEANINGS[word] = meaning
  end
end

--- These count only by themselves, or "bear" would be a back ear.
local INITIALS =
  { f = "front", b = "back", m = "middle", fl = "frontleft", fr = "frontright", bl = "backleft", br = "backright" }

local LONGEST_WORD = 12

--- Splits letters that are run together, such as "leftupperarm", if they are all known words.
---@param letters string
---@return string[]?
local function split_known(letters)
  local tails = { [#letters + 1] = {} }
  for from = #letters, 1, -1 do
    for to = math.min(#letters, from + LONGEST_WORD), from, -1 do
      local word, rest = letters:sub(from, to), tails[to + 1]
      word = MEANINGS[word] and word or #word > 3 and (word:match("^(.*sh)es$") or word:match("^(.*)s$")) or ""
      if rest and MEANINGS[word] and (#word > 1 or from == 1 or to == #letters) then
        tails[from] = { word, table.unpack(rest) }
        break
      end
    end
  end
  return tails[1]
end

--- A long word inside an unknown one, as in "underskirt", or with a letter left out, as in "shouder".
---@param letters string
---@return string?
local function resembled(letters)
  for _, word in ipairs(LONG_WORDS) do
    if letters:sub(-#word) == word or letters:sub(1, #word) == word then
      return word
    end
    for i = 2, #word >= 7 and #letters == #word - 1 and #word or 0 do
      if letters == word:sub(1, i - 1) .. word:sub(i + 1) then
        return word
      end
    end
  end
end

---@param name string
---@return string[]
local function words_of(name)
  local words = {}
  for letters in name:gsub("(%l)(%u)", "%1 %2"):gsub("(%u)(%u%l)", "%1 %2"):lower():gmatch("%l+") do
    local known = #letters <= 4 * LONGEST_WORD and split_known(INITIALS[letters] or letters)
      or { resembled(letters) or letters }
    table.move(known, 1, #known, #words + 1, words)
  end
  for run in name:gmatch("[\128-\255]+") do
    local from = 1
    while from <= #run do
      local to = math.min(#run, from + LONGEST_WORD)
      while to > from and not MEANINGS[run:sub(from, to)] do
        to = to - 1
      end
      words[#words + 1] = to > from and run:sub(from, to) or nil
      from = to + 1
    end
  end
  return words
end

--- Of two words of one rank, the more telling counts: "foot_toe" is a toe, and "eye_pupil" a pupil.
---@param word string
---@return number
local function telling(word)
  return DETAIL_OF[word] == "eye" and 0.25 or DETAIL_OF[word] and 0.5 or 0
end

---@param words string[]
---@param ignored table<string, boolean>
---@return gmm.RigMeaning
local function meaning_of(words, ignored)
  local said, own, ranked, places = {}, {}, {}, {}
  for _, word in ipairs(words) do
    local meaning = MEANINGS[word] or ""
    places[#places + 1] = PLACES[meaning] and not said[meaning] and meaning or nil
    said[meaning] = true
    own[word] = not ignored[word] and #word > 2 and (RANKS[word] or not MEANINGS[word]) and true or nil
    ranked[#ranked + 1] = not ignored[word] and RANKS[word] and word or nil
  end
  table.sort(ranked, function(a, b)
    return RANKS[a] - telling(a) < RANKS[b] - telling(b)
  end)
  local role, host, detail = MEANINGS[ranked[1]], MEANINGS[ranked[#ranked]], DETAIL_OF[ranked[1]]
  detail = role == "wing" and (own.feather or own.feathers or own.membrane) and "digit" or detail
  detail = detail == "eye" and (own.highlight or own.reflex or own.glint or own.shine) and "pupil" or detail
  if detail == "digit" and role ~= "wing" and (host == "hand" or host == "arm" or said.hand) then
    role = "hand"
  end
  if (role == "arm" or role == "leg") and (said.upper or said.lower) then
    role = (said.upper and "upper_" or "lower_") .. role
  elseif role == "torso" and said.lower then
    role = "hip"
  end
  return {
    role = role,
    side = said.left ~= said.right and (said.left and "left" or "right") or nil,
    group = table.concat(places, " "),
    word = ranked[1],
    upper = said.upper,
    detail = detail,
    host = host ~= MEANINGS[ranked[1]] and host or detail == "sleeve" and "arm" or nil,
    words = own,
  }
end

--- An unknown word names a creature if one of several trunks has it, and so does a head or a leg: "horse_body".
---@param meanings gmm.RigMeaning[]
local function find_families(meanings)
  local roles_with, trunks = {}, 0
  for _, meaning in ipairs(meanings) do
    trunks = trunks + (meaning.role == "torso" and 1 or 0)
    for word in pairs(meaning.words) do
      roles_with[word] = roles_with[word] or {}
      roles_with[word][(meaning.role or ""):match("leg$") or meaning.role or ""] = true
    end
  end
  for _, meaning in ipairs(trunks > 1 and meanings or {}) do
    for word in pairs(meaning.words) do
      local has = roles_with[word]
      meaning.family = not MEANINGS[word] and has.torso and (has.leg or has.head) and word or meaning.family
    end
  end
end

--- Beside a plain "leg", a "foreleg" is to it what a forearm is to an arm.
---@param words string[][]
---@param meanings gmm.RigMeaning[]
local function find_forelegs(words, meanings)
  local plain, beast = false, false
  for i, meaning in ipairs(meanings) do
    local said = " " .. table.concat(words[i], " ") .. " "
    plain = plain or meaning.role == "leg" and meaning.group == ""
    beast = beast or said:find(" hind ") ~= nil or said:find(" rear ") ~= nil
  end
  for i, meaning in ipairs(plain and not beast and meanings or {}) do
    if meaning.role == "leg" and table.concat(words[i], " "):find("fore leg") then
      meaning.role, meaning.group = "lower_leg", meaning.group:gsub("^front ?", "")
    end
  end
end

--- Numbers tell limbs apart where they go with the same pieces, as in "thigh1", "shin1", "thigh2" and "shin2".
--- The first limb may have none: "thigh", "shin", "thigh2" and "shin2".
---@param list string[]
---@param meanings gmm.RigMeaning[]
local function number_limbs(list, meanings)
  local kinds, numbered, placeless = {}, {}, {}
  for _, meaning in ipairs(meanings) do -- beside a plain "arm", "front" and "back" are layers and not limbs
    placeless[meaning.role or ""] = placeless[meaning.role or ""] or meaning.group == "" and not meaning.side
  end
  for i, meaning in ipairs(meanings) do
    local limb = roles.LIMB[meaning.role] or (meaning.role == "arm" or meaning.role == "leg") and meaning.role
    local number = limb and meaning.detail ~= "digit" and (list[i]:match("%d+") or "0")
    if number then
      local kind = limb .. (meaning.side or "") .. (placeless[limb] and "" or meaning.group)
      kinds[kind] = kinds[kind] or {}
      kinds[kind][number] = kinds[kind][number] or {}
      kinds[kind][number][meaning.role], numbered[i] =
        true, { number = number, limbs = kinds[kind], layered = placeless[limb] }
    end
  end
  for i, own in pairs(numbered) do
    local most = 0
    for number, pieces in pairs(own.limbs) do
      local common = 0
      for role in pairs(number ~= own.number and pieces or {}) do
        common = common + (own.limbs[own.number][role] and 1 or 0)
      end
      most = math.max(most, common)
    end
    if most > 1 then
      meanings[i].group = (own.layered and "" or meanings[i].group) .. own.number
    end
  end
end

--- Beside a thumb or a pinky, "index", "middle" and "ring" are fingers too.
---@param meanings gmm.RigMeaning[]
local function find_fingers(meanings)
  local handed = false
  for _, meaning in ipairs(meanings) do
    handed = handed or meaning.word == "thumb" or meaning.word == "pinky"
  end
  for _, one in ipairs(handed and meanings or {}) do
    if not one.role and (one.words.index or one.words.ring or one.group == "middle" and not next(one.words)) then
      one.role, one.detail, one.group = "hand", "digit", one.group == "middle" and "" or one.group
    end
  end
end

--- The meaning of each name. A word that all of them have, as in "sword_maiden_head", is the character's.
---@param list string[]
---@return gmm.RigMeaning[]
return function(list)
  local words, counts, ignored, meanings = {}, {}, {}, {}
  for i, name in ipairs(list) do
    local seen = {}
    words[i] = words_of(name)
    for _, word in ipairs(words[i]) do
      counts[word], seen[word] = (counts[word] or 0) + (seen[word] and 0 or 1), true
      ignored[word] = counts[word] == #list and #list > 2
    end
  end
  for i, name in ipairs(list) do
    meanings[i] = meaning_of(words[i], ignored)
    meanings[i].role = name:lower() == "back" and "torso" or meanings[i].role
  end
  find_fingers(meanings)
  find_forelegs(words, meanings)
  number_limbs(list, meanings)
  find_families(meanings)
  return meanings
end
