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


func show(number: int, at: Vector3) -> void:
	var frame: Dictionary = _atlas.frames[number]
	var zone := Vector2i(roundi(at.x / _zone), roundi(at.z / _zone))
	_skin.transform = Transform3D(Basis.from_scale(Vector3.ONE * frame.reach), at)
	_skin.custom = Color(number >> 10, number & 1023, style, bias)
	_skin.move_to(_atlas.batch(_scenario, zone, frame.page, frame.patches))
	_shadow.transform = _skin.transform
	_shadow.custom = _skin.custom
	_shadow.move_to(_atlas.batch(_scenario, zone, Atlas.SHADOWS, frame.boxes) if casts else null)
