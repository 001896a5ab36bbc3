"""blender -b --factory-startup -P cycles.py -- MODEL FOLDER JOB: renders a glTF as hd.sh's pipeline bakes it.

JOB is `timed` (eight sides at 64 samples), or a side to judge, which gets a reference and the denoiser's input.
"""

import json
import math
import sys
import time
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

np.bool = bool  # Blender 3.4's importer needs it
model, folder, job = sys.argv[-3:]
SIDES, PIXELS, MARGIN, PITCH = 8, 256, 4, 30
SUN, SUN_STRENGTH, SUN_SIZE, SKY = Vector((-0.4, -0.5, 0.77)), 3, 0.15, (0.45, 0.5, 0.6)

bpy.ops.wm.read_factory_settings(use_empty=True)
still = Path(folder, "still.glb")  # Blender would take the pose of the first clip
still.write_bytes(Path(model).read_bytes().replace(b'"animations"', b'"not_played"', 1))
bpy.ops.import_scene.gltf(filepath=str(still))
scene = bpy.context.scene
for thing in list(scene.objects):
    if thing.type in ("LIGHT", "CAMERA"):
        bpy.data.objects.remove(thing)

scene.render.engine = "CYCLES"
scene.render.film_transparent = scene.render.use_persistent_data = scene.cycles.film_transparent_glass = True
scene.render.resolution_x = scene.render.resolution_y = PIXELS
scene.render.dither_intensity = 0
scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
scene.view_settings.view_transform = "Standard"
scene.world = bpy.data.worlds.new("world")
scene.world.color = SKY
camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
sun = bpy.data.objects.new("sun", bpy.data.lights.new("sun", "SUN"))
camera.data.type, sun.data.energy, sun.data.angle = "ORTHO", SUN_STRENGTH, SUN_SIZE
scene.collection.objects.link(camera)
scene.collection.objects.link(sun)
scene.camera = camera


def view(side):
    return Euler((math.radians(90 - PITCH), 0, 2 * math.pi * side / SIDES)).to_matrix()


def corners():
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.object.type == "MESH":
            points = np.empty(3 * len(instance.object.data.vertices))
            instance.object.data.vertices.foreach_get("co", points)
            place = np.array(instance.matrix_world)
            yield points.reshape(-1, 3) @ place[:3, :3].T + place[:3, 3]


points = np.concatenate(list(corners()))
centre = (points.min(0) + points.max(0)) / 2
reach = max(np.abs((points - centre) @ np.array(view(side))[:, :2]).max() for side in range(SIDES))
camera.data.ortho_scale = span = 2 * reach * PIXELS / (PIXELS - 2 * MARGIN)
camera.data.clip_start, camera.data.clip_end = span / 100, 4 * span
with open(f"{folder}/pipelines/fit.lua", "w", encoding="utf-8") as file:
    file.write(f"return {{ span = {span}, centre = {{ {centre[0]}, {-centre[1]}, {centre[2]} }} }}")


def render(side, samples, name):
    """The camera and the sun go round, so that Cycles keeps its tree. Returns the CPU time."""
    camera.matrix_world = Matrix.Translation(Vector(centre) + view(side) @ Vector((0, 0, 2 * span))) @ view(side).to_4x4()
    sun.rotation_euler = (Matrix.Rotation(2 * math.pi * side / SIDES, 3, "Z") @ SUN).to_track_quat("Z", "Y").to_euler()
    scene.cycles.samples, scene.cycles.seed, scene.render.filepath = samples, samples, f"{folder}/{name}-{side}.png"
    start = time.process_time()
    bpy.ops.render.render(write_still=True)
    return time.process_time() - start


def render_for_denoiser(side):
    layer = scene.view_layers[0]
    layer.cycles.denoising_store_passes = scene.use_nodes = True
    output = scene.node_tree.nodes.new("CompositorNodeOutputFile")
    output.base_path, output.format.file_format = folder, "OPEN_EXR"
    passes = {"color": "Image", "albedo": "Denoising Albedo", "normal": "Denoising Normal"}
    output.file_slots.clear()
    for name, socket in passes.items():
        scene.node_tree.links.new(scene.node_tree.nodes["Render Layers"].outputs[socket], output.file_slots.new(name))
    seconds = render(side, 16, "noisy")
    for name in passes:
        pixels = np.array(bpy.data.images.load(f"{folder}/{name}{scene.frame_current:04}.exr").pixels, "<f4").reshape(-1, 4)
        with open(f"{folder}/{name}-{side}.pfm", "wb") as file:
            file.write(f"PF\n{PIXELS} {PIXELS}\n-1.0\n".encode() + pixels[:, :3].tobytes())
    return seconds


if job == "timed":
    seconds = sum(render(side, 64, "cycles") for side in range(SIDES))
else:
    render(int(job), 2048, "reference")
    seconds = render_for_denoiser(int(job))
with open(f"{folder}/seconds-{job}.json", "w", encoding="utf-8") as file:
    json.dump(seconds, file)
