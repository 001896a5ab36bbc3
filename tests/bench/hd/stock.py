"""stock.py MESH...: writes each of gmm's meshes (runtime/lua/model.h) as a GLB in flat colours, which Blender can read."""

import json
import struct
import sys
from pathlib import Path

import numpy as np

VERTEX = np.dtype([("POSITION", "<f4", 3), ("NORMAL", "<f4", 3), ("rest", "V20")])
TRIANGLE = np.dtype([("corners", VERTEX, 3), ("part", "<u4"), ("material", "<u2"), ("rest", "V2")])

for path in map(Path, sys.argv[1:]):
    mesh = path.read_bytes()
    material_count, count = struct.unpack_from("<II", mesh)
    start = len(mesh) - count * TRIANGLE.itemsize
    triangles, buffer, primitives = np.frombuffer(mesh, TRIANGLE, count, start), b"", []
    root = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "meshes": [{"primitives": primitives}]}
    root.update(materials=[], accessors=[], bufferViews=[])
    for number in np.unique(triangles["material"]):
        *color, metal, roughness = struct.unpack_from("<3B21x2f", mesh, 8 + number * (start - 8) // material_count)
        surface = {"baseColorFactor": [(value / 255) ** 2.2 for value in color] + [1], "metallicFactor": metal, "roughnessFactor": roughness}
        primitives.append({"attributes": {}, "material": len(root["materials"])})
        root["materials"].append({"pbrMetallicRoughness": surface, "doubleSided": True})
        for name in ("POSITION", "NORMAL"):
            values = triangles["corners"][name][triangles["material"] == number][:, ::-1, [0, 2, 1]].reshape(-1, 3)
            view = primitives[-1]["attributes"][name] = len(root["accessors"])
            bounds = {"min": values.min(0).tolist(), "max": values.max(0).tolist()}
            root["accessors"].append({"bufferView": view, "componentType": 5126, "count": len(values), "type": "VEC3", **bounds})
            root["bufferViews"].append({"buffer": 0, "byteOffset": len(buffer), "byteLength": values.nbytes})
            buffer += values.tobytes()
    text = json.dumps({**root, "buffers": [{"byteLength": len(buffer)}]}).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer), b"BIN") + buffer
    path.with_suffix(".glb").write_bytes(struct.pack("<4sII", b"glTF", 2, len(chunks) + 12) + chunks)
