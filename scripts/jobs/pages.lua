--- What a command reports of an atlas's pages.

---@param layout gmm.Layout
---@return { width: integer, height: integer }[] pages
---@return string text such as "2 pages: 512x512, 64x32"
return function(layout)
  local pages, sizes = {}, {}
  for i, page in ipairs(layout.pages) do
    pages[i], sizes[i] = { width = page.width, height = page.height }, page.width .. "x" .. page.height
  end
  return pages, ("%d %s: %s"):format(#pages, pages[2] and "pages" or "page", table.concat(sizes, ", "))
end
