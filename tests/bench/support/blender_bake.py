"""Renders the sprites that iso.sh exported: blender -b --factory-startup -P blender_bake.py -- FOLDER"""

import json
import math
import sys

import bpy
from mathutils import Matrix, Vector

folder = sys.argv[-1]
with open(f"{folder}/sprites.json", encoding="utf-8") as file:
    sprites = json.load(file)

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.engine = "CYCLES"
scene.render.film_transparent = True
scene.render.use_persistent_data = True
scene.cycles.samples = 16
scene.cycles.use_denoising = False
scene.cycles.use_adaptive_sampling = False
scene.world = bpy.data.worlds.new("world")
scene.world.light_settings.distance = 1

layer = scene.view_layers[0]
layer.use_pass_diffuse_color = layer.use_pass_normal = layer.use_pass_ambient_occlusion = True
scene.use_nodes = True
passes = scene.node_tree.nodes["Render Layers"]
output = scene.node_tree.nodes.new("CompositorNodeOutputFile")
output.base_path = f"{folder}/blender"
output.file_slots.clear()
for name in ("DiffCol", "Normal", "AO"):
    scene.node_tree.links.new(passes.outputs[name], output.file_slots.new(name))

# A 2:1 view is 30 degrees down. gmm draws heights a little taller, so the models are stretched to match.
PIXELS_PER_UNIT = 16 * math.sqrt(2)
STRETCH = Matrix.Diagonal((1, 1, 22 / (PIXELS_PER_UNIT * math.cos(math.radians(30))), 1))
camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
camera.data.type = "ORTHO"
camera.rotation_euler = (math.radians(60), 0, math.radians(45))
scene.collection.objects.link(camera)
scene.camera = camera

model, loaded = None, None
for index, sprite in enumerate(sorted(sprites, key=lambda sprite: sprite["mesh"])):
    if sprite["mesh"] != loaded:
        if model:
            bpy.data.objects.remove(model)
        bpy.ops.wm.obj_import(filepath=f"{folder}/{sprite['mesh']}.obj")
        model, loaded = bpy.context.selected_objects[0], sprite["mesh"]
        upright = model.matrix_basis.copy()
    model.matrix_world = STRETCH @ Matrix.Rotation(-math.radians(sprite["degrees"]), 4, "Z") @ upright
    width, height = max(sprite["width"], 4), max(sprite["height"], 4)
    scene.render.resolution_x, scene.render.resolution_y = width, height
    camera.data.ortho_scale = max(width, height) / PIXELS_PER_UNIT
    offset = Vector((width / 2 - sprite["pivot_x"], sprite["pivot_y"] - height / 2, 0)) / PIXELS_PER_UNIT
    camera.location = camera.rotation_euler.to_matrix() @ (offset + Vector((0, 0, 30)))
    scene.frame_current = index
    bpy.ops.render.render()
