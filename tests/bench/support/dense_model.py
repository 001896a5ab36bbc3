"""dense_model.py NAME: writes a rippled ring of a million triangles, with normals and uvs, as NAME.glb."""

import json
import struct
import sys

import numpy as np

ROUND, TUBE = 1000, 500
u, v = np.meshgrid(np.linspace(0, 1, ROUND + 1), np.linspace(0, 1, TUBE + 1), indexing="ij")
a, b = 2 * np.pi * (u % 1), 2 * np.pi * (v % 1)
normals = np.stack([np.cos(a) * np.cos(b), np.sin(b), np.sin(a) * np.cos(b)], -1)
radius = 0.3 + 0.03 * np.sin(24 * a) * np.sin(9 * b)
positions = np.stack([np.cos(a), 0.35 + 0 * a, np.sin(a)], -1) + normals * radius[..., None]
first = (np.arange(ROUND)[:, None] * (TUBE + 1) + np.arange(TUBE)).reshape(-1, 1)
faces = first + np.array([0, 1, TUBE + 2, 0, TUBE + 2, TUBE + 1])

document = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "accessors": [], "bufferViews": []}
document["meshes"] = [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3}]}]
data = b""
for numbers, width in (positions, 3), (normals, 3), (np.stack([u, v], -1), 2), (faces, 1):
    rows = numbers.reshape(-1, width).astype("<u4" if width == 1 else "<f4")
    accessor = {"bufferView": len(document["accessors"]), "count": len(rows), "min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
    kind = {"componentType": 5125, "type": "SCALAR"} if width == 1 else {"componentType": 5126, "type": f"VEC{width}"}
    document["accessors"].append(accessor | kind)
    document["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": rows.nbytes})
    data += rows.tobytes()
text = json.dumps(document | {"buffers": [{"byteLength": len(data)}]}).encode()
text += b" " * (-len(text) % 4)
chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
with open(f"{sys.argv[1]}.glb", "wb") as file:
    file.write(struct.pack("<4sII", b"glTF", 2, len(chunks) + 12) + chunks)
