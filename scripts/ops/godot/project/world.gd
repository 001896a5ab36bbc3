@tool
extends Node3D
## The root of an exported scene. In the editor it watches for rebuilds.

static var _renewing := false

var _written := 0


func _ready() -> void:
	if Engine.is_editor_hint() and scene_file_path:
		_written = FileAccess.get_modified_time(scene_file_path)
		var timer := Timer.new()
		timer.timeout.connect(_look)
		add_child(timer, false, INTERNAL_MODE_BACK)
		timer.start()


func _look() -> void:
	var written := FileAccess.get_modified_time(scene_file_path)
	if written and written != _written and not _renewing:
		_written = written
		$Ground.atlas.refresh()
		get_script()._renew.call_deferred(scene_file_path)


## The editor renews instances only when their scene's tab is entered, which keeps its unsaved changes. So this goes
## to another tab and back. A scene that is open itself is left to the editor, which offers to reload it.
static func _renew(file: String) -> void:
	var editor := Engine.get_singleton(&"EditorInterface")
	var edited: String = editor.get_edited_scene_root().scene_file_path
	if _renewing or not edited or file in editor.get_open_scenes():
		return
	_renewing = true
	# Instances must keep the old scene, since the user's changes are found by comparing with it. Opening fills this.
	var fresh := PackedScene.new()
	fresh.take_over_path(file)
	editor.open_scene_from_path(file)
	for frame in 3:
		await Engine.get_main_loop().process_frame
	if editor.get_edited_scene_root().scene_file_path == file:
		editor.close_scene()
		for frame in 3:
			await Engine.get_main_loop().process_frame
		editor.open_scene_from_path(edited)
	_renewing = false
