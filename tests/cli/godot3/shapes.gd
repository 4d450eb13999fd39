# One station for each kind of collider. Godot's own answers to rays through each go to pairs.csv.
# --add=CLASS adds a body or a shape that the recorder has to refuse.
extends Spatial

const MASK := 0b101
const RAYS := 300
const MARGIN_M := 0.05  # Bullet rounds the edges of a box by 0.04.

var _stations := {}
var _frame := 0


func _ready() -> void:
	seed(1)
	_station("Box", _body(StaticBody.new(), BoxShape.new()))
	_station("Layer3", _body(StaticBody.new(), BoxShape.new())).collision_layer = 0b110
	_station("NoLayer", _body(StaticBody.new(), BoxShape.new())).collision_layer = 0b010
	_station("NoKinematic", _body(KinematicBody.new(), SphereShape.new())).collision_layer = 0b010
	_station("NoDisabled", _body(StaticBody.new(), BoxShape.new(), true))
	_station("NoCsg", CSGBox.new())
	var csg := CSGBox.new()
	var hole := CSGCylinder.new()
	hole.operation = CSGShape.OPERATION_SUBTRACTION
	hole.radius = 0.7
	hole.height = 3
	csg.add_child(hole)
	csg.use_collision = true
	_station("Csg", csg)

	var slab := BoxShape.new()
	slab.extents = Vector3(0.8, 0.3, 0.5)
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [slab, Transform(Basis(), Vector3(0.1, 0.4, 0.3))])
	_station("Grid", grid)
	for cell in 8:
		grid.set_cell_item(-(cell & 1), -(cell >> 1 & 1), -(cell >> 2), 0, cell * 3)

	for argument in OS.get_cmdline_args():
		if argument.begins_with("--add="):
			var added = ClassDB.instance(argument.trim_prefix("--add="))
			_station("Added", _body(StaticBody.new(), added) if added is Shape else _body(added, BoxShape.new()))
	var recorder: Node = load("res://recorder.gd").new()
	recorder.folder = "res://.."
	recorder.mask = MASK
	add_child(recorder)


func _physics_process(_delta: float) -> void:
	_frame += 1
	if _frame != 4:
		return
	var file := File.new()
	file.open("res://../pairs.csv", File.WRITE)
	file.store_line("station,godot,x,y,z,ex,ey,ez,tx,ty,tz,tex,tey,tez,fx,fy,fz")
	for title in _stations:
		for _ray in RAYS:
			var middle: Vector3 = _stations[title] + _random_offset() * 1.5
			var way := _random_offset().normalized() * 6
			if _is_certain(middle - way, middle + way):
				var line := "%s,%s," % [title, "alert" if _is_clear(middle - way, middle + way) else "none"]
				for end in [middle - way, middle - way, middle + way, middle + way]:
					line += "%f,%f,%f," % [end.x, end.y, end.z]
				file.store_line(line + "0,0,0")
	file.close()
	get_tree().quit()


func _is_clear(from: Vector3, to: Vector3) -> bool:
	return get_world().direct_space_state.intersect_ray(from, to, [], MASK).empty()


func _is_certain(from: Vector3, to: Vector3) -> bool:
	for nudge in [Vector3.UP, Vector3.DOWN, Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
		if _is_clear(from + nudge * MARGIN_M, to + nudge * MARGIN_M) != _is_clear(from, to):
			return false
	return true


func _random_offset() -> Vector3:
	return Vector3(rand_range(-1, 1), rand_range(-1, 1), rand_range(-1, 1))


func _body(body: PhysicsBody, shape: Shape, disabled := false) -> PhysicsBody:
	var holder := CollisionShape.new()
	holder.shape = shape
	holder.disabled = disabled
	body.add_child(holder)
	return body


func _station(title: String, node: Spatial) -> Spatial:
	_stations[title] = Vector3(_stations.size() * 14, 0, 0)
	node.name = title
	node.transform = Transform(Basis(Vector3(0.3, 0.7, -0.4)), _stations[title])
	add_child(node)
	return node
