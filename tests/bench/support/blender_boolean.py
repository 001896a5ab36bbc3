"""Times Blender's boolean modifier alone, with each solver: blender -b -P THIS -- FOLDER OPERATION.

Each result's volume is printed, and that of gmm's, to show which are right.
"""

import sys
import time

import bmesh
import bpy

folder, case = sys.argv[sys.argv.index("--") + 1 :]


def load(name):
    bpy.ops.wm.obj_import(filepath=f"{folder}/{name}.obj")
    thing = bpy.context.selected_objects[0]
    mesh = bmesh.new()
    mesh.from_mesh(thing.data)
    bmesh.ops.remove_doubles(mesh, verts=mesh.verts, dist=1e-6)
    mesh.to_mesh(thing.data)
    return thing


def volume(thing):
    mesh = bmesh.new()
    mesh.from_object(thing, bpy.context.evaluated_depsgraph_get())
    return f"volume {mesh.calc_volume():.5f}"


first, second = load("first"), load("second")
triangles = len(first.data.polygons) + len(second.data.polygons)
print(f"  {triangles} triangles; gmm's result has {volume(load('result'))}", flush=True)
for solver in ("FAST", "EXACT"):
    bpy.context.evaluated_depsgraph_get()
    modifier = first.modifiers.new("boolean", "BOOLEAN")
    modifier.object, modifier.solver = second, solver
    modifier.operation = {"intersect": "INTERSECT", "union": "UNION"}.get(case, "DIFFERENCE")
    wall, cpu = time.perf_counter(), time.process_time()
    bpy.context.evaluated_depsgraph_get()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    label = f"Blender, {solver.lower()}, the modifier alone"
    print(f"  {label:50} {wall:9.3f} s wall {cpu:8.2f} s CPU, {volume(first)}", flush=True)
    first.modifiers.remove(modifier)
