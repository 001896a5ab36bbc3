# Paints with gmm's tilesets, and writes what Godot made of them to found.json.
extends SceneTree

# Each corner, and the cells that meet there, from the tile's own.
const CORNERS = {
	TileSet.CELL_NEIGHBOR_TOP_CORNER: Vector2i(-1, -1), TileSet.CELL_NEIGHBOR_RIGHT_CORNER: Vector2i(1, -1),
	TileSet.CELL_NEIGHBOR_BOTTOM_CORNER: Vector2i(1, 1), TileSet.CELL_NEIGHBOR_LEFT_CORNER: Vector2i(-1, 1),
}
const SIDES = [Vector2i(0, -1), Vector2i(1, 0), Vector2i(0, 1), Vector2i(-1, 0)]
const LAND = 0
const SEA = 1

func block(x, y, width, height) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for i in width * height:
		cells.append(Vector2i(x + i % width, y + i / width))
	return cells

func layer_of(tiles: TileSet) -> TileMapLayer:
	var layer = TileMapLayer.new()
	layer.tile_set = tiles
	layer.collision_enabled = false
	layer.occlusion_enabled = false
	layer.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	return layer

func name_at(layer, cell) -> String:
	var data = layer.get_cell_tile_data(cell)
	return data.get_custom_data("name") if data else ""

# Every tile's source and coordinates, by name.
func index(tiles: TileSet) -> Dictionary:
	var found = {}
	for i in tiles.get_source_count():
		var source = tiles.get_source(tiles.get_source_id(i))
		for j in source.get_tiles_count():
			var at = source.get_tile_id(j)
			found[source.get_tile_data(at, 0).get_custom_data("name")] = [tiles.get_source_id(i), at]
	return found

func paint(layer, cells: Array[Vector2i], terrains, terrain, way):
	if way == "at once":
		layer.set_cells_terrain_connect(cells, terrains, terrain)
		return
	var order = cells.duplicate()
	if way == "shuffled":
		order.shuffle()
	for cell in order:
		layer.set_cells_terrain_connect([cell], terrains, terrain)

# A corner is land only where all four of its cells are.
func wrong_ground(tiles, brush, way) -> int:
	var layer = layer_of(tiles)
	var painted = block(3, 3, 6, 6)
	var fill = index(tiles)["land" if brush == SEA else "sea/0"]
	for cell in block(0, 0, 12, 12):
		layer.set_cell(cell, fill[0], fill[1])
	paint(layer, painted, 0, brush, way)
	var wrong = 0
	for cell in block(0, 0, 12, 12):
		var data = layer.get_cell_tile_data(cell)
		var right = data != null
		for corner in CORNERS:
			var to = CORNERS[corner]
			var four = [cell, cell + to, cell + Vector2i(to.x, 0), cell + Vector2i(0, to.y)]
			var dry = four.all(func(it): return (it in painted) == (brush == LAND))
			right = right and data.get_terrain_peering_bit(corner) == (LAND if dry else SEA)
		wrong += 0 if right else 1
	layer.free()
	return wrong

# A cap drops at each side that has no painted neighbour.
func wrong_cliffs(tiles, way) -> int:
	var layer = layer_of(tiles)
	var painted = block(1, 1, 4, 4) + block(5, 2, 3, 1) + block(7, 3, 1, 4) + block(2, 7, 1, 1)
	painted.erase(Vector2i(2, 2))
	paint(layer, painted, 1, 0, way)
	var wrong = 0
	for cell in block(0, 0, 10, 10):
		var drops = "".join(SIDES.map(func(to): return "0" if cell + to in painted else "1"))
		var shown = name_at(layer, cell)
		wrong += 0 if (shown.begins_with("cliff_rock_cap_" + drops) if cell in painted else shown == "") else 1
	layer.free()
	return wrong

# Saves a picture of the layer with the middle of its first cell at `origin`, and returns the draw calls.
func shoot(layer, size, origin, file) -> int:
	var view = SubViewport.new()
	view.size = size
	view.transparent_bg = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	view.add_child(layer)
	root.add_child(view)
	layer.position = origin - layer.map_to_local(Vector2i.ZERO)
	layer.update_internals()
	for i in 2:
		await RenderingServer.frame_post_draw
	view.get_texture().get_image().save_png("res://" + file)
	var calls = view.get_render_info(Viewport.RENDER_INFO_TYPE_CANVAS, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME)
	view.free()
	return calls

func _initialize():
	await process_frame
	seed(1)
	var found = {"ponds": {}, "islands": {}, "cliffs": {}, "kept": {}}
	var ground = load("res://eval/ground.tileset.tres")
	for way in ["at once", "in rows", "shuffled"]:
		found.ponds[way] = wrong_ground(ground, SEA, way)
		found.islands[way] = wrong_ground(ground, LAND, way)
		found.cliffs[way] = wrong_cliffs(ground, way)

	var field = layer_of(ground)
	var named = index(ground)
	var flat = named.keys().filter(func(it): return it.begins_with("land") or it.begins_with("sea"))
	for cell in block(0, 0, 64, 64):
		var tile = named[flat.pick_random()]
		field.set_cell(cell, tile[0], tile[1])
	found.calls = await shoot(field, Vector2i(2048, 1024), Vector2(1024, 8), "field.png")

	var many = layer_of(load("res://eval/many.tileset.tres"))
	named = index(many.tile_set)
	for name in named:
		many.set_cell(Vector2i(int(name) % 100, int(name) / 100), named[name][0], named[name][1])
	many.tile_map_data = many.tile_map_data # as it is saved
	await shoot(many, Vector2i(400, 4 * ceili(named.size() / 100.0)), Vector2(2, 2), "many.png")

	var drawn = layer_of(load("res://eval/drawn.tileset.tres"))
	named = index(drawn.tile_set)
	for cell in block(0, 0, 2, 2):
		var tile = named["wall" if cell == Vector2i.ZERO else "grass"]
		drawn.set_cell(cell, tile[0], tile[1])
	await shoot(drawn, Vector2i(128, 128), Vector2(64, 80), "drawn.png")

	var old = layer_of(ground)
	old.tile_map_data = Marshalls.base64_to_raw(FileAccess.get_file_as_string("res://released.txt"))
	for cell in old.get_used_cells():
		found.kept[str(cell.x)] = name_at(old, cell)
	old.free()
	FileAccess.open("res://found.json", FileAccess.WRITE).store_string(JSON.stringify(found))
	quit()
