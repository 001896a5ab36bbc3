--- The gallery: everything in the catalog, with its controls.

---@type gmm.View.Module
return {
  title = "Gallery",
  order = 1,
  calls = { list = true, thumbnails = true, look = true, try = true },
}
