@tool
extends RefCounted
## The team colours and palettes in use, a row of a texture for each. Row 0 changes nothing.

const STEPS := 16
const MOST := 2048

var texture: ImageTexture

var _image := Image.create(STEPS * STEPS, 16, false, Image.FORMAT_RGBA8)
var _rows := {}
var _keys := []
var _users: Array[int] = []
var _free: Array[int] = []
var _stale := false


func _init() -> void:
	texture = ImageTexture.create_from_image(_image)
	take(PackedColorArray(), {}, false)


## The row for a style. Give it back when it is no longer worn.
func take(teams: PackedColorArray, palette: Dictionary, window: bool) -> int:
	var key := [teams, palette, window]
	if not _rows.has(key):
		if _free.is_empty() and _keys.size() == MOST:
			push_error("an atlas shows at most %d sets of team colours and palettes at once" % MOST)
			return take(PackedColorArray(), {}, false)
		if _free.is_empty():
			_free.append(_keys.size())
			_keys.append(null)
			_users.append(0)
		var row: int = _free.pop_back()
		_keys[row] = [teams.duplicate(), palette.duplicate(true), window]
		_rows[_keys[row]] = row
		_paint(row, teams, palette, window)
	_users[_rows[key]] += 1
	return _rows[key]


func give_back(row: int) -> void:
	_users[row] -= 1
	if _users[row] == 0:
		_rows.erase(_keys[row])
		_free.append(row)


func _paint(row: int, teams: PackedColorArray, palette: Dictionary, window: bool) -> void:
	if row == _image.get_height():
		_image.crop(_image.get_width(), 2 * row)
	_image.fill_rect(Rect2i(0, row, _image.get_width(), 1), Color.TRANSPARENT)
	for team in mini(teams.size(), 3):
		_image.set_pixel(team, row, teams[team])
	_image.set_pixel(3, row, Color(Color.WHITE, float(window)))
	for swap in palette:
		if int(swap) < 1 or int(swap) >= STEPS:
			push_error("a palette's swaps go from 1 to %d, not %s" % [STEPS - 1, swap])
			continue
		for step in mini(palette[swap].size(), STEPS):
			_image.set_pixel(STEPS * int(swap) + step, row, Color(palette[swap][step]))
	if not _stale:
		_stale = true
		_upload.call_deferred()


func _upload() -> void:
	_stale = false
	texture.set_image(_image)
