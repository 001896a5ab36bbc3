@tool
extends RefCounted
## One frame of an atlas at one place in a world, with its shadow. It shows until it is hidden or dropped.

const Atlas := preload("atlas.gd")
const Batch := preload("batch.gd")

var style := 0
var bias := 0.0
var casts := true

var _atlas: Atlas
var _scenario: RID
var _zone: float
var _number := -1
var _kind := -1
var _square: Vector3
var _skin := Batch.Seat.new()
var _shadow := Batch.Seat.new()


## The side of the squares that a node's sprites are batched by: the nearest `zone` in its ancestors' metadata.
static func zone_of(node: Node) -> float:
	while node and not node.has_meta(&"zone"):
		node = node.get_parent()
	return maxf(node.get_meta(&"zone"), 1) if node else 256.0


func _init(atlas: Atlas, scenario: RID, zone: float) -> void:
	_atlas = atlas
	_scenario = scenario
	_zone = zone


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_skin.move_to(null)
		_shadow.move_to(null)


## Thousands may move in each frame, so it does no more than has changed.
func show(number: int, at: Vector3) -> void:
	var square := (at * Vector3(1, 0, 1) / _zone).round()
	if number == _number and square == _square:
		_skin.transform.origin = at
		_shadow.transform.origin = at
		if _skin.multimesh:
			_skin.multimesh.set_instance_transform(_skin.index, _skin.transform)
		if _shadow.multimesh:
			_shadow.multimesh.set_instance_transform(_shadow.index, _skin.transform)
		return
	_number = number
	_skin.transform = Transform3D(Basis.IDENTITY * _atlas.reaches[number], at)
	_skin.custom = Color(number >> 10, number & 1023, style, bias)
	_shadow.transform = _skin.transform
	_shadow.custom = _skin.custom
	if _atlas.kinds[number] == _kind and square == _square:
		_skin.move_to(_skin.batch)
		_shadow.move_to(_shadow.batch)
		return
	_kind = _atlas.kinds[number]
	_square = square
	var frame: Dictionary = _atlas.frames[number]
	var zone := Vector2i(int(square.x), int(square.z))
	_skin.move_to(_atlas.batch(_scenario, zone, frame.page, frame.patches))
	_shadow.move_to(_atlas.batch(_scenario, zone, Atlas.SHADOWS, frame.boxes) if casts else null)
