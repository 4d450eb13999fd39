## Colliders that move, change, come and go, each between a watcher and its own player. A watcher sees by one ray.
extends "stage.gd"

var _frame := 0
var _lanes := 0
var _steps: Array[Callable] = []


func _ready() -> void:
	process_physics_priority = 1
	add_floor()
	var slab := box(1.5, 3, 0.2)
	var slide := func(node: Node3D) -> void: node.position.x += 0.04
	_lane("Truck", slab, slide, with(AnimatableBody3D.new(), {rotation = Vector3(0.2, 0.5, 0)}))
	_lane("Walker", with(CapsuleShape3D.new(), {height = 3}), slide, CharacterBody3D.new())
	_lane("Ball", SphereShape3D.new(), func(_node): pass, RigidBody3D.new())
	_lane("Door", slab, slide, AnimatableBody3D.new()).add_to_group("sensebench_door")
	var hinged := _lane("Hinged", slab, func(node): node.rotate_y(0.05))
	hinged.position.x -= 0.5
	hinged.get_node("Shape").position.x = 0.5
	_lane("Modelled", with(BoxMesh.new(), {size = slab.size}).create_trimesh_shape(), slide)
	_lane("Switched", slab, func(node): node.get_node("Shape").disabled = _frame % 20 >= 10)
	_lane("Relayered", slab, func(node): node.collision_layer = 2 if _frame >= 30 else 1)
	_lane("Shrunk", box(1.5, 3, 0.2), func(node): node.get_node("Shape").shape.size.y *= 0.9 if _frame < 40 else 1.0)
	_lane("Broken", slab, func(node): if _frame == 30: node.free())
	_lane("Spawner", null, func(node): if _frame == 30: body("Spawned", slab, node.position))
	_lane("Carrier", null, slide).add_child(with(CSGBox3D.new(), {name = "Csg", size = slab.size, use_collision = true}))


func _physics_process(_delta: float) -> void:
	_frame += 1
	for step in _steps:
		step.call()
	for watcher in get_tree().get_nodes_in_group("observers"):
		watcher.sees = get_tree().get_nodes_in_group("targets").filter(func(player: Node3D) -> bool:
			var eye: Vector3 = watcher.position + Vector3.UP * 1.6
			return watcher.position.distance_to(player.position) < 3 and not cast(eye, player.position + Vector3.UP * 1.2))


func _lane(title: String, shape: Shape3D, step: Callable, node: CollisionObject3D = StaticBody3D.new()) -> Node3D:
	var x := _lanes * 4.0 - 24
	_lanes += 1
	add_agent(Guard.new(), "Watcher" + title, "observers", Vector3(x, 0, 1.4))
	add_agent(Node3D.new(), "Player" + title, "targets", Vector3(x, 0, -1.4))
	var id := body(title, shape, Vector3(x, 1.6, 0), node).get_instance_id()
	_steps.append(func() -> void: if _frame > 5 and is_instance_id_valid(id): step.call(instance_from_id(id)))
	return node
