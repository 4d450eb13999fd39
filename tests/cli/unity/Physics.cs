// A stand-in for Unity's colliders. Each answers rays from its own geometry, and shares no code with the recorder.

using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public enum QueryTriggerInteraction { UseGlobal, Ignore, Collide }
    public struct RaycastHit { public Vector3 point { get; set; } }
    public sealed class Rigidbody : Component { }
    public sealed class ArticulationBody : Component { }

    public static class Physics
    {
        public static bool queriesHitTriggers { get; set; } = true;
        public static void SyncTransforms() { }

        public static bool Linecast(Vector3 from, Vector3 to, int mask, QueryTriggerInteraction triggers)
        {
            var hitsTriggers = triggers == QueryTriggerInteraction.Collide || (triggers == 0 && queriesHitTriggers);
            return Object.components.OfType<Collider>().Any(each =>
                (mask >> each.gameObject.layer & 1) == 1 && each.enabled && each.gameObject.activeInHierarchy &&
                (hitsTriggers || !each.isTrigger) && each.Crosses(from, to));
        }
    }

    public class Collider : Component
    {
        public bool enabled { get; set; } = true;
        public bool isTrigger { get; set; }
        public Rigidbody attachedRigidbody => GetComponentInParent<Rigidbody>();
        public ArticulationBody attachedArticulationBody => GetComponentInParent<ArticulationBody>();

        public bool Raycast(Ray ray, out RaycastHit hit, float maxDistance)
        {
            var hits = Hits(ray.origin, ray.origin + ray.direction * maxDistance).ToList();
            hit = new RaycastHit { point = ray.origin + ray.direction * (hits.DefaultIfEmpty().Min() * maxDistance) };
            return hits.Count > 0;
        }

        internal virtual bool Crosses(Vector3 from, Vector3 to) => Hits(from, to).Any();
        internal virtual IEnumerable<Vector3[]> Triangles(Vector3 from, Vector3 to) => Enumerable.Empty<Vector3[]>();

        /// <summary>As shares of the way. Both sides of a triangle count, as with Queries Hit Backfaces.</summary>
        IEnumerable<float> Hits(Vector3 from, Vector3 to)
        {
            foreach (var corners in Triangles(from, to))
            {
                var normal = Vector3.Cross(corners[1] - corners[0], corners[2] - corners[0]);
                var t = Vector3.Dot(corners[0] - from, normal) / Vector3.Dot(to - from, normal);
                var point = from + (to - from) * t;
                if (t >= 0 && t <= 1 && Enumerable.Range(0, 3).All(i =>
                        Vector3.Dot(Vector3.Cross(corners[(i + 1) % 3] - corners[i], point - corners[i]), normal) >= 0))
                    yield return t;
            }
        }

        internal Vector3 ToLocal(Vector3 point)
        {
            Vector3 offset = point - transform.position, scale = transform.lossyScale;
            var turn = transform.rotation;
            return new Vector3(Vector3.Dot(offset, turn * Vector3.right) / scale.x, Vector3.Dot(offset, turn * Vector3.up) / scale.y,
                               Vector3.Dot(offset, turn * Vector3.forward) / scale.z);
        }

        /// <summary>Whether some of the segment is behind all the planes, each of which is a point and a normal.</summary>
        internal static bool IsInside(Vector3 from, Vector3 to, IEnumerable<Vector3[]> planes)
        {
            float enter = 0, leave = 1;
            foreach (var plane in planes)
            {
                float start = Vector3.Dot(from - plane[0], plane[1]), end = Vector3.Dot(to - plane[0], plane[1]);
                if (start > 0 && end > 0) return false;
                if (start > 0) enter = Math.Max(enter, start / (start - end));
                if (end > 0) leave = Math.Min(leave, start / (start - end));
            }
            return enter <= leave;
        }

        internal static float Distance(Vector3 point, Vector3 from, Vector3 to)
        {
            var t = Vector3.Dot(point - from, to - from) / Vector3.Dot(to - from, to - from);
            return (from + (to - from) * Math.Min(1, Math.Max(0, t)) - point).magnitude;
        }

        /// <summary>The distance from a capsule's axis is convex along that axis, so a ternary search finds the least.</summary>
        internal static bool CrossesCapsule(Vector3 from, Vector3 to, Vector3 centre, Vector3 axis, float radius, float height)
        {
            if (Distance(centre, from, to) > radius + height) return false;
            float high = Math.Max(0, height / 2 - radius), low = -high;
            while (high - low > 1e-4f)
            {
                float a = (2 * low + high) / 3, b = (low + 2 * high) / 3;
                if (Distance(centre + axis * a, from, to) < Distance(centre + axis * b, from, to)) high = b;
                else low = a;
            }
            return Distance(centre + axis * low, from, to) <= radius;
        }

        internal static readonly Vector3[] Axes = { Vector3.right, Vector3.up, Vector3.forward };
        internal float LargestScale(int except = -1) =>
            Enumerable.Range(0, 3).Where(axis => axis != except).Max(axis => Math.Abs(transform.lossyScale[axis]));
    }

    public class WheelCollider : Collider { }

    public class BoxCollider : Collider
    {
        public Vector3 center { get; set; }
        public Vector3 size { get; set; } = Vector3.one;

        internal override bool Crosses(Vector3 from, Vector3 to) => IsInside(ToLocal(from), ToLocal(to),
            Axes.Concat(Axes.Select(axis => axis * -1)).Select(normal => new[] { center + Vector3.Scale(normal, size) / 2, normal }));
    }

    public class SphereCollider : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; } = 0.5f;

        internal override bool Crosses(Vector3 from, Vector3 to) =>
            Distance(transform.TransformPoint(center), from, to) <= radius * LargestScale();
    }

    public class CapsuleCollider : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; } = 0.5f;
        public float height { get; set; } = 2;
        public int direction { get; set; } = 1;

        internal override bool Crosses(Vector3 from, Vector3 to) =>
            CrossesCapsule(from, to, transform.TransformPoint(center), transform.rotation * Axes[direction],
                           radius * LargestScale(direction), height * Math.Abs(transform.lossyScale[direction]));
    }

    public class CharacterController : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; } = 0.5f;
        public float height { get; set; } = 2;

        internal override bool Crosses(Vector3 from, Vector3 to) =>
            CrossesCapsule(from, to, transform.TransformPoint(center), Vector3.up, radius * LargestScale(1), height * transform.lossyScale.y);
    }

    public class MeshCollider : Collider
    {
        List<Vector3[]> hull;

        public Mesh sharedMesh { get; set; }
        public bool convex { get; set; }

        internal override bool Crosses(Vector3 start, Vector3 end)
        {
            if (!sharedMesh) return false;
            if (!convex) return base.Crosses(ToLocal(start), ToLocal(end));
            // By brute force: the planes through three points that have no point in front.
            var points = sharedMesh.points;
            hull = hull ?? (from a in points from b in points from c in points
                            let normal = Vector3.Cross(b - a, c - a)
                            where normal.magnitude > 1e-4f && points.All(point => Vector3.Dot(point - a, normal) < 1e-4f)
                            select new[] { a, normal }).ToList();
            return IsInside(ToLocal(start), ToLocal(end), hull);
        }

        internal override IEnumerable<Vector3[]> Triangles(Vector3 start, Vector3 end) =>
            sharedMesh.subMeshes.SelectMany(corners => Enumerable.Range(0, corners.Length / 3)
                .Select(i => corners.Skip(3 * i).Take(3).Select(corner => sharedMesh.points[corner]).ToArray()));
    }

    public sealed class TreePrototype { public GameObject prefab { get; set; } }
    public struct TreeInstance { public int prototypeIndex; }

    public sealed class TerrainData : Object
    {
        internal float[,] heights;  // Both by z, then x.
        internal bool[,] isGround;

        public int heightmapResolution => heights.GetLength(0);
        public Vector3 heightmapScale { get; internal set; }
        public TreePrototype[] treePrototypes { get; set; } = new TreePrototype[0];
        public TreeInstance[] treeInstances { get; set; } = new TreeInstance[0];

        public float[,] GetHeights(int xBase, int yBase, int width, int height) => Whole(heights, width, height);
        public bool[,] GetHoles(int xBase, int yBase, int width, int height) => Whole(isGround, width, height);

        static T[,] Whole<T>(T[,] map, int width, int height)
        {
            if (width != map.GetLength(1) || height != map.GetLength(0)) throw new ArgumentException("not the map's size");
            return map;
        }
    }

    public class TerrainCollider : Collider
    {
        public TerrainData terrainData { get; set; }

        Vector3 At(int x, int z) =>
            transform.position + Vector3.Scale(terrainData.heightmapScale, new Vector3(x, terrainData.heights[z, x], z));

        // The diagonals alternate, so a recorder that assumes either one is wrong.
        internal override IEnumerable<Vector3[]> Triangles(Vector3 from, Vector3 to)
        {
            Vector3 low = Vector3.Min(from, to), high = Vector3.Max(from, to);
            var cells = terrainData.heightmapResolution - 1;
            if (At(0, 0).x > high.x || At(cells, 0).x < low.x) yield break;
            for (var cell = 0; cell < cells * cells; ++cell)
            {
                int x = cell % cells, z = cell / cells, first = (x + z) % 2;
                if (!terrainData.isGround[z, x]) continue;
                var rim = new[] { At(x, z), At(x, z + 1), At(x + 1, z + 1), At(x + 1, z) };
                yield return new[] { rim[first], rim[first + 1], rim[first + 2] };
                yield return new[] { rim[first], rim[first + 2], rim[(first + 3) % 4] };
            }
        }
    }
}
