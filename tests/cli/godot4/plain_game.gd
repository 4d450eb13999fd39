## A game that was written with no recorder in mind. Its guard takes the full angle of 90 degrees for the half.
extends "stage.gd"

var _player: CharacterBody3D
var _angle := 0.0


class Enemy extends Node3D:
	var player_in_sight := false


func _ready() -> void:
	add_floor()
	body("Crate", box(1, 3, 1), Vector3(0, 1.5, -3))
	var enemy := place(Enemy.new(), "Enemy 1", Vector3.ZERO)
	place(Node3D.new(), "Head", Vector3(0, 1.7, 0), enemy)
	place(with(RayCast3D.new(), {collision_mask = MASK}), "Ray", Vector3.ZERO, enemy.get_node("Head"))
	# Godot's default capsule, with the origin at its centre, and on a layer that the ray hits.
	_player = body("Hero", CapsuleShape3D.new(), Vector3(0, 1, 6), CharacterBody3D.new())
	_player.add_to_group("player")


func _physics_process(delta: float) -> void:
	_angle += delta
	_player.position = Vector3(6 * sin(_angle), 1, 6 * cos(_angle))
	var eye: Vector3 = $"Enemy 1/Head".global_position
	var hit := cast(eye, _player.position)
	var in_cone := rad_to_deg(Vector3.FORWARD.angle_to(_player.position - eye)) < 90
	$"Enemy 1".player_in_sight = in_cone and (hit.is_empty() or hit.collider == _player)
