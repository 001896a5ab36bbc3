extends "playing.gd"

const OUT := "res://assets/pipeline/some folder/deep/"

var wanted: Dictionary = load("res://assets/pipeline/wanted.json").data


func play() -> void:
	RenderingServer.render_loop_enabled = false
	for part: Callable in [pictures, places, fronts, outfits, crowd, rig, plain]:
		await part.call()
		for child in root.get_children():
			child.free()


func add(file: String) -> Node:
	var node: Node = load(OUT + file).instantiate()
	root.add_child(node)
	return node


func pictures() -> void:
	for name: String in wanted.shots:
		var shot: Dictionary = wanted.shots[name]
		var world := add("kit/scenes/%s.tscn" % shot.scene)
		var day := world.get_node("Day")
		day.time = shot.time
		hold(world, shot.seconds)
		await shoot(name + ".whole")
		await shoot_owners(name + ".owners", day)
		day.environment.ambient_light_energy = 0
		day.sun.visible = shot.term == "sun"
		for walker in world.get_node("Walkers").get_children():
			walker.lit = shot.term == "lamps"
		await shoot(name + ".light")
		world.free()


func places() -> void:
	var world := add("kit/scenes/yard.tscn")
	var scale: float = world.get_node("Ground").atlas.height_scale
	await wait_for_navigation(world)
	var at := func(x: float, y: float, z: float) -> Vector3: return Vector3(x, z * scale, y)
	var way := func(from: Vector3, to: Vector3) -> Array:
		var path := NavigationServer3D.map_get_path(world.get_world_3d().navigation_map, from, to, true)
		return Array(path).map(func(p: Vector3) -> Array: return [p.x, p.z, p.y / scale])
	found.over = way.call(at.call(3.5, 6.5, 0), at.call(7.5, 1.5, 1.5))
	found.under = way.call(at.call(5, 3.5, 0), at.call(5, 0.5, 0))
	found.round = way.call(at.call(3.5, 7.5, 0), at.call(3.5, 9.5, 0))
	found.pond = way.call(at.call(11, 6, 0), at.call(11, 2.5, 0))
	var hit := func(from: Vector3, to: Vector3) -> Array:
		var point: Vector3 = world.get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to)).position
		return [point.x, point.z, point.y / scale]
	found.hits = {
		ramp = hit.call(at.call(1, 4, 5), at.call(1, 4, -1)),
		deck = hit.call(at.call(5, 1.5, 5), at.call(5, 1.5, -1)),
		cliff = hit.call(at.call(7, 4, 0.5), at.call(7, 1, 0.5)),
		post = hit.call(at.call(2, 8.5, 0.5), at.call(5, 8.5, 0.5)),
		shore = hit.call(at.call(11, 6, 0.5), at.call(11, 1, 0.5)),
	}
	found.title = world.get_meta("title")
	found.models = world.get_node("Pieces").get_children().map(func(piece: Node) -> String: return piece.model)

	var guard := add("kit/models/guard.tscn")
	found.told = []
	guard.speed = 0
	guard.event.connect(func(name: String) -> void: found.told.append(name))
	guard.finished.connect(func() -> void: found.told.append("finished"))
	guard.play("swing")
	for time in [0.05, 0.15, 0.17, 0.25, 0.35, 0.5]:
		guard.time = time
		found.told.append(guard.frame)
	guard.play("idle")
	guard.play("swing")
	guard.time = 0.25
	guard.time = 1
	guard.play("swing")
	found.again = [guard.frame, guard.time]
	guard.face(Vector3(1, 0, 0.1))
	var tip: Vector3 = guard.point("tip")
	found.tip = [tip.x, tip.z, tip.y / scale]
	var lamp: Node3D = guard.get_child(0, true)
	var before := lamp.global_position
	guard.rotate_y(2)
	await process_frame
	await process_frame
	found.lamp_moved = lamp.global_position.distance_to(before)


func fronts() -> void:
	var way := func(sprite: Node3D, named: String) -> Array:
		var to: Vector3 = sprite.point(named) - sprite.global_position
		return [to.x, to.z]
	var world := add("kit/scenes/beach.tscn")
	hold(world, 0.1)
	var crab := add("kit/models/crab.tscn")
	crab.face(Vector3.LEFT)
	var tank := add("outfits/models/tank.tscn")
	tank.gear = {"top": "gun"}
	tank.facing = Vector2(-1, 0)
	found.fronts = {faced = way.call(crab, "nose"), unaimed = way.call(tank, "muzzle")}
	tank.aim = Vector2(0, 1)
	found.fronts.aimed = way.call(tank, "muzzle")
	for path: String in ["Pieces/crab_0_0", "Pieces/crab_2_0", "Walkers/crab"]:
		var sprite := world.get_node(path)
		found.fronts[path] = way.call(sprite, "nose") + [sprite.facing.x, sprite.facing.y]


