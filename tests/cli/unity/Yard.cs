// Plays a scene for the recorder. The arguments name changes to it.
//
// Each lane is 40 m from the next, and has one thing between a guard and a player who walks by, crouching now and then:
//
//     P ------------->      z = 10
//           thing           z = 5
//             G             z = 0

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using UnityEngine;

static class Yard
{
    const int Frames = 200;
    const float Step = 0.03f;

    static readonly List<Action<float>> scripts = new List<Action<float>>();
    static readonly List<Guard> guards = new List<Guard>();
    static string[] changes;
    static SensebenchRecorder recorder;

    static bool With(string change) => changes.Contains(change);
    static Vector3 V(float x, float y, float z) => new Vector3(x, y, z);
    static Quaternion Turn(float degrees, float x, float y, float z) => Quaternion.AngleAxis(degrees, V(x, y, z));

    static void Main(string[] arguments)
    {
        changes = arguments;
        if (With("decimal-comma"))
        {
            var culture = (CultureInfo)CultureInfo.GetCultureInfo("tr-TR").Clone();  // Its I has no dot, too.
            culture.NumberFormat.NegativeSign = "\u2212";
            CultureInfo.CurrentCulture = culture;
            Console.WriteLine(-1.5);
        }
        recorder = new GameObject("Recorder").AddComponent<SensebenchRecorder>();
        recorder.levelLayers = With("wrong-mask") ? 1 << 9 : Guard.Mask;
        recorder.triggers = With("ignore-triggers") ? QueryTriggerInteraction.Ignore : QueryTriggerInteraction.UseGlobal;
        recorder.recordReactions = With("one-wall");
        recorder.inFixedUpdate = With("fixed-update");

        Add<BoxCollider>("Ground", null, V(400, -0.5f, 5)).size = V(840, 1, 20);
        if (With("own-agents")) AddOwnAgents();
        else if (With("one-wall")) Add<BoxCollider>("Wall", Lane(), V(0, 1.5f, 5)).size = V(1.5f, 3, 0.2f);
        else AddLanes();
        AddTrouble();

        recorder.SendMessage("Start");
        for (var frame = 0; frame < Frames; ++frame)
        {
            Time.timeAsDouble = frame * Step;
            foreach (var script in scripts) script(frame * Step);
            foreach (var guard in guards) guard.Look();
            if (!recorder.enabled) continue;
            // Twice, as in a paused game.
            for (var i = 0; i < 2; ++i) recorder.SendMessage(With("fixed-update") ? "FixedUpdate" : "LateUpdate");
        }
        recorder.SendMessage("OnDestroy");
        var covered = guards.Count(guard => guard.framesSeen >= 5 && guard.framesHidden >= 5);
        Console.WriteLine($"Cover came and went in {covered} of {guards.Count} lanes.");
    }

    static T Add<T>(string name, Transform parent, Vector3 at, Quaternion? turn = null, Vector3? scale = null) where T : Component, new()
    {
        var thing = new GameObject(name);
        thing.transform.parent = parent;
        thing.transform.localPosition = at;
        thing.transform.localRotation = turn ?? Quaternion.identity;
        thing.transform.localScale = scale ?? Vector3.one;
        return thing.AddComponent<T>();
    }

    static Transform Lane()
    {
        var lane = new GameObject("Lane").transform;
        lane.localPosition = V(40 * guards.Count, 0, 0);

        // Its origin is the middle of its capsule, which shrinks towards the feet.
        var body = Add<CapsuleCollider>("Player (1)", lane, V(0, 1, 10));
        body.gameObject.layer = 8;
        var player = body.gameObject.AddComponent<SensebenchAgent>();
        player.role = SensebenchRole.Target;
        scripts.Add(time =>
        {
            player.transform.localPosition = V(2.03f * time - 6, 1, 10);
            if (With("one-wall") && time < 0.2f) player.transform.localPosition = V(-6, 1, 19);
            body.height = With("one-wall") || time % 1 < 0.6f ? 2 : 1.1f;
            body.center = V(0, body.height / 2 - 1, 0);
        });

        var guard = Add<Guard>("Guard", lane, V(0, 0, 0), Turn(5, 0, 1, 0));
        guard.agent = guard.gameObject.AddComponent<SensebenchAgent>();
        guard.agent.eyes = Add<Rigidbody>("Eyes", guard.transform, V(0.2f, 1.7f, 0.1f), Turn(4, 1, 0, 0)).transform;
        guard.player = player;
        guard.triggers = recorder.triggers;
        guard.castsFromFeet = With("casts-from-feet");
        guard.hearsTwiceAsFar = With("hears-twice-as-far");
        // On the mask, and behind the eyes. It must be neither a wall nor a blocker.
        Add<BoxCollider>("Backpack", guard.transform, V(0, 1, -1));
        guards.Add(guard);
        return lane;
    }

