--- Slots: the rectangles to lay out. Identical frames share one, and an animation's slots form a group, which the
--- layout keeps on one page.

---@class gmm.pack.Slot
---@field frame gmm.Frame the first to use it
---@field edges integer the sides to extrude: left 1, top 2, right 4, bottom 8
---@field group integer
---@field cluster? gmm.pack.Cluster

--- Animations that share frames, as a union-find forest.
---@class gmm.pack.Cluster
---@field area integer
---@field parent? gmm.pack.Cluster
---@field slots? gmm.pack.Slot[]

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

---@param animations table<string, gmm.Animation>
---@return table<string, gmm.pack.Cluster> by frame name
local function clusters_of(animations)
  local clusters = {}
  for _, animation in pairs(animations) do
    local cluster = { area = 0 }
    for _, name in ipairs(animation.frames) do
      local other = clusters[name] and root(clusters[name])
      if other and other ~= cluster then
        other.parent = cluster
      end
      clusters[name] = cluster
    end
  end
  return clusters
end

--- Adds up each cluster's area, and returns how large clusters may grow by sharing pixels. One blank frame could
--- otherwise chain every animation into a group that no page can hold.
---@param list gmm.Frame[]
---@param clusters table<string, gmm.pack.Cluster>
---@param settings gmm.PackSettings
---@return number
local function weigh(list, clusters, settings)
  local total, counted_in, gap = 0, {}, settings.padding
  for _, frame in ipairs(list) do
    local area, cluster = (frame.width + gap) * (frame.height + gap), clusters[frame.name]
    local counted = counted_in[frame.hash]
    cluster = cluster and root(cluster)
    if cluster and counted ~= cluster then
      cluster.area = cluster.area + area
    end
    total, counted_in[frame.hash] = total + (counted and 0 or area), cluster or true
  end
  local page = settings.max_width * settings.max_height
  return total <= 0.7 * page and math.huge or 0.5 * page
end

--- Whether a frame of this cluster can use the slot, which joins their clusters.
---@param slot gmm.pack.Slot
---@param cluster gmm.pack.Cluster
---@param limit number
---@return boolean
local function share(slot, cluster, limit)
  local other = root(slot.cluster or cluster)
  if other ~= cluster then
    if other.area + cluster.area > limit then
      return false
    end
    cluster.parent, other.area = other, other.area + cluster.area
  end
  slot.cluster = other
  return true
end

---@param slots gmm.pack.Slot[]
---@return gmm.pack.Slot[]
local function in_groups(slots)
  local groups, ordered = {}, {}
  for _, slot in ipairs(slots) do
    local cluster = slot.cluster and root(slot.cluster)
    if cluster and cluster.slots then
      cluster.slots[#cluster.slots + 1] = slot
    else
      groups[#groups + 1] = { slot }
      if cluster then
        cluster.slots = groups[#groups]
      end
    end
  end
  for number, members in ipairs(groups) do
    for _, slot in ipairs(members) do
      ordered[#ordered + 1], slot.group = slot, number
    end
  end
  return ordered
end

---@param list gmm.Frame[]
---@param animations table<string, gmm.Animation>
---@param settings gmm.PackSettings
---@return gmm.pack.Slot[] slots with each group's together
---@return table<string, gmm.pack.Slot> by_name
return function(list, animations, settings)
  local clusters = clusters_of(animations)
  local limit = weigh(list, clusters, settings)
  local slots, by_name, by_hash = {}, {}, {}
  for _, frame in ipairs(list) do
    local slot, cluster = settings.dedupe and by_hash[frame.hash] or nil, clusters[frame.name]
    if not slot or cluster and not share(slot, root(cluster), limit) then
      slot = { frame = frame, edges = 0, group = 0, cluster = cluster }
      slots[#slots + 1], by_hash[frame.hash] = slot, slot
    end
    by_name[frame.name], slot.edges = slot, slot.edges | untrimmed_edges(frame)
  end
  return in_groups(slots), by_name
end
