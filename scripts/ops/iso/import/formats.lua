--- The formats of model files, by their endings.

return { gltf = "gltf", glb = "glb", vrm = "glb", fbx = "fbx", obj = "obj", vox = "vox" }
