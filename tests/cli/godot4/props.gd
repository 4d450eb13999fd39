## A cloud of smoke, a bottle that breaks, and a guard whose state is in a method, a dictionary and a signal.
## --flaw=NAME adds something that cannot be recorded, or ends the game abruptly.
extends "stage.gd"

var _frame := 0
var _flaw := ""


class Sentry extends Node3D:
	signal noticed(loudness: float, source: Node3D)

	var grades := {}

	func can_see(target: Node3D) -> bool:
		return target.name == "Near, the first"


func _ready() -> void:
	for argument in OS.get_cmdline_user_args():
		_flaw = argument.trim_prefix("--flaw=") if argument.begins_with("--flaw=") else _flaw
	add_floor()
	add_agent(Sentry.new(), "Guard", "observers", Vector3.ZERO)
	$Guard.grades[add_agent(Node3D.new(), "Near, the first", "targets", Vector3(0, 0, -3.5))] = "suspicious"
	add_agent(Node3D.new(), "Far", "targets", Vector3(0, 0, -8)).set_meta("glow", 0.75)
	body("Smoke", with(SphereShape3D.new(), {radius = 2}), Vector3(0, 1.4, -5), Area3D.new()).set_meta("sensebench_see_through", 1)
	body("Barrel", CylinderShape3D.new(), Vector3(9, 1, 0))
	if _flaw == "soft":
		place(with(SoftBody3D.new(), {mesh = PlaneMesh.new()}), "Flag", Vector3(5, 3, 0))
	if _flaw == "boxed":
		$Barrel.add_to_group("sensebench_box")
	if _flaw == "ignored":
		$Barrel.add_to_group("sensebench_ignore")


func _physics_process(_delta: float) -> void:
	_frame += 1
	if _frame == 10:
		var bottle := place(Node3D.new(), "Bottle", Vector3(4, 0, 3))
		get_tree().call_group("sensebench", "record_sound", bottle, 12.0)
		$Guard.noticed.emit(0.5, bottle)
		bottle.queue_free()
	if _frame == 20 and _flaw in ["rolls", "boxed", "ignored"]:
		$Barrel.position.x += 1
	if _frame == 20 and _flaw == "killed":
		$Barrel.free()
	if _frame == 20 and _flaw == "leaves":
		get_tree().change_scene_to_file("res://main.tscn")
	if _frame == 25 and _flaw == "killed":
		OS.kill(OS.get_process_id())
