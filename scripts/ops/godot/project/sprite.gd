@tool
extends Node3D
## A baked model. Only the node's position and visibility count: turn it with `facing`.

## An animation that does not loop has ended.
signal finished
## A frame that has an event of the model's has come up.
signal event(name: String)

const Atlas := preload("atlas.gd")
const Drawing := preload("drawing.gd")
const Lamp := preload("lamp.gd")

@export var atlas: Atlas:
	set(value):
		if atlas:
			atlas.changed.disconnect(_restart)
		_stop()
		atlas = value
		if atlas:
			atlas.changed.connect(_restart)
		_restart()
@export var model := "":
	set(value):
		model = value
		_choose()
## Empty for "idle", or else the model's first.
@export var action := "":
	set(value):
		if value != action:
			action = value
			_choose()
## A direction on the ground, as x and z. The nearest turn that was baked shows; zero keeps the last.
@export var facing := Vector2.DOWN:
	set(value):
		if value != facing and value != Vector2.ZERO:
			facing = value
			_choose()
## How fast the action plays; 0 holds it.
@export var speed := 1.0
## Whether the lights of the model's frames burn.
@export var lit := true:
	set(value):
		lit = value
		_choose()
@export var casts_shadow := true:
	set(value):
		casts_shadow = value
		_restart()

@export_group("Outfit")
## The option in each slot, such as {"arm": "spear"}.
@export var gear := {}:
	set(value):
		gear = value
		_choose()
		_check_outfit()
## Where turrets point, as x and z. Zero is the way that the model faces.
@export var aim := Vector2.ZERO:
	set(value):
		aim = value
		_choose()
## The colours of masks 1, 2 and 3.
@export var team_colors: PackedColorArray:
	set(value):
		team_colors = value
		_restart()
## For a material's swap, its colours from the darkest, such as {1: ["#203060", "#4060c0"]}.
@export var palette := {}:
	set(value):
		palette = value
		_restart()

@export_group("Surface")
## Added to its heights, so that what lies flat on something else wins.
@export_range(0, 0.02, 0.001) var bias := 0.002:
	set(value):
		bias = value
		_restart()
## Whether its glass glows with the hour.
@export var window := false:
	set(value):
		window = value
		_restart()

## Seconds into the action.
var time := 0.0:
	set(value):
		time = value
		if value >= _until or value < _since:
			_advance()
## The frame of the action that shows, from 0. Set `time` to change it.
var frame := 0

var _look := {}
var _frames := []
var _parts := []  # the body and its gear: each a frame of the atlas and its place from the origin
var _drawings: Array[Drawing] = []
var _lamps: Array[Lamp] = []
var _style := -1
var _ended := false
var _since := 0.0  # the times between which the frame shows
var _until := 0.0


## Plays an action from its start, unless it is playing. One that has ended plays again.
func play(next: String) -> void:
	if next != action or _ended:
		_look = {}
		time = 0
		frame = -1
		if next == action:
			_choose()
		else:
			action = next


## Faces along a direction in the world, such as a velocity.
func face(direction: Vector3) -> void:
	facing = Vector2(direction.x, direction.z)


## Where one of the model's points, or its gear's, now is in the world.
func point(named: String) -> Vector3:
	for part: Array in _parts:
		var points: Dictionary = atlas.frames[part[0]].get("points", {})
		if points.has(named):
			return global_position + part[1] + atlas.to_world(points[named])
	push_error('"%s" has no point "%s"' % [model, named])
	return global_position


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_WORLD, NOTIFICATION_VISIBILITY_CHANGED:
			set_notify_transform(true)
			_restart()
		NOTIFICATION_EXIT_WORLD:
			_stop()
		NOTIFICATION_TRANSFORM_CHANGED:
			_place()
			if _lamps:  # as children, they would go round with its rotation
				_light()


func _process(delta: float) -> void:
	if (_frames.size() > 1 or _look and not _look.loop) and not Engine.is_editor_hint():
		time += delta * speed


func _validate_property(property: Dictionary) -> void:
	if atlas and property.name in ["model", "action"]:
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		property.hint_string = ",".join((atlas.models if property.name == "model" else atlas.models.get(model, {})).keys())


