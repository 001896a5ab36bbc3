@tool
extends RefCounted
## From gmm's amounts of light to Godot's, so that a middle grey shows as bright in both.

const GREY := 0.5


static func shown(light: float) -> float:
	var lit := GREY * GREY * light
	return sqrt(lit / (1.0 + 0.72 * lit))


static func _energy(value: float) -> float:
	return pow((value + 0.055) / 1.055, 2.4) / pow((GREY + 0.055) / 1.055, 2.4) if value > 0.002 else 0.0


## What Godot needs for a light that is added to another. Compatibility adds one with shadows after encoding it.
static func added(light: Vector3, over: Vector3, shadows: bool) -> Vector3:
	var encoded := shadows and RenderingServer.get_current_rendering_method() == "gl_compatibility"
	var needed := Vector3.ZERO
	for i in 3:
		var with := shown(over[i] + light[i])
		var without := shown(over[i])
		needed[i] = _energy(with - without) if encoded else _energy(with) - _energy(without)
	return needed


static func energy_of(light: Vector3) -> float:
	return light[light.max_axis_index()]


static func color_of(light: Vector3) -> Color:
	light /= maxf(energy_of(light), 1e-6)
	return Color(light.x, light.y, light.z).linear_to_srgb()
