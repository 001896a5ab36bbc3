@tool
extends Node3D
## One of gmm's lights, as a light of Godot's that flickers and follows the day. With no day it is night.

const Tone := preload("tone.gd")

## Linear, as red, green and blue.
@export var color := [1.0, 0.64, 0.3]
@export var intensity := 1.0
@export var radius := 6.0
@export_range(0, 1) var flicker := 0.0
## The part of its intensity that stays on in daylight.
@export_range(0, 1) var by_day := 0.0
## For a spot: its direction in the world as x, y and z, and half its width in degrees.
@export var beam := []
## It is the skylight from a window.
@export var window := false
@export var shadows := true

var light: Light3D

var _phase := 0.0


func _ready() -> void:
	_phase = 2.4 * position.dot(Vector3(1, 3, 7))


func _process(delta: float) -> void:
	if not light or (light is SpotLight3D) == beam.is_empty():
		if light:
			light.queue_free()
		light = SpotLight3D.new() if beam else OmniLight3D.new()
		light.shadow_bias = 0.02 if beam else 0.05
		light.shadow_normal_bias = 0.5
		add_child(light, false, INTERNAL_MODE_BACK)
	if beam:
		var way := Vector3(beam[0], beam[1], beam[2]).normalized()
		light.global_basis = Basis.looking_at(way, Vector3.UP if absf(way.y) < 0.999 else Vector3.RIGHT)
		light.spot_angle = minf(beam[3], 89)
	if not Engine.is_editor_hint():
		_phase += 7 * delta
	_burn(get_tree().get_first_node_in_group(&"gmm_day"))


func _burn(day: Node) -> void:
	var burning := Vector3(color[0], color[1], color[2]) * intensity
	burning *= 1 + flicker * (0.6 * sin(_phase) + 0.4 * sin(2.3 * _phase))
	if day:
		burning *= day.skylight if window else day.exposure * lerpf(by_day, 1, day.night)
	# Godot's light falls off otherwise, so the two are matched at two distances.
	var ambient: Vector3 = day.ambient if day else Vector3.ONE * 0.1
	var near := Tone.added(burning * _falloff(0.25), ambient, shadows)
	var far := Tone.added(burning * _falloff(0.6), ambient, shadows)
	light.visible = Tone.energy_of(far) > 0
	if light.visible:
		var decay := clampf(log(0.76 * Tone.energy_of(near) / Tone.energy_of(far)) / log(0.6 / 0.25), 0.5, 2)
		decay = 0.8 if window else decay  # a window is no point
		light.set_param(Light3D.PARAM_RANGE, radius)
		light.set_param(Light3D.PARAM_ATTENUATION, decay)
		light.light_color = Tone.color_of(near)
		light.light_energy = Tone.energy_of(near) * pow(0.25 * radius, decay)
		light.shadow_enabled = shadows


func _falloff(part: float) -> float:
	return (1 - part) ** 2 / (1 + 0.3 * (part * radius) ** 2)
