--- A list of images, and a function that gives a name's place in it, fetching its image the first time.
---@param fetch fun(name: string): gmm.Image
---@return gmm.Image[] images
---@return fun(name: string): integer
return function(fetch)
  local images, places = {}, {}
  return images,
    function(name)
      if not places[name] then
        images[#images + 1], places[name] = fetch(name), #images + 1
      end
      return places[name]
    end
end
