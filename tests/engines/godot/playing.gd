extends SceneTree
## What the scripts that play an export share. Each fills `found`, which is saved as JSON.

var found := {}

var _unlit := Shader.new()


func _initialize() -> void:
	await process_frame
	await call("play")
	FileAccess.open("res://found.json", FileAccess.WRITE).store_string(JSON.stringify(found))
	quit()


func shoot(file: String) -> Image:
	await process_frame
	await process_frame
	RenderingServer.force_draw()
	var picture := root.get_texture().get_image()
	picture.save_png("res://%s.png" % file)
	return picture


## The albedo alone, on black.
func shoot_owners(file: String, day: Node) -> Image:
	var lit: Shader = day.atlas.SPRITE
	if not _unlit.code:
		var code := lit.code.replace("diffuse_lambert", "unshaded")
		_unlit.code = code.replace('#include "', '#include "%s/' % lit.resource_path.get_base_dir())
	var materials: Array = day.atlas._materials.values().filter(func(it: Material) -> bool: return it.shader == lit)
	for material: ShaderMaterial in materials:
		material.shader = _unlit
	day.environment.background_color = Color.BLACK
	var picture := await shoot(file)
	for material: ShaderMaterial in materials:
		material.shader = lit
	return picture


func hold(world: Node, seconds: float) -> void:
	for walker in world.get_node("Walkers").get_children():
		walker.speed = 0
		walker.seek(seconds)
	world.get_node("Ground").set_process(false)
	world.get_node("Ground").time = seconds
	world.get_node("Ground")._show()


func wait_for_navigation(world: Node) -> void:
	var map: RID = world.get_world_3d().navigation_map
	var start: Vector3 = world.get_node("Start").position
	var region: RID = world.get_node("Navigation").get_rid()
	while NavigationServer3D.map_get_iteration_id(map) == 0 or NavigationServer3D.map_get_closest_point_owner(map, start) != region:
		OS.delay_msec(10)
		await physics_frame
