@tool
extends RefCounted
## One draw call: the sprites of one zone that have about as many patches, or as many shadow boxes.

const QUAD := [0, 1, 3, 0, 3, 2]
const BOX := [0, 1, 3, 0, 3, 2, 4, 7, 5, 4, 6, 7, 0, 5, 1, 0, 4, 5, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 7, 3, 1, 5, 7]

var multimesh := MultiMesh.new()

var _material: Material
var _instance: RID
var _seats: Array[Seat] = []


## A place in a batch.
class Seat:
	var batch: RefCounted
	var multimesh: MultiMesh
	var index: int
	var transform: Transform3D
	var custom: Color

	func move_to(other: RefCounted) -> void:
		if other != batch:
			if batch:
				batch.remove(self)
			batch = other
			multimesh = batch.multimesh if batch else null
			if batch:
				batch.add(self)
		elif batch:
			batch.write(self)


## Copies of a quad or a box, which the shader gives their shapes.
static func mesh_of(parts: int, boxes: bool) -> ArrayMesh:
	var corners := PackedVector3Array()
	var indices := PackedInt32Array()
	for part in parts:
		for index: int in BOX if boxes else QUAD:
			indices.append(corners.size() + index)
		for corner in 8 if boxes else 4:
			corners.append(Vector3(2 * part + (corner & 1), corner >> 1 & 1, corner >> 2))
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = corners
	arrays[Mesh.ARRAY_INDEX] = indices
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	mesh.custom_aabb = AABB(-Vector3.ONE, 2 * Vector3.ONE)  # a seat's scale is its sprite's reach
	return mesh


func _init(scenario: RID, mesh: Mesh, material: Material, boxes: bool) -> void:
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_custom_data = true
	multimesh.mesh = mesh
	_material = material
	_instance = RenderingServer.instance_create2(multimesh.get_rid(), scenario)
	RenderingServer.instance_geometry_set_material_override(_instance, material.get_rid())
	RenderingServer.instance_geometry_set_cast_shadows_setting(
		_instance,
		RenderingServer.SHADOW_CASTING_SETTING_SHADOWS_ONLY if boxes else RenderingServer.SHADOW_CASTING_SETTING_OFF
	)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_instance)


func write(seat: Seat) -> void:
	multimesh.set_instance_transform(seat.index, seat.transform)
	multimesh.set_instance_custom_data(seat.index, seat.custom)


func add(seat: Seat) -> void:
	if _seats.size() == multimesh.instance_count:
		multimesh.visible_instance_count = 0
		multimesh.instance_count = maxi(16, 2 * _seats.size())
		for other in _seats:
			write(other)
	seat.index = _seats.size()
	_seats.append(seat)
	multimesh.visible_instance_count = _seats.size()
	write(seat)


func remove(seat: Seat) -> void:
	var last: Seat = _seats.pop_back()
	if last != seat:
		last.index = seat.index
		_seats[last.index] = last
		write(last)
	multimesh.visible_instance_count = _seats.size()
