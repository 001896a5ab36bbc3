--- Builds the flat lists that gmm.native.light takes.

---@class gmm.scene.lists
local lists = {}

---@param list number[]
---@param ... number
function lists.append(list, ...)
  table.move({ ... }, 1, select("#", ...), #list + 1, list)
end

---@param rows number[][]
---@return number[]
function lists.flatten(rows)
  local flat = {}
  for _, row in ipairs(rows) do
    table.move(row, 1, #row, #flat + 1, flat)
  end
  return flat
end

--- A list of images, and a function that gives a name's place in it, fetching its image the first time.
---@param fetch fun(name: string): gmm.Image
---@return gmm.Image[] images
---@return fun(name: string): integer
function lists.images(fetch)
  local images, places = {}, {}
  return images,
    function(name)
      if not places[name] then
        images[#images + 1], places[name] = fetch(name), #images + 1
      end
      return places[name]
    end
end

return lists
