## One station for each kind of collider. Godot's own answers to rays through each go to pairs.csv.
extends "stage.gd"

const RAYS := 300
const MARGIN_M := 0.005
const TILT := Vector3(0.3, 0.7, -0.4)

var _stations := {}
var _random := RandomNumberGenerator.new()
var _server_bodies: Array[RID] = []
var _frame := 0


func _ready() -> void:
	_random.seed = 1
	add_cast()
	body("Plane", with(WorldBoundaryShape3D.new(), {plane = Plane(Vector3(0.02, 1, 0.01).normalized(), 0.15)}), Vector3.DOWN * 0.4)
	_stations.Plane = Vector3.ZERO

	var cloud := PackedVector3Array(range(60).map(func(_index): return _random_offset() * 1.3))
	var lattice := PackedVector3Array(range(27).map(func(i): return Vector3(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1)))
	# Points that nearly coincide or lie nearly in one plane, as rounding leaves them.
	var drum: PackedVector3Array = Transform3D(Basis.from_euler(TILT), Vector3(40, 3, 9)) * CylinderMesh.new().get_mesh_arrays()[0]
	drum = Transform3D(Basis() * 2, Vector3(-80, -6, -18)) * drum
	var torus: ConcavePolygonShape3D = with(TorusMesh.new(), {outer_radius = 1.8, rings = 12}).create_trimesh_shape()
	var heights := PackedFloat32Array(range(42).map(func(_index): return _random.randf_range(-0.6, 0.6)))
	var shapes := {
		Box = box(1, 2, 3),
		Sphere = with(SphereShape3D.new(), {radius = 1.3}),
		Capsule = with(CapsuleShape3D.new(), {radius = 0.8, height = 3.5}),
		Cylinder = with(CylinderShape3D.new(), {radius = 1.1, height = 2.5}),
		Convex = with(ConvexPolygonShape3D.new(), {points = cloud}),
		Lattice = with(ConvexPolygonShape3D.new(), {points = lattice}),
		Drum = with(ConvexPolygonShape3D.new(), {points = drum}),
		Concave = with(torus, {backface_collision = true}),
		HeightMap = with(HeightMapShape3D.new(), {map_width = 7, map_depth = 6, map_data = heights}),
	}
	for title: String in shapes:
		_station(title, shapes[title]).rotation = Vector3(0, 0.4, 0) if title == "HeightMap" else TILT
	_station("Scaled", shapes.Sphere).scale = Vector3.ONE * 1.4
	with(_station("Offset", shapes.Box).get_node("Shape"), {position = Vector3(0.5, 0.3, 0), rotation = TILT})
	_station("Layer3", shapes.Box).collision_layer = 0b110
	_station("Hidden", shapes.Box).visible = false
	_station("Frozen", shapes.Convex, with(RigidBody3D.new(), {freeze = true}))
	_station("Polygon", null).add_child(with(CollisionPolygon3D.new(), {
		depth = 2, polygon = PackedVector2Array([Vector2(-2, -1), Vector2(2, -1), Vector2(0, 0), Vector2(0, 2)])
	}))

	var csg := place(with(CSGCombiner3D.new(), {use_collision = true, rotation = TILT}), "Csg", _next("Csg"))
	csg.add_child(with(CSGBox3D.new(), {size = Vector3(3, 3, 1), use_collision = true}))
	csg.add_child(with(CSGSphere3D.new(), {radius = 1.0, operation = CSGShape3D.OPERATION_SUBTRACTION}))
	_add_grid("Grid", 1)
	_add_server_body("Server", shapes.Box)
	_add_server_body("ServerConcave", shapes.Concave)
	_add_server_body("ServerHeightMap", shapes.HeightMap)
	for index in 2100:  # More than Godot Physics looks at in one query.
		body("Clutter", shapes.Box, Vector3(index % 50 * 4 - 100, 40, index / 50 * 4 - 100)).collision_layer = 2

	# Rays pass through these.
	_station("NoLayer", shapes.Box).collision_layer = 0b010
	_station("NoDisabled", shapes.Box).get_node("Shape").disabled = true
	_station("NoProcess", shapes.Box).process_mode = Node.PROCESS_MODE_DISABLED
	_station("NoArea", shapes.Box, Area3D.new())
	_station("NoRay", SeparationRayShape3D.new())
	place(with(CSGBox3D.new(), {size = Vector3.ONE * 3}), "NoCsg", _next("NoCsg"))
	place(with(CSGBox3D.new(), {size = Vector3.ONE * 3, use_collision = true, collision_layer = 2}), "NoCsgLayer", _next("NoCsgLayer"))
	_add_grid("NoGridLayer", 2)
	PhysicsServer3D.body_set_collision_layer(_add_server_body("NoServerLayer", shapes.Box), 2)
	PhysicsServer3D.body_set_shape_disabled(_add_server_body("NoServerDisabled", shapes.Box), 0, true)


