@tool
extends "sprite.gd"
## Someone who goes round and round.

## Each has `from` and `to`, `seconds`, and the `action` and `facing` on the way.
@export_storage var legs := []
## Seconds into the round at which it starts.
@export var phase := 0.0


func _process(delta: float) -> void:
	if not Engine.is_editor_hint():
		seek(time + delta * speed)


## Puts it where it is so many seconds after the start.
func seek(seconds: float) -> void:
	var period := 0.0
	for leg: Dictionary in legs:
		period += leg.seconds
	var left := fposmod(seconds + phase, period)
	for leg: Dictionary in legs:
		if left < leg.seconds:
			position = leg.from.lerp(leg.to, left / leg.seconds)
			action = leg.action
			facing = leg.facing
			break
		left -= leg.seconds
	time = seconds