    static void AddLanes()
    {
        var crate = Add<BoxCollider>("Crate", Lane(), V(0, 1, 5), Turn(35, 1, 2, 1), V(-2, 1, 0.5f));
        crate.center = V(0.3f, 0.2f, 0);
        crate.size = V(1, 1.5f, 2);
        Add<BoxCollider>("Low wall", Lane(), V(0, 0, 5)).size = V(9, 2.5f, 0.3f);
        Add<SphereCollider>("Boulder", Lane(), V(0, 0.6f, 5), Turn(50, 0, 0, 1), V(1, -2.5f, 0.5f)).center = V(0.2f, -0.1f, 0);
        for (var axis = 0; axis < 3; ++axis)
        {
            var log = Add<CapsuleCollider>("Log" + "XYZ"[axis], Lane(), V(0, 1.1f, 5), Turn(50, 1, 3, 1), V(1.2f, 0.8f, 1.5f));
            log.direction = axis;
            log.radius = 0.3f;
            log.height = 3;
        }
        Add<MeshCollider>("Fork", Lane(), V(0, 0, 5), Turn(20, 0, 1, 0), V(-1, 1.2f, 1)).sharedMesh = Fork();
        var hull = Add<MeshCollider>("Hull", Lane(), V(0, 0, 5), Turn(20, 0, 1, 0), V(1, 1.2f, 1));
        hull.sharedMesh = Fork();
        hull.convex = true;
        AddTerrain(Lane());
        Add<SphereCollider>("Bush", Lane(), V(0, 1.3f, 5)).isTrigger = true;

        var ghosts = Lane();
        Add<BoxCollider>("OtherLayer", ghosts, V(-1.5f, 1.3f, 5)).gameObject.layer = 4;
        Add<BoxCollider>("Disabled", ghosts, V(0, 1.3f, 5)).enabled = false;
        Add<BoxCollider>("Inactive", ghosts, V(1.5f, 1.3f, 5)).gameObject.SetActive(false);
        var dim = guards.Last().player;
        scripts.Add(time => dim.Light = 0.5f + time / 12);

        Lane();
        guards.Last().agent.kind = "camera";
        AddDoors();
        AddBlockers();
        AddSounds();
    }

    /// <summary>Two prongs with a gap between them, which the hull fills. Each is a submesh.</summary>
    static Mesh Fork() => new Mesh
    {
        name = "ForkMesh",
        isReadable = !With("unreadable"),
        points = new[]
        {
            V(-2, 0, 0), V(-1, 0, -0.5f), V(-1, 0, 0.5f), V(-1.6f, 2.5f, 0), V(0, 0, 0), V(0, 0, 0),
            V(2, 0, 0), V(0.5f, 0, 0.5f), V(0.5f, 0, -0.5f), V(1, 2, 0),
        },
        subMeshes = new[] { new[] { 0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0 }, new[] { 6, 7, 8, 6, 9, 7, 7, 9, 8, 8, 9, 6 } },
    };

    /// <summary>A jagged ridge across the lane, with a tunnel of holes through it.</summary>
    static void AddTerrain(Transform lane)
    {
        var data = new TerrainData { heights = new float[5, 5], isGround = new bool[4, 4], heightmapScale = V(1.5f, 3, 1) };
        for (var x = 0; x < 5; ++x) data.heights[2, x] = new[] { 0.2f, 0.9f, 0.8f, 0.1f, 0.3f }[x];
        data.heights[1, 3] = data.heights[0, 4] = 0.9f;  // Their cell is a wall or a gap, by its diagonal.
        for (var cell = 0; cell < 16; ++cell) data.isGround[cell / 4, cell % 4] = cell % 4 != 1 || cell / 4 == 0;
        if (With("trees"))
        {
            var prefab = Add<CapsuleCollider>("Pine", null, Vector3.zero).gameObject;
            prefab.SetActive(false);
            data.treePrototypes = new[] { new TreePrototype { prefab = prefab } };
            data.treeInstances = new TreeInstance[1];
            recorder.leaveOutTrees = With("leave-out");
        }
        Add<TerrainCollider>("Ridge", lane, V(-3, 0.1f, 3), Turn(30, 0, 1, 0), V(2, 2, 2)).terrainData = data;
    }

    static void AddDoors()
    {
        var hinge = Add<SensebenchDoor>("Hinge", Lane(), V(-1, 0, 5)).transform;
        Add<BoxCollider>("Gate", hinge, V(1.5f, 1.5f, 0)).size = V(3, 3, 0.1f);
        scripts.Add(time => hinge.localRotation = Turn(time > 2.5f && time < 4.4f ? 70 * (time - 2.5f) : 0, 0, 1, 0));

        var shutter = Add<BoxCollider>("Gate", Lane(), V(0, 1.5f, 5), null, V(5, 3, 0.1f));
        shutter.gameObject.AddComponent<SensebenchDoor>();
        shutter.gameObject.SetActive(false);
        scripts.Add(time => shutter.gameObject.SetActive(time > 2 && time < 4));
    }

