# Draws the atlases in each folder that is named after "--", as tests/support/textures/judge.py wants them.
extends SceneTree

const SCALES = [1.0, 0.5, 0.25, 0.3]

func draw(folder: String, atlas: String) -> void:
	var stage = Node2D.new()
	stage.texture_filter = CanvasItem.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS
	for row in SCALES.size():
		for i in 13:
			var sprite = Sprite2D.new()
			var corner = 19.3 if row == 3 else 24 - 20 * SCALES[row]
			sprite.texture = load("res://%s/%s/s%d.tres" % [folder, atlas, i + 1])
			sprite.centered = false
			sprite.position = Vector2(48 * i + corner, 48 * row + corner)
			sprite.scale = Vector2.ONE * SCALES[row]
			stage.add_child(sprite)
	root.add_child(stage)
	await process_frame
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png("res://%s/shot-%s.png" % [folder, atlas])
	stage.queue_free()

func _initialize():
	RenderingServer.set_default_clear_color(Color("406080"))
	for folder in OS.get_cmdline_user_args():
		printerr(folder)
		for atlas in ["plain", "ours", "theirs", "mipped", "others"]:
			await draw(folder, atlas)
	quit()
