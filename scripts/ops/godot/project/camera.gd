@tool
extends Camera3D
## The view that the sprites were baked for, with their pixels on the screen's.

const Atlas := preload("atlas.gd")

@export var atlas: Atlas
## The point in the middle of the view.
@export var target := Vector3.ZERO
## A node to keep there instead.
@export var follow: Node3D
## Pixels of the viewport for each of a sprite's.
@export_range(0.25, 16, 0.25) var zoom := 1.0
## How far above and below the target anything shows. Less gives sharper shadows.
@export var headroom := 12.0


func _init() -> void:
	projection = PROJECTION_ORTHOGONAL
	process_priority = 100  # after whatever it follows has moved


func _ready() -> void:
	_aim()


func _process(_delta: float) -> void:
	_aim()


## What follows from the target is not saved.
func _validate_property(property: Dictionary) -> void:
	if property.name in ["transform", "size", "far", "projection", "process_priority"]:
		property.usage &= ~PROPERTY_USAGE_STORAGE


## Where the view's pixel shows the level plane at a height.
func ground_at(pixel: Vector2, height := 0.0) -> Vector3:
	return Plane(Vector3.UP, height).intersects_ray(project_ray_origin(pixel), project_ray_normal(pixel))


## The direction on the ground that looks like this one on the screen, such as a stick's.
func along_ground(direction: Vector2) -> Vector3:
	var right := global_basis.x
	return (right * direction.x + right.cross(Vector3.UP) * direction.y / global_basis.z.y).normalized()


func _aim() -> void:
	if not atlas:
		return
	var camera: Dictionary = atlas.data.camera
	var right := Vector3(camera.right[0], 0, camera.right[1])
	var up := Vector3(-camera.down[0], camera.rise / atlas.height_scale, -camera.down[1])
	var pixels := right.length()
	var view := Basis(right / pixels, up / pixels, right.cross(up).normalized())
	var frame := get_viewport().get_visible_rect().size / zoom
	if Engine.is_editor_hint():
		frame.y = ProjectSettings.get_setting("display/window/size/viewport_height") / zoom
		frame.x = ProjectSettings.get_setting("display/window/size/viewport_width") / zoom
	var middle := (follow.global_position if follow and follow.is_inside_tree() else target) * view
	# The top left corner goes on a corner of a pixel.
	middle.x = (floorf(middle.x * pixels + 0.501) - floorf(frame.x / 2) + frame.x / 2) / pixels
	middle.y = -(floorf(-middle.y * pixels + 0.501) - floorf(frame.y / 2) + frame.y / 2) / pixels
	size = frame.y / pixels
	var reach := (size / 2 * view.y.y + headroom) / view.z.y
	far = near + 2 * reach
	global_transform = Transform3D(view, view * (middle + Vector3.BACK * (near + reach)))