func _nearest(turns: Array, direction: Vector2) -> Variant:
	var part: float = atan2(-direction.x, direction.y) / TAU - _look.front
	return turns[posmod(floori(part * turns.size() + 0.5), turns.size())]


func _stop() -> void:
	_drawings.clear()
	_parts.clear()
	_look = {}
	if _style >= 0:
		atlas.styles.give_back(_style)
	_style = -1


func _restart() -> void:
	_stop()
	if atlas and is_inside_tree():
		_style = atlas.styles.take(team_colors, palette, window)
		_choose()
		_check_outfit()


func _check_outfit() -> void:
	if not _look:
		return
	for slot in gear:
		var wardrobe: Dictionary = _look.get("wardrobe", {})
		if gear[slot] and not wardrobe.has("%s/%s" % [slot, gear[slot]]):
			push_error('"%s" has no gear "%s/%s"; it has %s' % [model, slot, gear[slot], wardrobe.keys()])
	if palette and not atlas.data.pages[0].has("ramp"):
		push_error('"%s" cannot take a palette; bake it with style = "pixel" and ramp_layer = true' % model)


func _choose() -> void:
	if _style < 0:
		return
	var actions: Dictionary = atlas.models.get(model, {})
	_look = actions.get(action, {})
	if actions and not _look and not action:
		_look = actions.get("idle", actions.values()[0])
	if model and not _look:
		if actions:
			push_error('"%s" has no action "%s"; it has %s' % [model, action, actions.keys()])
		else:
			push_error('the atlas has no model "%s"' % model)
	_frames = _nearest(_look.turns, facing) if _look else []
	_advance(true)


func _advance(anew := false) -> void:
	var before := frame
	if _look:
		var ends: Array = _look.ends
		var within: float = fposmod(time, ends[-1]) if _look.loop else time
		frame = mini(ends.bsearch(within, false), ends.size() - 1)
		_since = time - within + (ends[frame - 1] if frame else 0.0)
		_until = time - within + ends[frame]
	if anew or frame != before:
		_dress()
	if not _look:
		return
	var events := []
	if frame != before and _look.events:  # with those of any frames that were passed over
		var passed := 1 if anew or speed < 0 else posmod(frame - before, _frames.size())
		for back in range(passed - 1, -1, -1):
			events += _look.events.get(str(posmod(frame - back, _frames.size())), [])
	var ended: bool = not _look.loop and time >= _look.ends[-1]
	var ends_now := ended and not _ended
	_ended = ended
	for named: String in events:
		event.emit(named)
	if ends_now:
		finished.emit()


func _dress() -> void:
	if _look and not gear and not _lamps and _drawings.size() == 1 and not atlas.frames[_frames[frame]].has("lights"):
		_parts[0][0] = _frames[frame]
		_drawings[0].show(_frames[frame], global_position)
		return
	_parts = [[_frames[frame], Vector3.ZERO]] if _look else []
	var worn: Dictionary = atlas.frames[_frames[frame]].get("gear", {}) if _look and gear else {}
	for slot in gear:
		var option: Dictionary = worn.get("%s/%s" % [slot, gear[slot]], {})
		if option:
			_parts.append([_nearest(option.turns, aim if aim else facing), atlas.to_world(option.mount)])
	var count := _parts.size() if is_visible_in_tree() else 0
	_drawings.resize(mini(count, _drawings.size()))
	while _drawings.size() < count:
		var drawing := Drawing.new(atlas, get_world_3d().scenario, Drawing.zone_of(self))
		drawing.style = _style
		drawing.bias = bias
		drawing.casts = casts_shadow
		_drawings.append(drawing)
	_place()
	_light()


func _place() -> void:
	for i in _drawings.size():
		_drawings[i].show(_parts[i][0], global_position + _parts[i][1])


func _light() -> void:
	var count := 0
	for part: Array in _parts if lit else []:
		for light: Dictionary in atlas.frames[part[0]].get("lights", []):
			if count == _lamps.size():
				_lamps.append(Lamp.new())
				add_child(_lamps[count], false, INTERNAL_MODE_BACK)
			_lamps[count].position = global_basis.inverse() * (part[1] + atlas.to_world(light.at))
			for property: String in light.lamp:
				_lamps[count].set(property, light.lamp[property])
			count += 1
	for i in _lamps.size():
		_lamps[i].visible = i < count
