## What the test scenes share: a floor, a guard, a player, and ways to make colliders. Rays hit layers 1 and 3.
extends Node3D

const MASK := 0b101


class Guard extends Node3D:
	var sees := []


func add_floor() -> void:
	body("Floor", box(60, 1, 60), Vector3(0, -0.5, 0))


func add_agent(agent: Node3D, title: String, group: String, at: Vector3) -> Node3D:
	agent.add_to_group(group)
	return place(agent, title, at)


func add_cast() -> void:
	add_agent(Guard.new(), "Guard", "observers", Vector3.ZERO)
	add_agent(Node3D.new(), "Player", "targets", Vector3(0, 0, 5))


func place(node: Node3D, title: String, at: Vector3, parent: Node = self) -> Node3D:
	node.name = title
	node.position = at
	parent.add_child(node)
	return node


func body(title: String, shape: Shape3D, at: Vector3, node: CollisionObject3D = StaticBody3D.new()) -> CollisionObject3D:
	node.add_child(with(CollisionShape3D.new(), {name = "Shape", shape = shape}))
	return place(node, title, at)


func box(x: float, y: float, z: float) -> BoxShape3D:
	return with(BoxShape3D.new(), {size = Vector3(x, y, z)})


func with(object: Object, properties: Dictionary) -> Variant:
	for key: String in properties:
		object.set(key, properties[key])
	return object


func cast(from: Vector3, to: Vector3) -> Dictionary:
	return get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to, MASK))
