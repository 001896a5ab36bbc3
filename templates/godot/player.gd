extends CharacterBody3D
## Walks where the arrows point, or finds a way to where was clicked.

const SPEED := 2.4
const COLORS: Array[Color] = [Color("e64d40"), Color("58b060"), Color("b070e0"), Color("f0f0e8")]

@export var camera: Camera3D

var _led := false
var _color := 0

@onready var hero: Node3D = $Hero
@onready var agent: NavigationAgent3D = $Agent


func walk_to(place: Vector3) -> void:
	agent.target_position = NavigationServer3D.map_get_closest_point(agent.get_navigation_map(), place)
	_led = true


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed and event.button_index == MOUSE_BUTTON_LEFT:
		var from := camera.project_ray_origin(event.position)
		var to := from + camera.project_ray_normal(event.position) * camera.far
		walk_to(NavigationServer3D.map_get_closest_point_to_segment(agent.get_navigation_map(), from, to))
	elif event.is_action_pressed("ui_select"):
		hero.gear = {"head": "hat"} if hero.gear.has("hand") else {"head": "hat", "hand": "staff"}
	elif event.is_action_pressed("ui_focus_next"):
		_color = (_color + 1) % COLORS.size()
		hero.team_colors = PackedColorArray([COLORS[_color]])


func _physics_process(delta: float) -> void:
	var way: Vector3 = camera.along_ground(Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down"))
	_led = _led and not way and not agent.is_navigation_finished()
	if _led:
		way = ((agent.get_next_path_position() - global_position) * Vector3(1, 0, 1)).normalized()
	velocity = way * SPEED + Vector3.UP * (0.0 if is_on_floor() else velocity.y - 20 * delta)
	move_and_slide()
	hero.face(way)
	hero.play("walk" if way else "idle")
