## Leads to game.tscn after a few frames, as a title screen does.
extends Node


func _physics_process(_delta: float) -> void:
	if Engine.get_physics_frames() == 30:
		get_tree().change_scene_to_file("res://game.tscn")
