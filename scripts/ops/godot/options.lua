--- The options of an export to Godot: the hour that its day starts at, and its weather.

return require("ops.light.options").sky:with({}, "gmm.GodotOptions")
