@tool
extends EditorPlugin
## Opens the template in the editor, adds a node without saving, and rebuilds with a sprite moved and another redrawn.


func _enter_tree() -> void:
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning() or not EditorInterface.get_edited_scene_root():
		await get_tree().create_timer(0.2).timeout
	var main := EditorInterface.get_edited_scene_root()
	var mine := Node3D.new()
	mine.name = "Mine"
	main.add_child(mine)
	mine.owner = main
	EditorInterface.mark_scene_as_unsaved()
	var found := {before = _seen()}
	await get_tree().create_timer(1.1).timeout
	found.status = OS.execute("sh", ["rebuild.sh"])
	for attempt in 50:
		await get_tree().create_timer(0.2).timeout
		if EditorInterface.get_open_scenes().size() > 1:
			continue
		found.after = _seen()
		if found.after.well != found.before.well and found.after.frames != found.before.frames:
			break
	FileAccess.open("res://found.json", FileAccess.WRITE).store_string(JSON.stringify(found))
	get_tree().quit()


func _seen() -> Dictionary:
	var main := EditorInterface.get_edited_scene_root()
	var saved := PackedScene.new()
	saved.pack(main)
	var changed := []
	for node in saved.get_state().get_node_count():
		var path := str(saved.get_state().get_node_path(node)).trim_prefix("./")
		for property in saved.get_state().get_node_property_count(node) if path.begins_with("Glade") else 0:
			changed.append("%s:%s" % [path, saved.get_state().get_node_property_name(node, property)])
	return {
		changed = " ".join(changed),
		scene = main.scene_file_path,
		well = str(main.get_node("Glade/Pieces").find_children("well*", "", false)[0].name),
		frames = main.get_node("Player/Hero").atlas.models.hero.walk.ends.size(),
		mine = main.has_node("Mine"),
		length = main.get_node("Glade/Day").length,
	}
