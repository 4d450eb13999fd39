#include "core/space/rays.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <vector>

#if SENSEBENCH_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "core/base/error.hpp"

namespace sensebench {
namespace {

// Doors are a geometry of their own, so that only their triangles pay for the filter that asks if they are open.
constexpr unsigned kFixedGeometry = 0;
constexpr unsigned kDoorGeometry = 1;

/// One device for the process, with default threads: "threads=1" would hold the caller's own TBB loops to one too.
RTCDevice shared_device() {
  static const std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device(rtcNewDevice(""), rtcReleaseDevice);
  if (!device) throw Error("Embree does not start on this CPU");
  return device.get();
}

/// Embree hands a query's context to the filter, which finds the doors behind it.
struct Query {
#if SENSEBENCH_EMBREE_MAJOR >= 4
  RTCRayQueryContext context{};
#else
  RTCIntersectContext context{};
#endif
  OpenDoors doors;

  explicit Query(OpenDoors open) : doors(open) {
#if SENSEBENCH_EMBREE_MAJOR >= 4
    rtcInitRayQueryContext(&context);
#else
    rtcInitIntersectContext(&context);
#endif
  }
};

void pass_open_doors(const RTCFilterFunctionNArguments* hits) {
  const OpenDoors doors = reinterpret_cast<const Query*>(hits->context)->doors;
  const auto* door_of_triangle = static_cast<const DoorId*>(hits->geometryUserPtr);
  for (unsigned i = 0; i < hits->N; ++i) {
    if (hits->valid[i] != 0 && is_open(doors, door_of_triangle[RTCHitN_primID(hits->hit, hits->N, i)])) {
      hits->valid[i] = 0;
    }
  }
}

RTCRay to_ray(const Segment& segment) {
  const Vec3 d = segment.to - segment.from;
  return {segment.from.x, segment.from.y, segment.from.z, 0, d.x, d.y, d.z, 0, 1, ~0U, 0, 0};
}

#if SENSEBENCH_EMBREE_MAJOR >= 4
constexpr std::size_t kRaysAtOnce = 16;

void occlude(RTCScene scene, Query& query, RTCRay& ray) {
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  arguments.context = &query.context;
  rtcOccluded1(scene, &ray, &arguments);
}

void intersect(RTCScene scene, Query& query, RTCRayHit& ray) {
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.context = &query.context;
  rtcIntersect1(scene, &ray, &arguments);
}

/// Embree 4 has no streams, so rays go in packets. Idle lanes may come back marked as hit, and are not read.
struct Packet {
  alignas(64) std::array<int, kRaysAtOnce> valid{};
  RTCRayHit16 lanes{};

  explicit Packet(std::span<const Segment> segments) {
    for (std::size_t i = 0; i < segments.size(); ++i) {
      const RTCRay ray = to_ray(segments[i]);
      valid[i] = -1;
      lanes.ray.org_x[i] = ray.org_x;
      lanes.ray.org_y[i] = ray.org_y;
      lanes.ray.org_z[i] = ray.org_z;
      lanes.ray.dir_x[i] = ray.dir_x;
      lanes.ray.dir_y[i] = ray.dir_y;
      lanes.ray.dir_z[i] = ray.dir_z;
      lanes.ray.tfar[i] = ray.tfar;
      lanes.ray.mask[i] = ray.mask;
      lanes.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
  }
};

void occlude_many(RTCScene scene, Query& query, std::span<const Segment> segments, std::span<std::uint8_t> out) {
  Packet packet(segments);
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  arguments.context = &query.context;
  rtcOccluded16(packet.valid.data(), scene, &packet.lanes.ray, &arguments);
  for (std::size_t i = 0; i < segments.size(); ++i) out[i] = packet.lanes.ray.tfar[i] < 0 ? 1 : 0;
}

void intersect_many(RTCScene scene, Query& query, std::span<const Segment> segments, std::span<float> out) {
  Packet packet(segments);
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.context = &query.context;
  arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  rtcIntersect16(packet.valid.data(), scene, &packet.lanes, &arguments);
  std::copy_n(packet.lanes.ray.tfar, segments.size(), out.begin());
}
#else
constexpr std::size_t kRaysAtOnce = 256;

void occlude(RTCScene scene, Query& query, RTCRay& ray) { rtcOccluded1(scene, &query.context, &ray); }
void intersect(RTCScene scene, Query& query, RTCRayHit& ray) { rtcIntersect1(scene, &query.context, &ray); }

void occlude_many(RTCScene scene, Query& query, std::span<const Segment> segments, std::span<std::uint8_t> out) {
  std::array<RTCRay, kRaysAtOnce> rays;
  std::ranges::transform(segments, rays.begin(), to_ray);
  rtcOccluded1M(scene, &query.context, rays.data(), static_cast<unsigned>(segments.size()), sizeof(RTCRay));
  for (std::size_t i = 0; i < segments.size(); ++i) out[i] = rays[i].tfar < 0 ? 1 : 0;
}

void intersect_many(RTCScene scene, Query& query, std::span<const Segment> segments, std::span<float> out) {
  std::array<RTCRayHit, kRaysAtOnce> rays;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    rays[i].ray = to_ray(segments[i]);
    rays[i].hit.geomID = RTC_INVALID_GEOMETRY_ID;
  }
  query.context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  rtcIntersect1M(scene, &query.context, rays.data(), static_cast<unsigned>(segments.size()), sizeof(RTCRayHit));
  for (std::size_t i = 0; i < segments.size(); ++i) out[i] = rays[i].ray.tfar;
}
#endif

}  // namespace

struct RayScene::Embree {
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene{rtcNewScene(shared_device()), rtcReleaseScene};
  std::array<std::vector<std::uint32_t>, 2> triangles;  ///< For each geometry, the level's index of each primitive.
  std::vector<DoorId> door_of_triangle;                 ///< For each primitive of kDoorGeometry.