    static void AddBlockers()
    {
        var cart = Add<Rigidbody>("Cart", Lane(), V(0, 1.3f, 5)).transform;
        Add<BoxCollider>("Plank", cart, V(0.5f, 0, 0)).size = V(4, 0.5f, 0.3f);
        var barrel = Add<CapsuleCollider>("Barrel", Lane(), V(0, 1.3f, 5), null, V(0.6f, 0.6f, 2));
        barrel.direction = 2;
        barrel.gameObject.AddComponent<ArticulationBody>();
        scripts.Add(time => cart.localRotation = barrel.transform.localRotation = Turn(100 * time, 1, 2, 3));

        var walker = Add<CharacterController>("Passer-by", Lane(), V(0, 1, 5), Turn(60, 0, 0, 1));
        scripts.Add(time => walker.transform.localPosition = V(1.5f - time / 2, 1, 5));

        var lane = Lane();
        GameObject ball = null;
        scripts.Add(time =>
        {
            if (time > 2 && ball == null) ball = Add<SphereCollider>("Ball", lane, V(0, 1.3f, 5), null, V(2, 2, 2)).gameObject;
            if (time > 3.3f && ball) UnityEngine.Object.Destroy(ball);
        });

        var cloud = Add<SphereCollider>("Smoke", Lane(), V(0, 1.3f, 5));
        cloud.radius = 2;
        cloud.gameObject.layer = 4;
        cloud.gameObject.AddComponent<SensebenchBlocker>().seeThrough = 3;
        // A chord of a ball of radius 2 is over 3 long if it passes within the root of 4 - 1.5 * 1.5 of the centre.
        guards.Last().smokeHides = (eye, aim) => Collider.Distance(cloud.transform.position, eye, aim) < Mathf.Sqrt(1.75f);
    }

    static void AddSounds()
    {
        var guard = guards[0];
        var bottle = Add<Rigidbody>("Bottle", null, V(3, 0, -4)).gameObject;
        var frame = 0;
        scripts.Add(time =>
        {
            if (++frame % 20 != 0) return;
            var player = guard.player.gameObject;
            SensebenchRecorder.Noise(player, 10.6f);
            SensebenchRecorder.Noise(player, 1);
            if (guard.Hears(player.transform.position - Vector3.up, 10.6f)) SensebenchRecorder.Heard(guard.gameObject, player);

            SensebenchRecorder.Noise(bottle, 2 + time);
            if (guard.Hears(bottle.transform.position, 2 + time)) SensebenchRecorder.Heard(guard.gameObject, bottle);

            var shot = SensebenchRecorder.Sound(V(-2, 0, 2 * time), 7, "shots, loud");
            if (guard.Hears(V(-2, 0, 2 * time), 7)) SensebenchRecorder.Heard(guard.gameObject, shot, SensebenchGrade.Alert);
        });
    }

    static void AddOwnAgents()
    {
        var thief = Add<OwnAgent>("Thief", null, V(0, 0, 8));
        var arm = Add<BoxCollider>("Arm", thief.transform, V(0, 1, 0));
        Add<OwnAgent>("Watchman", null, V(0, 0.5f, 0)).limb = arm.gameObject;
    }

    static void AddTrouble()
    {
        var aside = V(0, 1, -8);
        if (With("wheel"))
        {
            var wheel = Add<WheelCollider>("Wheel", new GameObject("Car").transform, aside);
            if (With("leave-out")) recorder.leaveOut.Add(wheel);
        }
        if (With("wall-vanishes"))
        {
            var wall = Add<BoxCollider>("Brittle", null, aside).gameObject;
            scripts.Add(time => { if (time > 1 && wall) UnityEngine.Object.Destroy(wall); });
        }
        if (With("mesh-appears"))
        {
            var chunk = Add<MeshCollider>("Chunk", null, aside);
            scripts.Add(time => { if (time > 1) chunk.sharedMesh = Fork(); });
        }
        if (With("mesh-moves"))
        {
            var statue = Add<MeshCollider>("Statue", null, aside, null, V(2, 1, 1));
            statue.sharedMesh = Fork();
            statue.gameObject.AddComponent<Rigidbody>();
            if (With("marked")) statue.gameObject.AddComponent<SensebenchBlocker>();
            scripts.Add(time => { if (time > 1) statue.transform.localPosition = aside + Vector3.up; });
        }
    }
}
