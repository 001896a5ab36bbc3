extends "playing.gd"
## Plays the template.


func play() -> void:
	RenderingServer.render_loop_enabled = false
	var main: Node = load("res://main.tscn").instantiate()
	root.add_child(main)
	var world := main.get_node("Glade")
	var day := world.get_node("Day")
	var player: CharacterBody3D = main.get_node("Player")
	await wait_for_navigation(world)
	var hour: float = day.time
	found.reached = []
	# Behind the cottage, through the wheat, over the bridge and up the stairs.
	for place in [Vector3(22, 0, 14), Vector3(26, 0, 23.5), Vector3(21.5, 0, 29.5), Vector3(11.5, 1.12, 20.5)]:
		var click := InputEventMouseButton.new()
		click.pressed = true
		click.button_index = MOUSE_BUTTON_LEFT
		await process_frame
		click.position = world.get_node("Camera").unproject_position(place)
		root.push_input(click, true)
		for tick in 900:
			await physics_frame
			if not player._led:
				break
		found.reached.append(player.position.distance_to(place))
	found.hours = fposmod(day.time - hour, 1)
	for key in [KEY_SPACE, KEY_TAB]:
		var press := InputEventKey.new()
		press.pressed = true
		press.keycode = key
		root.push_input(press)
	found.outfit = [player.hero.gear.get("hand"), player.hero.team_colors[0].to_html(false)]
	var before := player.position
	Input.action_press("ui_left")
	for tick in 20:
		await physics_frame
	Input.action_release("ui_left")
	found.left = (player.position - before).dot(world.get_node("Camera").basis.x)

	day.length = 0
	player.set_physics_process(false)
	player.position = Vector3(20.5, 0, 20.5)
	hold(world, 3)
	main.get_node("Help").hide()
	for time in [0.33, 0.62, 0.73, 0.95]:
		day.time = time
		await shoot("day_%d" % roundi(100 * time))
	player.hide()
	for piece in world.get_node("Pieces").get_children():
		piece.speed = 0
		piece.time = 3
	world.get_node("Camera").follow = null
	await shoot_owners("owners", day)
