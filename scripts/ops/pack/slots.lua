--- Slots: the rectangles to lay out. Identical frames share one, and an animation's slots form a group, which the
--- layout keeps on one page.

--- A slot is known by the first frame to use it.
---@class gmm.pack.Slots
---@field frames gmm.Frame[] the slots, with each group's together
---@field groups integer[] for each of those
---@field edges integer[] for each, the sides to extrude: left 1, top 2, right 4, bottom 8
---@field firsts gmm.Frame[] the slot of each frame that was given

--- Animations that share frames, as a union-find forest.
---@class gmm.pack.Cluster
---@field area integer
---@field parent? gmm.pack.Cluster
---@field slots? integer[]

--- Beyond a trimmed side the source was clear, so only the other sides are extruded.
---@param frame gmm.Frame
---@return integer
local function untrimmed_edges(frame)
  return (frame.offset_x == 0 and 1 or 0)
    | (frame.offset_y == 0 and 2 or 0)
    | (frame.offset_x + frame.width == frame.source_width and 4 or 0)
    | (frame.offset_y + frame.height == frame.source_height and 8 or 0)
end

---@param cluster gmm.pack.Cluster
---@return gmm.pack.Cluster
local function root(cluster)
  while cluster.parent do
    cluster.parent = cluster.parent.parent or cluster.parent
    cluster = cluster.parent --[[@as gmm.pack.Cluster]]
  end
  return cluster
end

---@param list gmm.Frame[]
---@param animations table<string, gmm.Animation>
---@return (gmm.pack.Cluster|false)[] for each frame
local function clusters_of(list, animations)
  local by_name, clusters = {}, {}
  for _, animation in pairs(animations) do
    local cluster = { area = 0 }
    for _, name in ipairs(animation.frames) do
      local other = by_name[name] and root(by_name[name])
      if other and other ~= cluster then
        other.parent = cluster
      end
      by_name[name] = cluster
    end
  end
  for i = 1, #list do
    local cluster = by_name[list[i].name]
    clusters[i] = cluster and root(cluster) or false
  end
  return clusters
end

--- Numbers the distinct pictures from 1. With many thousands, lists are much quicker than tables keyed by hash.
---@param list gmm.Frame[]
---@return integer[] for each frame
local function pictures_of(list)
  local by_hash, pictures, count = {}, {}, 0
  for i = 1, #list do
    local hash = list[i].hash
    if not by_hash[hash] then
      count = count + 1
      by_hash[hash] = count
    end
    pictures[i] = by_hash[hash]
  end
  return pictures
end

--- Adds up each cluster's area, and returns how large clusters may grow by sharing pixels. One blank frame could
--- otherwise chain every animation into a group that no page can hold.
---@param list gmm.Frame[]
---@param clusters (gmm.pack.Cluster|false)[]
---@param pictures integer[]
---@param settings gmm.PackSettings
---@return number
local function weigh(list, clusters, pictures, settings)
  local total, counted_in, gap = 0, {}, settings.padding
  for i = 1, #list do
    local area, cluster = (list[i].width + gap) * (list[i].height + gap), clusters[i]
    local counted = counted_in[pictures[i]]
    if cluster and counted ~= cluster then
      cluster.area = cluster.area + area
    end
    total, counted_in[pictures[i]] = total + (counted and 0 or area), cluster or true
  end
  local page = settings.max_width * settings.max_height
  return total <= 0.7 * page and math.huge or 0.5 * page
end

--- Joins two clusters, unless that would make one too large. Returns the joined one.
---@param other gmm.pack.Cluster
---@param cluster gmm.pack.Cluster
---@param limit number
---@return gmm.pack.Cluster?
local function join(other, cluster, limit)
  if other ~= cluster then
    if other.area + cluster.area > limit then
      return nil
    end
    cluster.parent, other.area = other, other.area + cluster.area
  end
  return other
end

---@param clusters (gmm.pack.Cluster|false)[] for each slot
---@return integer[][] the slots of each group
local function in_groups(clusters)
  local groups = {}
  for slot = 1, #clusters do
    local cluster = clusters[slot]
    cluster = cluster and root(cluster)
    if cluster and cluster.slots then
      cluster.slots[#cluster.slots + 1] = slot
    else
      groups[#groups + 1] = { slot }
      if cluster then
        cluster.slots = groups[#groups]
      end
    end
  end
  return groups
end

---@param list gmm.Frame[]
---@param animations table<string, gmm.Animation>
---@param settings gmm.PackSettings
---@return gmm.pack.Slots
return function(list, animations, settings)
  local clusters, pictures = clusters_of(list, animations), pictures_of(list)
  local limit = weigh(list, clusters, pictures, settings)
  local slots = { frames = {}, groups = {}, edges = {}, firsts = {} }
  local by_picture = {} ---@type integer[]
  local frame_of, edges_of, cluster_of = {}, {}, {}
  for i = 1, #list do
    local slot, cluster = settings.dedupe and by_picture[pictures[i]] or nil, clusters[i]
    local joined = slot and cluster and join(root(cluster_of[slot] or cluster), root(cluster), limit)
    if not slot or cluster and not joined then
      slot = #frame_of + 1
      by_picture[pictures[i]], frame_of[slot], edges_of[slot], cluster_of[slot] = slot, list[i], 0, cluster
    elseif joined then
      cluster_of[slot] = joined
    end
    slots.firsts[i], edges_of[slot] = frame_of[slot], edges_of[slot] | untrimmed_edges(list[i])
  end
  local at = 0
  for group, members in ipairs(in_groups(cluster_of)) do
    for i = 1, #members do
      at = at + 1
      slots.frames[at], slots.groups[at], slots.edges[at] = frame_of[members[i]], group, edges_of[members[i]]
    end
  end
  return slots
end
