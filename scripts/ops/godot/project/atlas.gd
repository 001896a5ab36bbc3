@tool
extends Resource
## Baked sprites. The pages are inside it as PNG bytes, so no import setting can change them.

const Batch := preload("batch.gd")
const Styles := preload("styles.gd")
const SPRITE := preload("sprite.gdshader")
const CASTER := preload("caster.gdshader")

## In place of a page, for the batches of shadow boxes.
const SHADOWS := -1

@export_storage var data := {}:
	set(value):
		data = value
		frames = data.get("frames", [])
		models = data.get("models", {})
		reaches = PackedFloat32Array(frames.map(func(frame: Dictionary) -> float: return frame.reach))
		kinds = PackedInt64Array(frames.map(_kind_of))
		_materials.clear()
		_batches.clear()
		_table = null
		if data:
			height_scale = data.camera.height_scale
			emit_changed()

var frames := []
var reaches: PackedFloat32Array
## Frames of one kind go in the same batches.
var kinds: PackedInt64Array
## By model and then by action. A model without actions has the one named "".
var models := {}
## Godot's y for a tile of gmm's z.
var height_scale := 1.0
var styles := Styles.new()
## What windows give off.
var pane_glow := Color.BLACK:
	set(value):
		pane_glow = value
		for material: ShaderMaterial in _materials.values():
			material.set_shader_parameter(&"pane_glow", Vector3(value.r, value.g, value.b))

var _table: ImageTexture
var _materials := {}
var _meshes := {}
var _batches := {}
var _written := 0


func _init() -> void:
	if Engine.is_editor_hint():
		_watch.call_deferred()


## Reads its file again if that has been rebuilt.
func refresh() -> void:
	var written := FileAccess.get_modified_time(resource_path) if FileAccess.file_exists(resource_path) else 0
	if _written and written and written != _written:
		_written = written
		data = ResourceLoader.load(resource_path, "", ResourceLoader.CACHE_MODE_IGNORE).data
	_written = written if written else _written


## A point of gmm's, [x, y, z] in tiles, in Godot's axes.
func to_world(point: Array) -> Vector3:
	return Vector3(point[0], point[2] * height_scale, point[1])


## Where a sprite of so many patches or boxes is drawn; nowhere if it has none.
func batch(scenario: RID, zone: Vector2i, page: int, parts: int) -> Batch:
	if parts == 0:
		return null
	var room := _room_for(parts)
	var batches: Dictionary = _batches.get_or_add(scenario, {})
	var key := Vector4i(zone.x, zone.y, page, room)
	if not batches.has(key):
		var shape := Vector2i(room, int(page == SHADOWS))
		if not _meshes.has(shape):
			_meshes[shape] = Batch.mesh_of(room, page == SHADOWS)
		batches[key] = Batch.new(scenario, _meshes[shape], _material(page), page == SHADOWS)
	return batches[key]


func _watch() -> void:
	refresh()
	Engine.get_main_loop().create_timer(1).timeout.connect(_watch)


static func _room_for(parts: int) -> int:
	var room := 4 * signi(parts)
	while room < parts:
		room *= 4
	return room


static func _kind_of(frame: Dictionary) -> int:
	return frame.page << 32 | _room_for(frame.patches) << 16 | _room_for(frame.boxes)


func _material(page: int) -> ShaderMaterial:
	if _materials.has(page):
		return _materials[page]
	if not _table:
		var bytes: PackedByteArray = data.table.decompress(16 * 1024 * data.rows, FileAccess.COMPRESSION_GZIP)
		_table = ImageTexture.create_from_image(Image.create_from_data(1024, data.rows, false, Image.FORMAT_RGBAF, bytes))
	var material := ShaderMaterial.new()
	material.shader = CASTER if page == SHADOWS else SPRITE
	material.set_shader_parameter(&"table", _table)
	material.set_shader_parameter(&"height_scale", height_scale)
	if page != SHADOWS:
		var camera: Dictionary = data.camera
		material.set_shader_parameter(&"axes", Vector4(camera.right[0], camera.right[1], camera.down[0], camera.down[1]))
		material.set_shader_parameter(&"rise", float(camera.rise))
		material.set_shader_parameter(&"styles", styles.texture)
		for layer: String in data.pages[page]:
			var image := Image.new()
			image.load_png_from_buffer(data.pages[page][layer])
			material.set_shader_parameter(layer + "_page", ImageTexture.create_from_image(image))
	_materials[page] = material
	pane_glow = pane_glow
	return material
