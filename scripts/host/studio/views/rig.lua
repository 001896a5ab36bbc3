--- The rig bench: a rig's layout, bones, animations and variants.

---@type gmm.View.Module
return { title = "Rig", order = 3, calls = { look = true, still = true, pose = true } }
