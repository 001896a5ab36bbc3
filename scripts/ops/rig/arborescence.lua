--- The tree of directed edges with the greatest total weight, by the method of Chu, Liu and Edmonds.

---@class gmm.RigEdge
---@field child any
---@field parent any
---@field weight number
---@field stands_for? gmm.RigEdge where a cycle has been drawn together into one node

--- A set of nodes whose edges lead round in a ring, if there is one.
---@param nodes any[]
---@param chosen table<any, gmm.RigEdge>
---@return table<any, boolean>?
local function find_cycle(nodes, chosen)
  local reached_from = {}
  for _, start in ipairs(nodes) do
    local node = start
    while chosen[node] and not reached_from[node] do
      reached_from[node], node = start, chosen[node].parent
    end
    if reached_from[node] == start then
      local cycle = {}
      while not cycle[node] do
        cycle[node], node = true, chosen[node].parent
      end
      return cycle
    end
  end
end

--- Each node's edge to its parent. The root is the node that is no edge's child, and all must be able to reach it.
--- Of equal edges, the first counts.
---@param edges gmm.RigEdge[]
---@return table<any, gmm.RigEdge>
local function arborescence(edges)
  local chosen, nodes = {}, {}
  for _, edge in ipairs(edges) do
    local rival = chosen[edge.child]
    nodes[#nodes + 1] = not rival and edge.child or nil
    chosen[edge.child] = rival and rival.weight >= edge.weight and rival or edge
  end
  local cycle = find_cycle(nodes, chosen)
  if not cycle then
    return chosen
  end
  local fewer = {}
  for _, edge in ipairs(edges) do
    local enters, leaves = cycle[edge.child], cycle[edge.parent]
    if not (enters and leaves) then
      fewer[#fewer + 1] = {
        child = enters and cycle or edge.child,
        parent = leaves and cycle or edge.parent,
        weight = edge.weight - (enters and chosen[edge.child].weight or 0),
        stands_for = edge,
      }
    end
  end
  local outer = arborescence(fewer)
  for _, node in ipairs(nodes) do
    local edge = outer[cycle[node] and cycle or node].stands_for --[[@as gmm.RigEdge]]
    chosen[edge.child] = edge
  end
  return chosen
end

return arborescence
