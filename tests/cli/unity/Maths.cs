// Unity's value types, as far as the recorder and the test scene use them.

using System;

namespace UnityEngine
{
    public static class Mathf
    {
        public const float PI = (float)Math.PI;
        public static float Abs(float x) => Math.Abs(x);
        public static float Max(float a, float b) => Math.Max(a, b);
        public static float Sqrt(float x) => (float)Math.Sqrt(x);
        public static float Sin(float x) => (float)Math.Sin(x);
        public static float Cos(float x) => (float)Math.Cos(x);
        public static int CeilToInt(float x) => (int)Math.Ceiling(x);
        public static int Clamp(int x, int low, int high) => Math.Min(Math.Max(x, low), high);
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }

        public static Vector3 zero => new Vector3(0, 0, 0);
        public static Vector3 one => new Vector3(1, 1, 1);
        public static Vector3 right => new Vector3(1, 0, 0);
        public static Vector3 up => new Vector3(0, 1, 0);
        public static Vector3 down => new Vector3(0, -1, 0);
        public static Vector3 forward => new Vector3(0, 0, 1);

        public float this[int axis] => axis == 0 ? x : axis == 1 ? y : z;
        public float magnitude => Mathf.Sqrt(Dot(this, this));
        public Vector3 normalized => this / magnitude;

        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => new Vector3(a.x - b.x, a.y - b.y, a.z - b.z);
        public static Vector3 operator *(Vector3 a, float k) => new Vector3(a.x * k, a.y * k, a.z * k);
        public static Vector3 operator /(Vector3 a, float k) => new Vector3(a.x / k, a.y / k, a.z / k);
        public static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);
        public static Vector3 Min(Vector3 a, Vector3 b) => new Vector3(Math.Min(a.x, b.x), Math.Min(a.y, b.y), Math.Min(a.z, b.z));
        public static Vector3 Max(Vector3 a, Vector3 b) => new Vector3(Math.Max(a.x, b.x), Math.Max(a.y, b.y), Math.Max(a.z, b.z));
        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        public static Vector3 Cross(Vector3 a, Vector3 b) =>
            new Vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        Quaternion(Vector3 v, float w) { x = v.x; y = v.y; z = v.z; this.w = w; }
        Vector3 Axis => new Vector3(x, y, z);

        public static Quaternion identity => new Quaternion(Vector3.zero, 1);
        public static Quaternion AngleAxis(float degrees, Vector3 axis) =>
            new Quaternion(axis.normalized * Mathf.Sin(degrees * Mathf.PI / 360), Mathf.Cos(degrees * Mathf.PI / 360));
        public static Quaternion operator *(Quaternion a, Quaternion b) =>
            new Quaternion(b.Axis * a.w + a.Axis * b.w + Vector3.Cross(a.Axis, b.Axis), a.w * b.w - Vector3.Dot(a.Axis, b.Axis));
        public static Vector3 operator *(Quaternion q, Vector3 v) =>
            v + Vector3.Cross(q.Axis, Vector3.Cross(q.Axis, v) + v * q.w) * 2;
    }

    public struct Matrix4x4
    {
        Vector3 x, y, z, origin;

        public static Matrix4x4 TRS(Vector3 position, Quaternion rotation, Vector3 scale) => new Matrix4x4
        {
            x = rotation * Vector3.right * scale.x,
            y = rotation * Vector3.up * scale.y,
            z = rotation * Vector3.forward * scale.z,
            origin = position,
        };

        public float this[int row, int column] => (column == 0 ? x : column == 1 ? y : column == 2 ? z : origin)[row];
        public float determinant => Vector3.Dot(x, Vector3.Cross(y, z));
        public Vector3 MultiplyPoint3x4(Vector3 v) => origin + x * v.x + y * v.y + z * v.z;
    }

    public struct Bounds
    {
        public Vector3 center { get; set; }
        public Vector3 size { get; set; }
    }

    public struct Ray
    {
        public Ray(Vector3 origin, Vector3 direction) { this.origin = origin; this.direction = direction.normalized; }
        public Vector3 origin { get; }
        public Vector3 direction { get; }
    }

    public struct LayerMask
    {
        public int value { get; set; }
        public static implicit operator LayerMask(int value) => new LayerMask { value = value };
    }
}