func _exit_tree() -> void:
	for rid in _server_bodies:
		PhysicsServer3D.free_rid(rid)


func _physics_process(_delta: float) -> void:
	_frame += 1
	if _frame != 4:
		return
	var file := FileAccess.open("res://../pairs.csv", FileAccess.WRITE)
	file.store_line("station,godot,x,y,z,ex,ey,ez,tx,ty,tz,tex,tey,tez,fx,fy,fz")
	for title: String in _stations:
		for _ray in RAYS:
			var middle: Vector3 = _stations[title] + _random_offset() * 1.5
			var way := _random_offset().normalized() * 6
			if title in ["Plane", "HeightMap", "ServerHeightMap"]:  # These are solid only from above.
				way = Vector3(_random.randf_range(-1, 1), -1.2, _random.randf_range(-1, 1))
				middle = _stations[title] + _random_offset() * Vector3(0.8, 0.5, 0.8) + Vector3.UP * 0.9
			var from := middle - way
			var to := middle + way
			if _is_certain(from, to):
				var ends := "%f,%f,%f,".repeat(4) % [from.x, from.y, from.z, from.x, from.y, from.z, to.x, to.y, to.z, to.x, to.y, to.z]
				file.store_line("%s,%s,%s0,0,0" % [title, "none" if cast(from, to) else "alert", ends])


func _is_certain(from: Vector3, to: Vector3) -> bool:
	for nudge: Vector3 in [Vector3.UP, Vector3.DOWN, Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
		if cast(from + nudge * MARGIN_M, to + nudge * MARGIN_M).is_empty() != cast(from, to).is_empty():
			return false
	return true


func _random_offset() -> Vector3:
	return Vector3(_random.randf_range(-1, 1), _random.randf_range(-1, 1), _random.randf_range(-1, 1))


func _next(title: String) -> Vector3:
	_stations[title] = Vector3(_stations.size() % 5 * 14 - 28, 12, _stations.size() / 5 * 14 - 28)
	return _stations[title]


func _station(title: String, shape: Shape3D, node: CollisionObject3D = StaticBody3D.new()) -> CollisionObject3D:
	return body(title, shape, _next(title), node)


func _add_server_body(title: String, shape: Shape3D) -> RID:
	var rid := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(rid, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(rid, shape.get_rid(), Transform3D(Basis(Vector3.UP, 0.4)))
	PhysicsServer3D.body_set_state(rid, PhysicsServer3D.BODY_STATE_TRANSFORM, Transform3D(Basis(), _next(title)))
	PhysicsServer3D.body_set_space(rid, get_world_3d().space)
	_server_bodies.append(rid)
	return rid


func _add_grid(title: String, layer: int) -> void:
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [box(1.6, 0.4, 0.8), Transform3D(Basis(), Vector3(0.1, 0.4, 0.3))])
	library.create_item(3)
	library.set_item_shapes(3, [SphereShape3D.new(), Transform3D(), box(0.3, 1.8, 0.3), Transform3D(Basis(), Vector3.RIGHT * 0.6)])
	var grid: GridMap = with(GridMap.new(), {mesh_library = library, collision_layer = layer, cell_scale = 1.2, rotation = TILT})
	for cell in 8:
		grid.set_cell_item(Vector3i(-(cell & 1), -(cell >> 1 & 1), -(cell >> 2)), 3 * (cell % 3 / 2), cell * 3)
	place(grid, title, _next(title))
