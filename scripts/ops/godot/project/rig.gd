@tool
extends Node2D
## A cut-out character. Its parts are polygons, from the back to the front, that follow the bones of `Skeleton`.

## What each skin sets on each part.
@export_storage var skins := {}
@export var skin := "default":
	set(value):
		skin = value
		if is_node_ready():
			_wear()


func _ready() -> void:
	if skin != "default":
		_wear()


func _validate_property(property: Dictionary) -> void:
	if property.name == "skin":
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		property.hint_string = ",".join(skins.keys())


func _wear() -> void:
	if not skins.has(skin):
		push_error('the rig has no skin "%s"' % skin)
		return
	for part: String in skins[skin]:
		for property: String in skins[skin][part]:
			$Parts.get_node(part).set(property, skins[skin][part][property])
