// A stand-in for Unity's objects and meshes. The version symbols leave only the calls that are not obsolete in that Unity.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Unity.Collections;

namespace UnityEngine
{
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public class MinAttribute : Attribute { public MinAttribute(float min) { } }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public class DisallowMultipleComponent : Attribute { }

#if UNITY_2022_2_OR_NEWER
    public enum FindObjectsInactive { Exclude, Include }
    public enum FindObjectsSortMode { None, InstanceID }
#endif

    public class Object
    {
        internal static readonly List<Component> components = new List<Component>();
        bool isDestroyed;

        public virtual string name { get; set; }

        public static implicit operator bool(Object thing) => !ReferenceEquals(thing, null) && !thing.isDestroyed;

        public static void Destroy(GameObject thing)
        {
            foreach (var component in thing.own) component.isDestroyed = true;
            components.RemoveAll(component => component.isDestroyed);
            thing.isDestroyed = true;
        }

        internal void RequireAlive()
        {
            if (isDestroyed) throw new InvalidOperationException("MissingReferenceException");
        }

        static T[] Find<T>(bool inactiveToo) =>
            components.Where(each => inactiveToo || each.gameObject.activeInHierarchy).OfType<T>().Reverse().ToArray();

#if UNITY_6000_4_OR_NEWER
        public static T[] FindObjectsByType<T>(FindObjectsInactive inactive) where T : Object =>
            Find<T>(inactive == FindObjectsInactive.Include);
#elif UNITY_2022_2_OR_NEWER
        public static T[] FindObjectsByType<T>(FindObjectsInactive inactive, FindObjectsSortMode sort) where T : Object =>
            Find<T>(inactive == FindObjectsInactive.Include);
#else
        public static T[] FindObjectsOfType<T>(bool includeInactive) where T : Object => Find<T>(includeInactive);
#endif
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> own = new List<Component>();
        bool isActive = true;

        public GameObject(string name)
        {
            this.name = name;
            transform = AddComponent<Transform>();
        }

        public Transform transform { get; }
        public int layer { get; set; }
        public bool activeInHierarchy => isActive && (!transform.parent || transform.parent.gameObject.activeInHierarchy);

        public void SetActive(bool value) => isActive = value;

        public T AddComponent<T>() where T : Component, new()
        {
            var component = new T { owner = this };
            own.Add(component);
            components.Add(component);
            return component;
        }

        public T GetComponentInParent<T>(bool includeInactive = false) where T : class =>
            (includeInactive || activeInHierarchy ? own.OfType<T>().FirstOrDefault() : null) ??
            transform.parent?.GetComponentInParent<T>(includeInactive);

        public T GetComponentInChildren<T>(bool includeInactive) where T : class => own.OfType<T>().FirstOrDefault();
    }

    public class Component : Object
    {
        internal GameObject owner;

        public GameObject gameObject { get { RequireAlive(); return owner; } }
        public Transform transform => gameObject.transform;
        public override string name => gameObject.name;

        public T GetComponentInParent<T>(bool includeInactive = false) where T : class =>
            gameObject.GetComponentInParent<T>(includeInactive);

        public bool TryGetComponent<T>(out T component) where T : class =>
            (component = gameObject.own.OfType<T>().FirstOrDefault()) != null;
    }

    public class MonoBehaviour : Component
    {
        public bool enabled { get; set; } = true;

        public void SendMessage(string method) =>
            GetType().GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(this, null);
    }

    /// <summary>A parent may only be scaled evenly, so nothing is sheared.</summary>
    public sealed class Transform : Component
    {
        public Transform parent { get; set; }
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; } = Quaternion.identity;
        public Vector3 localScale { get; set; } = Vector3.one;

        public Vector3 position => parent ? parent.TransformPoint(localPosition) : localPosition;
        public Quaternion rotation => parent ? parent.rotation * localRotation : localRotation;
        public Vector3 lossyScale => parent ? Vector3.Scale(parent.lossyScale, localScale) : localScale;
        public Vector3 forward => rotation * Vector3.forward;
        public Matrix4x4 localToWorldMatrix => Matrix4x4.TRS(position, rotation, lossyScale);

        public Vector3 TransformPoint(Vector3 point) => position + rotation * Vector3.Scale(lossyScale, point);
    }

    public static class Time { public static double timeAsDouble { get; internal set; } }
    public static class Application { public static string persistentDataPath => "."; }

    public static class Debug
    {
        public static void Log(object message, Object context = null) => Console.WriteLine(message);
        public static void LogWarning(object message, Object context = null) => Console.Error.WriteLine("warning: " + message);

        public static void LogError(object message, Object context = null)
        {
            Console.Error.WriteLine("error: " + message);
            Environment.ExitCode = 3;
        }
    }

    public enum MeshTopology { Triangles, Quads }

    public sealed class Mesh : Object
    {
        internal Vector3[] points;
        internal int[][] subMeshes;

        public int vertexCount => points.Length;
        public bool isReadable { get; internal set; } = true;

        public Bounds bounds
        {
            get
            {
                Vector3 low = points.Aggregate(Vector3.Min), high = points.Aggregate(Vector3.Max);
                return new Bounds { center = (low + high) / 2, size = high - low };
            }
        }

        public static MeshDataArray AcquireReadOnlyMeshData(Mesh mesh)
        {
            if (!mesh.isReadable) throw new InvalidOperationException("Not allowed to access vertex data");
            return new MeshDataArray { mesh = mesh };
        }

        public struct MeshDataArray : IDisposable
        {
            internal Mesh mesh;
            public MeshData this[int index] => new MeshData { mesh = mesh };
            public void Dispose() { }
        }

        public struct MeshData
        {
            internal Mesh mesh;
            public int vertexCount => mesh.points.Length;
            public int subMeshCount => mesh.subMeshes.Length;
            public Rendering.SubMeshDescriptor GetSubMesh(int index) =>
                new Rendering.SubMeshDescriptor { indexCount = mesh.subMeshes[index].Length };
            public void GetVertices(NativeArray<Vector3> into) => mesh.points.CopyTo(into.items, 0);
            public void GetIndices(NativeArray<int> into, int submesh, bool applyBaseVertex = true) =>
                mesh.subMeshes[submesh].CopyTo(into.items, 0);
        }
    }
}

namespace UnityEngine.Rendering
{
    public struct SubMeshDescriptor
    {
        public int indexCount { get; set; }
        public MeshTopology topology { get; set; }
    }
}

namespace Unity.Collections
{
    public enum Allocator { Persistent }

    public struct NativeArray<T> : IDisposable where T : struct
    {
        internal readonly T[] items;
        public NativeArray(int length, Allocator allocator) { items = new T[length]; }
        public T[] ToArray() => items.ToArray();
        public void Dispose() { }
    }
}

#if UNITY_EDITOR
namespace UnityEditor
{
    using UnityEngine;

    public static class MeshUtility
    {
        public static Mesh.MeshDataArray AcquireReadOnlyMeshData(Mesh mesh) => new Mesh.MeshDataArray { mesh = mesh };
    }
}
#endif