func outfits() -> void:
	var day := add("outfits/stage.tscn").get_node("Day")
	var squire := add("outfits/models/squire.tscn")
	squire.gear = {"head": "hat"}
	squire.team_colors = PackedColorArray([Color.BLUE])
	squire.facing = Vector2(-1, 0.2)
	squire.aim = Vector2(1, 0)
	squire.gear = {"arm": "spear", "top": "gun"}
	squire.team_colors = PackedColorArray([Color("e06060")])
	await shoot_owners("outfit", day)
	squire.hide()
	var flag := add("outfits/models/flag.tscn")
	found.unswapped = (await shoot_owners("flag", day)).get_pixel(200, 120).to_html(false)
	flag.palette = {2: range(16).map(func(step: int) -> Color: return Color8(64, 96, 128 + 8 * step))}
	found.swapped = (await shoot_owners("flag", day)).get_pixel(200, 120).to_html(false)
	flag.free()
	for name in ["shiny", "dull"]:
		var ball := add("outfits/models/%s.tscn" % name)
		await shoot(name)
		ball.free()


func crowd() -> void:
	var stage := add("kit/stage.tscn")
	stage.get_node("Camera").zoom = 0.25
	var kinds := ["guard", "guard", "ball", "cone", "wall"].map(func(name: String) -> PackedScene: return load(OUT + "kit/models/%s.tscn" % name))
	var sprites := []
	for i in 5000:
		var sprite: Node3D = kinds[i % 5].instantiate()
		sprite.lit = false
		sprite.action = "walk" if i % 5 < 2 else ""
		sprite.team_colors = PackedColorArray([Color.from_hsv(i % 7 / 7.0, 1, 1)])
		sprite.position = Vector3(i % 71 - 35, 0, i / 71 - 35) * 0.65
		stage.add_child(sprite)
		sprites.append(sprite)
	await shoot("crowd.before")
	for i in 5000:
		sprites[i].position.x += 0.5
		sprites[i].facing = Vector2.from_angle(i)
		sprites[i].time = i
	await shoot("crowd.after")
	found.calls = RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TOTAL_DRAW_CALLS_IN_FRAME)
	var camera: Camera3D = stage.get_node("Camera")
	found.in_view = sprites.filter(func(sprite: Node3D) -> bool: return camera.is_position_in_frustum(sprite.position)).size()


func rig() -> void:
	var puppet := add("rig/puppet.tscn")
	var player: AnimationPlayer = puppet.get_node("AnimationPlayer")
	player.speed_scale = 0
	found.poses = []
	for pose: Dictionary in wanted.poses:
		player.play(pose.animation)
		player.seek(pose.time, true)
		var bones := {}
		for bone: Bone2D in puppet.find_children("*", "Bone2D"):
			var m := bone.global_transform
			bones[bone.name] = [m.x.x, m.x.y, m.y.x, m.y.y, m.origin.x + wanted.origin[4], m.origin.y + wanted.origin[5]]
		found.poses.append(bones)
	RenderingServer.set_default_clear_color(Color.BLACK)
	puppet.position = Vector2(200, 200)
	puppet.scale = Vector2(0.5, 0.5)
	for shown in [["default", "run"], ["winter", 'odd "one"']]:
		puppet.skin = shown[0]
		player.play(shown[1])
		player.seek(0.3, true)
		await shoot("rig." + shown[0])


func plain() -> void:
	var info: Resource = load(OUT + "plain.info.tres")
	var frame: AtlasTexture = load(OUT + "plain.tres").get_frame_texture("guard/idle#0", 0)
	var heights: Image = info.get_meta("pages")[frame.get_meta("page")].height.get_image()
	var span: Vector2 = frame.get_meta("height_range")
	var top := 0.0
	for y in range(frame.region.position.y, frame.region.end.y):
		for x in range(frame.region.position.x, frame.region.end.x):
			var texel := heights.get_pixel(x, y)
			top = maxf(top, texel.a * lerpf(span.x, span.y, (256 * texel.r8 + texel.g8) / 65535.0))
	var tip: Vector2 = frame.get_meta("point_pixels").tip.at
	found.plain = {top = top, rise = info.get_meta("camera").rise, light = frame.get_meta("lights")[0].kind, tip = [tip.x, tip.y]}
