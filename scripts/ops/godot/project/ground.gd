@tool
extends Node3D
## A scene's tiles and cliffs, and the shadows of its hills and walls.

const Atlas := preload("atlas.gd")
const Drawing := preload("drawing.gd")

@export var atlas: Atlas
## Each has the names of its `frames`, and their `fps`.
@export_storage var looks := []
## For each sprite in turn: a look, and x, y and z.
@export_storage var sprites := PackedFloat32Array()
## Triangles that only cast shadows.
@export_storage var shade := PackedVector3Array()

## Seconds for which the tiles have played.
var time := 0.0

var _drawings: Array[Drawing] = []
var _by_look := []
var _shown := []


func _ready() -> void:
	atlas.changed.connect(_lay)
	set_notify_transform(true)
	if shade:
		var arrays := []
		arrays.resize(Mesh.ARRAY_MAX)
		# Both sides of each, since Compatibility culls shadows whatever the material says.
		var backs := shade.duplicate()
		backs.reverse()
		arrays[Mesh.ARRAY_VERTEX] = shade + backs
		var caster := MeshInstance3D.new()
		caster.mesh = ArrayMesh.new()
		caster.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		caster.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
		add_child(caster, false, INTERNAL_MODE_BACK)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_WORLD, NOTIFICATION_VISIBILITY_CHANGED:
			_lay()
		NOTIFICATION_TRANSFORM_CHANGED:
			_shown.fill(-1)
			_show()
		NOTIFICATION_EXIT_WORLD:
			_drawings.clear()


func _process(delta: float) -> void:
	if not Engine.is_editor_hint():
		time += delta
		_show()


func _lay() -> void:
	_drawings.clear()
	if not (is_inside_tree() and is_visible_in_tree()):
		return
	_by_look = looks.map(func(_look: Dictionary) -> Array: return [])
	_shown = looks.map(func(_look: Dictionary) -> int: return -1)
	var scenario := get_world_3d().scenario
	var zone := Drawing.zone_of(self)
	for first in range(0, sprites.size(), 4):
		_by_look[int(sprites[first])].append(_drawings.size())
		_drawings.append(Drawing.new(atlas, scenario, zone))
		_drawings[-1].casts = false
	_show()


func _show() -> void:
	for look in looks.size() if _drawings else 0:
		var frames: Array = looks[look].frames
		var frame: int = atlas.data.numbers.get(frames[int(time * looks[look].fps) % frames.size()], -1)
		if frame != _shown[look] and frame >= 0:
			_shown[look] = frame
			for i: int in _by_look[look]:
				_drawings[i].show(frame, to_global(Vector3(sprites[4 * i + 1], sprites[4 * i + 2], sprites[4 * i + 3])))
