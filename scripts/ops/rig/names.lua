--- What a part's name says of its role and side. Whole words count, so a beard is no ear.

--- Besides the roles, a name can mean a whole "arm" or "leg", or a "visage": the head, unless another part is.
---@class gmm.RigMeaning
---@field role? string
---@field side? "left"|"right"
---@field group string its words of place, such as "front"; the parts of one limb share them

-- Where a name has several of these, the first wins: "weapon_hand_l" is a weapon.
local VOCABULARY = {
  {
    "weapon",
    "weapon sword blade axe gun rifle pistol bow spear staff wand knife dagger hammer club mace cannon shield "
      .. "武器 剑 劍 刀 枪 槍 弓 斧 杖 锤 錘 盾 矛",
  },
  {
    "accessory",
    "accessory armor armour pad sleeve cuff belt bag backpack necklace shadow pants shorts "
      .. "饰 飾 袖 腰带 腰帶 背包 项链 項鏈 影 裤 褲 肩甲 护 護",
  },
  {
    "hair",
    "hair ponytail pigtail braid bang fringe mane beard whisker moustache mustache 发 髮 辫 辮 马尾 馬尾 刘海 瀏海 胡 鬍 须 鬚",
  },
  { "ear", "ear antenna 耳" },
  {
    "face",
    "eye eyeball eyelid eyebrow brow pupil iris mouth lip nose jaw chin teeth tongue cheek snout muzzle beak horn hat "
      .. "cap helmet glasses goggles 眼 眉 瞳 嘴 口 鼻 下巴 牙 舌 角 帽 盔",
  },
  {
    "cloth",
    "cloth clothes clothing cape cloak skirt dress robe coat scarf apron 裙 披风 披風 斗篷 衣 袍 围巾 圍巾",
  },
  { "tail", "tail 尾" },
  { "wing", "wing fin 翅 翼" },
  { "hand", "hand fist palm glove finger thumb 手 手掌 拳 手指" },
  { "foot", "foot feet shoe boot toe paw hoof 脚 腳 足 鞋 靴 爪 蹄" },
  { "lower_arm", "forearm elbow bracer 前臂 小臂 下臂 小手臂 下手臂 肘" },
  { "upper_arm", "bicep 上臂 大臂 大手臂 上手臂" },
  { "lower_leg", "calf shin knee 小腿 下腿 胫 脛 膝" },
  { "upper_leg", "thigh 大腿 上腿" },
  { "arm", "arm shoulder 臂 手臂 胳膊 肩" },
  { "leg", "leg 腿" },
  { "neck", "neck 脖 颈 頸" },
  { "head", "head skull 头 頭" },
  { "visage", "face 脸 臉 面" },
  { "hip", "hip pelvis waist 臀 胯 髋 髖 盆 腰 屁股 下身 下半身" },
  { "torso", "torso body chest trunk spine belly abdomen 身 躯 軀 胸 腹 肚" },
}

local QUALIFIERS = {
  left = "left l lf lft lt 左",
  right = "right r rt rgt 右",
  upper = "upper up top 上",
  lower = "lower low lo bot bottom down 下",
  front = "front fore near 前 前面",
  back = "back rear hind far 后 後 后面 後面",
  middle = "middle mid 中",
}

local RANKS, MEANINGS = {}, {}
for rank, entry in ipairs(VOCABULARY) do
  for word in entry[2]:gmatch("[^ ]+") do
    RANKS[word], MEANINGS[word] = rank, entry[1]
  end
end
for meaning, words in pairs(QUALIFIERS) do
  for word in words:gmatch("[^ ]+") do
    MEANINGS[word] = meaning
  end
end

local LONGEST_WORD = 12

--- Splits letters that are run together, such as "leftupperarm", if they are all known words.
---@param letters string
---@return string[]?
local function split_known(letters)
  local tails = { [#letters + 1] = {} }
  for from = #letters, 1, -1 do
    for to = math.min(#letters, from + LONGEST_WORD), from, -1 do
      local word, rest = letters:sub(from, to), tails[to + 1]
      word = MEANINGS[word] and word or #word > 3 and word:match("^(.*)s$") or ""
      if rest and MEANINGS[word] and (#word > 1 or from == 1 or to == #letters) then
        tails[from] = { word, table.unpack(rest) }
        break
      end
    end
  end
  return tails[1]
end

---@param name string
---@return string[] the known words in it
local function words_of(name)
  local words = {}
  for letters in name:gsub("(%l)(%u)", "%1 %2"):gsub("(%u)(%u%l)", "%1 %2"):lower():gmatch("%l+") do
    local known = #letters <= 4 * LONGEST_WORD and split_known(letters) or {}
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

---@param words string[]
---@param ignored table<string, boolean>
---@return gmm.RigMeaning
local function meaning_of(words, ignored)
  local said, best = {}, nil
  for _, word in ipairs(words) do
    said[MEANINGS[word]] = true
    if RANKS[word] and not ignored[word] and (not best or RANKS[word] < RANKS[best]) then
      best = word
    end
  end
  local role = MEANINGS[best]
  if (role == "arm" or role == "leg") and (said.upper or said.lower) then
    role = (said.upper and "upper_" or "lower_") .. role
  elseif role == "torso" and said.lower then
    role = "hip"
  end
  return {
    role = role,
    side = said.left ~= said.right and (said.left and "left" or "right") or nil,
    group = said.front and "front" or said.back and "back" or said.middle and "middle" or "",
  }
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
  for i in ipairs(list) do
    meanings[i] = meaning_of(words[i], ignored)
  end
  return meanings
end
