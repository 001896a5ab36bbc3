extends SceneTree
## Each mistake is told once, and an empty slot is none.

const OUT := "res://assets/pipeline/some folder/deep/"


func _initialize() -> void:
	await process_frame
	var squire: Node = load(OUT + "outfits/models/squire.tscn").instantiate()
	squire.gear = {"head": "cap", "arm": ""}
	root.add_child(squire)
	squire.facing = Vector2.LEFT
	var guard: Node = load(OUT + "kit/models/guard.tscn").instantiate()
	root.add_child(guard)
	guard.palette = {1: ["#203060"]}
	guard.play("wlak")
	quit()