  void attach(const Level& level, unsigned id) {
    const std::vector<std::uint32_t>& chosen = triangles[id];
    if (chosen.empty()) return;
    const std::unique_ptr<RTCGeometryTy, decltype(&rtcReleaseGeometry)> geometry(
        rtcNewGeometry(shared_device(), RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry);
    using Corners = decltype(Triangle::corners);
    auto* vertices = static_cast<Vec3*>(rtcSetNewGeometryBuffer(
        geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vec3), level.vertices.size()));
    auto* corners = static_cast<Corners*>(rtcSetNewGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_INDEX, 0,
                                                                  RTC_FORMAT_UINT3, sizeof(Corners), chosen.size()));
    if (vertices == nullptr || corners == nullptr)
      throw Error("Embree has no memory for the level; clip or simplify it");
    std::ranges::copy(level.vertices, vertices);
    std::ranges::transform(chosen, corners, [&](std::uint32_t index) { return level.triangles[index].corners; });
    if (id == kDoorGeometry) {
      rtcSetGeometryUserData(geometry.get(), door_of_triangle.data());
      rtcSetGeometryOccludedFilterFunction(geometry.get(), pass_open_doors);
      rtcSetGeometryIntersectFilterFunction(geometry.get(), pass_open_doors);
    }
    rtcCommitGeometry(geometry.get());
    rtcAttachGeometryByID(scene.get(), geometry.get(), id);
  }
};

RayScene::RayScene(const Level& level, const Blockers& blockers) : embree_(std::make_unique<Embree>()) {
  assert(blockers.size() == level.groups.size());
  for (std::uint32_t index = 0; index < level.triangles.size(); ++index) {
    const std::uint32_t group = level.triangles[index].group;
    if (!blockers[group]) continue;
    const DoorId door = level.groups[group].door;
    embree_->triangles[door == kNoDoor ? kFixedGeometry : kDoorGeometry].push_back(index);
    if (door != kNoDoor) embree_->door_of_triangle.push_back(door);
  }
  rtcSetSceneFlags(embree_->scene.get(), RTC_SCENE_FLAG_ROBUST);
  embree_->attach(level, kFixedGeometry);
  embree_->attach(level, kDoorGeometry);
  rtcCommitScene(embree_->scene.get());
  if (rtcGetDeviceError(shared_device()) != RTC_ERROR_NONE) {
    throw Error("Embree could not index the level; clip or simplify it");
  }
}

RayScene::~RayScene() = default;

bool RayScene::blocked(const Segment& segment, OpenDoors doors) const {
  Query query(doors);
  RTCRay ray = to_ray(segment);
  occlude(embree_->scene.get(), query, ray);
  return ray.tfar < 0;
}

std::optional<RayHit> RayScene::first_hit(const Segment& segment, OpenDoors doors) const {
  Query query(doors);
  RTCRayHit ray{to_ray(segment), {}};
  ray.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  intersect(embree_->scene.get(), query, ray);
  if (ray.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
  return RayHit{ray.ray.tfar, embree_->triangles[ray.hit.geomID][ray.hit.primID]};
}

void RayScene::blocked(std::span<const Segment> segments, OpenDoors doors, std::span<std::uint8_t> out) const {
  assert(out.size() >= segments.size());
  Query query(doors);
  for (std::size_t first = 0; first < segments.size(); first += kRaysAtOnce) {
    const std::size_t count = std::min(kRaysAtOnce, segments.size() - first);
    occlude_many(embree_->scene.get(), query, segments.subspan(first, count), out.subspan(first, count));
  }
}

void RayScene::first_hits(std::span<const Segment> segments, OpenDoors doors, std::span<float> out) const {
  assert(out.size() >= segments.size());
  Query query(doors);
  for (std::size_t first = 0; first < segments.size(); first += kRaysAtOnce) {
    const std::size_t count = std::min(kRaysAtOnce, segments.size() - first);
    intersect_many(embree_->scene.get(), query, segments.subspan(first, count), out.subspan(first, count));
  }
}

std::string embree_version() { return RTC_VERSION_STRING; }

}  // namespace sensebench
