@tool
extends Node3D
## The scene's day. It drives a sun, an environment and the lamps.

const Atlas := preload("atlas.gd")
const Tone := preload("tone.gd")

## Sunrise is 0.25, noon 0.5 and sunset 0.75.
@export_range(0, 1, 0.001) var time := 0.4:
	set(value):
		time = fposmod(value, 1)
		_shine()
## The seconds that a day takes; 0 stops the clock.
@export var length := 0.0
@export var shadows := true:
	set(value):
		shadows = value
		_shine()
@export var atlas: Atlas
## gmm's moments, evenly through the day.
@export_storage var moments := []

## From 0 to 1, how far the lamps are on.
var night := 0.0
var exposure := 1.0
var ambient := Vector3.ZERO
var skylight := Vector3.ZERO
## They are made here and not saved, so that the hour leaves no trace in a scene's file.
var sun := DirectionalLight3D.new()
var environment := Environment.new()


func _init() -> void:
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	sun.directional_shadow_fade_start = 1
	sun.directional_shadow_max_distance = 1000
	sun.directional_shadow_pancake_size = 60  # a low sun throws a hill's shadow far
	sun.shadow_bias = 0.03
	sun.shadow_normal_bias = 0.5
	add_child(sun, false, INTERNAL_MODE_BACK)
	environment.background_mode = Environment.BG_COLOR
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	var holder := WorldEnvironment.new()
	holder.environment = environment
	visibility_changed.connect(func() -> void: holder.environment = environment if is_visible_in_tree() else null)
	ready.connect(visibility_changed.emit)
	add_child(holder, false, INTERNAL_MODE_BACK)
	add_to_group(&"gmm_day")


func _ready() -> void:
	_shine()


func _process(delta: float) -> void:
	if length > 0 and not Engine.is_editor_hint():
		time += delta / length


func _now(field: String) -> Variant:
	var place := time * moments.size()
	return lerp(moments[int(place) % moments.size()][field], moments[int(place + 1) % moments.size()][field], fmod(place, 1))


static func _seen(light: Vector3) -> Color:
	light /= Tone.GREY * Tone.GREY
	return Color(Tone.shown(light.x), Tone.shown(light.y), Tone.shown(light.z))


func _shine() -> void:
	if not (is_node_ready() and moments):
		return
	night = _now("night")
	exposure = _now("exposure")
	ambient = _now("ambient")
	skylight = _now("skylight")
	var to_sun: Vector3 = _now("to_sun").normalized()
	# It is matched on a surface that half faces it, since gmm's light wraps further round than Godot's.
	var sunlight := Tone.added(_now("sun") * 0.82, ambient, shadows) / 0.6
	sun.basis = Basis.looking_at(-to_sun, Vector3.UP if absf(to_sun.y) < 0.999 else Vector3.RIGHT)
	sun.light_color = Tone.color_of(sunlight)
	sun.light_energy = Tone.energy_of(sunlight)
	sun.shadow_enabled = shadows
	var around := Tone.added(ambient, Vector3.ZERO, false)
	environment.ambient_light_color = Tone.color_of(around)
	environment.ambient_light_energy = Tone.energy_of(around)
	environment.background_color = _seen(_now("backdrop"))
	if atlas:
		atlas.pane_glow = _seen(_now("pane"))
