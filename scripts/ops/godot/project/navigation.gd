extends NavigationRegion3D
## Bakes the scene's navigation mesh when it starts, from all the static bodies under `source`.
## Call `bake` again after moving any. `bake_finished` tells when it is done.

## By default the scene that holds the exported one, so that its own bodies count too.
@export var source: Node


func _ready() -> void:
	bake.call_deferred()


func bake() -> void:
	if not is_inside_tree():
		return
	var mesh: NavigationMesh = navigation_mesh.duplicate()
	var geometry := NavigationMeshSourceGeometryData3D.new()
	var root: Node = source if source else owner.owner if owner.owner else owner
	NavigationServer3D.parse_source_geometry_data(mesh, geometry, root)
	var from_root: Transform3D = root.global_transform if root is Node3D else Transform3D.IDENTITY
	# A collider is hollow, and its inside and top would be islands to walk on.
	for body: Node in get_tree().get_nodes_in_group(&"gmm_obstacles"):
		if root.is_ancestor_of(body) and not body.disabled:
			_obstruct(geometry, from_root.affine_inverse() * body.global_transform, body.shape.size / 2)
	var map := get_navigation_map()
	NavigationServer3D.map_set_cell_size(map, minf(NavigationServer3D.map_get_cell_size(map), mesh.cell_size))
	NavigationServer3D.map_set_cell_height(map, minf(NavigationServer3D.map_get_cell_height(map), mesh.cell_height))
	NavigationServer3D.bake_from_source_geometry_data_async(mesh, geometry, _use.bind(mesh, from_root))


static func _obstruct(geometry: NavigationMeshSourceGeometryData3D, box: Transform3D, half: Vector3) -> void:
	var outline := PackedVector3Array()
	for corner: Vector3 in [Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(1, 0, 1), Vector3(-1, 0, 1)]:
		outline.append(box * (corner * half))
	geometry.add_projected_obstruction(outline, box.origin.y - half.y - 0.1, 2 * half.y, false)


func _use(mesh: NavigationMesh, from_root: Transform3D) -> void:
	if is_inside_tree():
		# A baked mesh lies one or two cells over its ground.
		global_transform = from_root.translated_local(1.5 * mesh.cell_height * Vector3.DOWN)
		navigation_mesh = mesh
		bake_finished.emit()
