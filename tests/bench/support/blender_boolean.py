"""Times Blender's boolean modifier alone, with each solver: blender -b -P THIS -- FOLDER OPERATION."""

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


first, second = load("first"), load("second")
print(f"  {len(first.data.polygons) + len(second.data.polygons)} triangles", flush=True)
for solver in ("FAST", "EXACT"):
    bpy.context.evaluated_depsgraph_get()
    modifier = first.modifiers.new("boolean", "BOOLEAN")
    modifier.object, modifier.solver = second, solver
    modifier.operation = {"intersect": "INTERSECT", "union": "UNION"}.get(case, "DIFFERENCE")
    wall, cpu = time.perf_counter(), time.process_time()
    bpy.context.evaluated_depsgraph_get()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"  {'Blender, ' + solver.lower() + ', the modifier alone':50} {wall:9.3f} s wall {cpu:8.2f} s CPU", flush=True)
    first.modifiers.remove(modifier)
