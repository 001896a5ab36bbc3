--- Slots: the rectangles to lay out. Identical frames share one, and an animation's slots form a group, which the
--- layout keeps on one page.

--- A slot is known by the first frame to use it.
---@class gmm.pack.Slots
---@field frames gmm.Frame[] the slots, with each group's together
---@field groups integer[] for each of those
---@field edges table<gmm.Frame, integer> a slot's sides to extrude: left 1, top 2, right 4, bottom 8
---@field firsts gmm.Frame[] the slot of each frame that was given

--- Animations that share frames, as a union-find forest.
---@class gmm.pack.Cluster
---@field area integer
---@field parent? gmm.pack.Cluster
---@field slots? gmm.Frame[]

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

---@param slots gmm.Frame[]
---@param cluster_of table<gmm.Frame, gmm.pack.Cluster>
---@return gmm.Frame[] ordered
---@return integer[] numbers of their groups
local function in_groups(slots, cluster_of)
  local groups, ordered, numbers = {}, {}, {}
  for i = 1, #slots do
    local slot = slots[i]
    local cluster = cluster_of[slot] and root(cluster_of[slot])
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
    for i = 1, #members do
      local at = #ordered + 1
      ordered[at], numbers[at] = members[i], number
    end
  end
  return ordered, numbers
end

---@param list gmm.Frame[]
---@param animations table<string, gmm.Animation>
---@param settings gmm.PackSettings
---@return gmm.pack.Slots
return function(list, animations, settings)
  local clusters = clusters_of(animations)
  local limit = weigh(list, clusters, settings)
  local slots, firsts, edges, by_hash, cluster_of = {}, {}, {}, {}, {}
  for i = 1, #list do
    local frame = list[i]
    local slot, cluster = settings.dedupe and by_hash[frame.hash] or nil, clusters[frame.name]
    local joined = slot and cluster and join(root(cluster_of[slot] or cluster), root(cluster), limit)
    if not slot or cluster and not joined then
      slot = frame
      slots[#slots + 1], by_hash[frame.hash] = slot, slot
    end
    if cluster then
      cluster_of[slot] = joined or cluster
    end
    firsts[i], edges[slot] = slot, (edges[slot] or 0) | untrimmed_edges(frame)
  end
  local ordered, groups = in_groups(slots, cluster_of)
  return { frames = ordered, groups = groups, edges = edges, firsts = firsts }
end
