#include "core/rays/rays.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <limits>
#include <vector>

#if SENSEBENCH_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <hwy/base.h>

#include "core/base/error.hpp"
#include "core/rays/crossing.hpp"

namespace sensebench {

/// The triangles of one geometry, by Embree's primitive id.
struct EmbreePrimitives {
  const Vec3* vertices = nullptr;
  std::vector<decltype(Triangle::corners)> indices;
  std::vector<std::uint32_t> triangles;  ///< Into Level::triangles.
  std::vector<DoorId> doors;

  std::array<Vec3, 3> corners(unsigned id) const {
    return {vertices[indices[id][0]], vertices[indices[id][1]], vertices[indices[id][2]]};
  }
};

namespace {

/// Triangles are sorted into geometries, so that each pays only for the checks that it needs.
enum GeometryId : std::uint8_t {
  kAlignedGeometry,  ///< Axis-aligned. Embree's distance to such a plane is right at any angle.
  kSlantedGeometry,  ///< A filter checks the hits that are near an end of the ray.
  kDoorGeometry,     ///< A filter also asks if the door is open.
  kWideGeometry,     ///< Embree finds only their boxes: its rounding grows with a triangle's size.
  kGeometryCount,
};

GeometryId geometry_for(const std::array<Vec3, 3>& corners, DoorId door) {
  constexpr float kWideM = 256;  // Embree misplaces the edges of such a triangle by about 0.05 mm.
  Box3 box;
  for (const Vec3 corner : corners) box.add(corner);
  const Vec3 size = box.size();
  if (std::max({size.x, size.y, size.z}) > kWideM) return kWideGeometry;
  if (door != kNoDoor) return kDoorGeometry;
  return std::min({size.x, size.y, size.z}) == 0 ? kAlignedGeometry : kSlantedGeometry;
}

/// One device for the process, with default threads: "threads=1" would hold the caller's own TBB loops to one too.
RTCDevice shared_device() {
  static const std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device(rtcNewDevice(""), rtcReleaseDevice);
  if (!device) throw Error("Embree does not start on this CPU");
  return device.get();
}

/// Embree passes `context` to the callbacks, which cast it back to the Query. It must be the first member.
struct Query {
#if SENSEBENCH_EMBREE_MAJOR >= 4
  RTCRayQueryContext context{};
#else
  RTCIntersectContext context{};
#endif
  std::span<const Segment> segments;  ///< By ray id. A ray has only a rounded direction.
  OpenDoors doors;
  std::pmr::vector<RayHit>* all_hits = nullptr;  ///< If set, a hit is noted here and does not end the ray.

  Query(std::span<const Segment> cast, OpenDoors open) : segments(cast), doors(open) {
#if SENSEBENCH_EMBREE_MAJOR >= 4
    rtcInitRayQueryContext(&context);
#else
    rtcInitIntersectContext(&context);
#endif
  }
};

/// Calls `visit(query, primitives, lane)` for each active lane of a callback's arguments.
template <typename Arguments, typename Visit>
void for_each_lane(const Arguments* arguments, const Visit& visit) {
  const auto& query = *reinterpret_cast<const Query*>(arguments->context);
  const auto& primitives = *static_cast<const EmbreePrimitives*>(arguments->geometryUserPtr);
  for (unsigned lane = 0; lane < arguments->N; ++lane) {
    if (arguments->valid[lane] != 0) visit(query, primitives, lane);
  }
}

void pass_open_doors(const RTCFilterFunctionNArguments* hits) {
  for_each_lane(hits, [&](const Query& query, const EmbreePrimitives& primitives, unsigned lane) {
    if (is_open(query.doors, primitives.doors[RTCHitN_primID(hits->hit, hits->N, lane)])) hits->valid[lane] = 0;
  });
}

/// Whether any hit has an end of its ray near the triangle's plane. Branchless, so that the compiler vectorises it.
template <unsigned kLanes>
bool any_end_near_plane(const RTCFilterFunctionNArguments* hits) {
  int any = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const Vec3 normal{RTCHitN_Ng_x(hits->hit, kLanes, lane), RTCHitN_Ng_y(hits->hit, kLanes, lane),
                      RTCHitN_Ng_z(hits->hit, kLanes, lane)};
    const Vec3 run{RTCRayN_dir_x(hits->ray, kLanes, lane), RTCRayN_dir_y(hits->ray, kLanes, lane),
                   RTCRayN_dir_z(hits->ray, kLanes, lane)};
    const float fraction = RTCRayN_tfar(hits->ray, kLanes, lane);
    const float height = fraction * (1 - fraction) * dot(normal, run);  // At most that of the nearer end.
    any |= hits->valid[lane] & static_cast<int>(height * height <= kCoplanarM * kCoplanarM * length_squared(normal));
  }
  return any != 0;
}

HWY_NOINLINE void recheck_in_double(const RTCFilterFunctionNArguments* hits) {
  for_each_lane(hits, [&](const Query& query, const EmbreePrimitives& primitives, unsigned lane) {
    const Segment& segment = query.segments[RTCRayN_id(hits->ray, hits->N, lane)];
    if (!plane_crossing(segment, primitives.corners(RTCHitN_primID(hits->hit, hits->N, lane)))) hits->valid[lane] = 0;
  });
}

/// At a grazing angle Embree's hit may be far along the ray from the true one, but its height over the plane is right.
/// So only a hit that leaves an end near the plane needs checking.
void pass_surfaces_at_ends(const RTCFilterFunctionNArguments* hits) {
  bool near = true;
  switch (hits->N) {
    case 1: near = any_end_near_plane<1>(hits); break;
    case 4: near = any_end_near_plane<4>(hits); break;
    case 8: near = any_end_near_plane<8>(hits); break;
    case 16: near = any_end_near_plane<16>(hits); break;
    default: break;
  }
  if (near) recheck_in_double(hits);
}

void bound_wide_triangle(const RTCBoundsFunctionArguments* arguments) {
  Box3 box;
  float padding = 0.001F;  // Embree's box test for a user geometry is not the robust one.
  for (const Vec3 corner :
       static_cast<const EmbreePrimitives*>(arguments->geometryUserPtr)->corners(arguments->primID)) {
    box.add(corner);
    padding = std::max(padding, 0x1p-20F * length(corner));
  }
  const Vec3 low = box.min - Vec3{padding, padding, padding};
  const Vec3 high = box.max + Vec3{padding, padding, padding};
  *arguments->bounds_o = {low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
}

/// Calls `hit(lane, fraction)` for each of the rays that the wide triangle stops within its range.
template <typename Arguments, typename OnHit>
void cross_wide_triangle(const Arguments* arguments, RTCRayN* rays, const OnHit& hit) {
  for_each_lane(arguments, [&](const Query& query, const EmbreePrimitives& primitives, unsigned lane) {
    if (is_open(query.doors, primitives.doors[arguments->primID])) return;
    const std::optional<double> fraction =
        triangle_crossing(query.segments[RTCRayN_id(rays, arguments->N, lane)], primitives.corners(arguments->primID),
                          query.all_hits != nullptr ? kFineOverlapM : kOverlapM);
    if (fraction && narrow(*fraction) <= RTCRayN_tfar(rays, arguments->N, lane)) hit(lane, narrow(*fraction));
  });
}

void occlude_by_wide_triangle(const RTCOccludedFunctionNArguments* arguments) {
  cross_wide_triangle(arguments, arguments->ray, [&](unsigned lane, float fraction) {
    if (auto* const hits = reinterpret_cast<const Query*>(arguments->context)->all_hits) {
      const auto& primitives = *static_cast<const EmbreePrimitives*>(arguments->geometryUserPtr);
      hits->push_back({fraction, primitives.triangles[arguments->primID]});
    } else {
      RTCRayN_tfar(arguments->ray, arguments->N, lane) = -std::numeric_limits<float>::infinity();
    }
  });
}

void intersect_wide_triangle(const RTCIntersectFunctionNArguments* arguments) {
  const unsigned n = arguments->N;
  RTCRayN* rays = RTCRayHitN_RayN(arguments->rayhit, n);
  RTCHitN* hits = RTCRayHitN_HitN(arguments->rayhit, n);
  cross_wide_triangle(arguments, rays, [&](unsigned lane, float fraction) {
    RTCRayN_tfar(rays, n, lane) = fraction;
    RTCHitN_geomID(hits, n, lane) = kWideGeometry;
    RTCHitN_primID(hits, n, lane) = arguments->primID;
  });
}

inline RTCRay whole_ray(const Query& query, std::size_t id) {
  const Vec3 from = query.segments[id].from;
  const Vec3 d = query.segments[id].to - from;
  return {from.x, from.y, from.z, 0, d.x, d.y, d.z, 0, 1, ~0U, static_cast<unsigned>(id), 0};
}

/// The ray without its free ends (crossing.hpp).
inline RTCRay trimmed_ray(const Query& query, std::size_t id) {
  const Vec3 from = query.segments[id].from;
  const Vec3 d = query.segments[id].to - from;
  const float trim = free_share_of(d);
  return {from.x, from.y, from.z, trim, d.x, d.y, d.z, 0, 1 - trim, ~0U, static_cast<unsigned>(id), 0};
}

/// Whether a segment may cross an axis-aligned triangle and yet lie along it. Embree finds no hit for an exact
/// parallel.
inline bool grazes_an_axis_plane(const Segment& segment) {
  const Vec3 d = segment.to - segment.from;
  // Magnitudes sort as their bits do, and subtracting 1 wraps zero round to the top.
  const auto rank = [](float run) { return (std::bit_cast<std::uint32_t>(run) << 1U) - 1; };
  return std::min({rank(d.x), rank(d.y), rank(d.z)}) <= rank(2 * kCoplanarM);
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

  Packet(const Query& query, decltype(&whole_ray) make_ray) {
    for (std::size_t i = 0; i < query.segments.size(); ++i) {
      const RTCRay ray = make_ray(query, i);
      valid[i] = -1;
      lanes.ray.org_x[i] = ray.org_x;
      lanes.ray.org_y[i] = ray.org_y;
      lanes.ray.org_z[i] = ray.org_z;
      lanes.ray.dir_x[i] = ray.dir_x;
      lanes.ray.dir_y[i] = ray.dir_y;
      lanes.ray.dir_z[i] = ray.dir_z;
      lanes.ray.tnear[i] = ray.tnear;
      lanes.ray.tfar[i] = ray.tfar;
      lanes.ray.id[i] = ray.id;
      lanes.ray.mask[i] = ray.mask;
      lanes.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
  }
};

void occlude_many(RTCScene scene, Query& query, std::span<std::uint8_t> out) {
  Packet packet(query, trimmed_ray);
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  arguments.context = &query.context;
  rtcOccluded16(packet.valid.data(), scene, &packet.lanes.ray, &arguments);
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = packet.lanes.ray.tfar[i] < 0 ? 1 : 0;
}

void intersect_many(RTCScene scene, Query& query, std::span<float> out) {
  Packet packet(query, whole_ray);
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.context = &query.context;
  arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  rtcIntersect16(packet.valid.data(), scene, &packet.lanes, &arguments);
  std::copy_n(packet.lanes.ray.tfar, out.size(), out.begin());
}
#else
constexpr std::size_t kRaysAtOnce = 256;

void occlude(RTCScene scene, Query& query, RTCRay& ray) { rtcOccluded1(scene, &query.context, &ray); }
void intersect(RTCScene scene, Query& query, RTCRayHit& ray) { rtcIntersect1(scene, &query.context, &ray); }

void occlude_many(RTCScene scene, Query& query, std::span<std::uint8_t> out) {
  std::array<RTCRay, kRaysAtOnce> rays;
  for (std::size_t i = 0; i < out.size(); ++i) rays[i] = trimmed_ray(query, i);
  rtcOccluded1M(scene, &query.context, rays.data(), static_cast<unsigned>(out.size()), sizeof(RTCRay));
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = rays[i].tfar < 0 ? 1 : 0;
}

void intersect_many(RTCScene scene, Query& query, std::span<float> out) {
  std::array<RTCRayHit, kRaysAtOnce> rays;
  for (std::size_t i = 0; i < out.size(); ++i) {
    rays[i].ray = whole_ray(query, i);
    rays[i].hit.geomID = RTC_INVALID_GEOMETRY_ID;
  }
  query.context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  rtcIntersect1M(scene, &query.context, rays.data(), static_cast<unsigned>(out.size()), sizeof(RTCRayHit));
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = rays[i].ray.tfar;
}
#endif

}  // namespace

struct RayScene::Embree {
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene{rtcNewScene(shared_device()), rtcReleaseScene};
  std::vector<Vec3> vertices;
  std::array<EmbreePrimitives, kGeometryCount> geometries;

  void attach(GeometryId id) {
    EmbreePrimitives& primitives = geometries[id];
    if (primitives.indices.empty()) return;
    primitives.vertices = vertices.data();
    const std::unique_ptr<RTCGeometryTy, decltype(&rtcReleaseGeometry)> owner(
        rtcNewGeometry(shared_device(), id == kWideGeometry ? RTC_GEOMETRY_TYPE_USER : RTC_GEOMETRY_TYPE_TRIANGLE),
        rtcReleaseGeometry);
    RTCGeometry geometry = owner.get();
    rtcSetGeometryUserData(geometry, &primitives);
    if (id == kWideGeometry) {
      rtcSetGeometryUserPrimitiveCount(geometry, static_cast<unsigned>(primitives.indices.size()));
      rtcSetGeometryBoundsFunction(geometry, bound_wide_triangle, nullptr);
      rtcSetGeometryOccludedFunction(geometry, occlude_by_wide_triangle);
      rtcSetGeometryIntersectFunction(geometry, intersect_wide_triangle);
    } else {
      rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices.data(), 0,
                                 sizeof(Vec3), vertices.size() - 1);
      rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, primitives.indices.data(), 0,
                                 sizeof(Triangle::corners), primitives.indices.size());
    }
    if (id == kSlantedGeometry) rtcSetGeometryOccludedFilterFunction(geometry, pass_surfaces_at_ends);
    if (id == kDoorGeometry) {
      rtcSetGeometryIntersectFilterFunction(geometry, pass_open_doors);
      rtcSetGeometryOccludedFilterFunction(geometry, [](const RTCFilterFunctionNArguments* hits) {
        pass_open_doors(hits);
        pass_surfaces_at_ends(hits);
      });
    }
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene.get(), geometry, id);
  }
};

RayScene::RayScene(const Level& level, const GroupMask& groups, Use use) : embree_(std::make_unique<Embree>()) {
  assert(groups.size() == level.groups.size());
  // Embree reads a vertex as 16 bytes, so one more follows the last.
  embree_->vertices.resize(level.vertices.size() + 1);
  std::ranges::copy(level.vertices, embree_->vertices.begin());
  for (std::uint32_t index = 0; index < level.triangles.size(); ++index) {
    const Triangle& triangle = level.triangles[index];
    if (!groups[triangle.group]) continue;
    const DoorId door = level.groups[triangle.group].door;
    const GeometryId id = use == Use::kAllHits ? kWideGeometry : geometry_for(level.corners(triangle), door);
    EmbreePrimitives& primitives = embree_->geometries[id];
    primitives.indices.push_back(triangle.corners);
    primitives.triangles.push_back(index);
    primitives.doors.push_back(door);
  }
  rtcSetSceneFlags(embree_->scene.get(), RTC_SCENE_FLAG_ROBUST);
  for (const GeometryId id : {kAlignedGeometry, kSlantedGeometry, kDoorGeometry, kWideGeometry}) embree_->attach(id);
  rtcCommitScene(embree_->scene.get());
  if (rtcGetDeviceError(shared_device()) != RTC_ERROR_NONE) {
    throw Error("Embree could not index the level; clip or simplify it");
  }
}

RayScene::~RayScene() = default;

bool RayScene::blocked(const Segment& segment, OpenDoors doors) const {
  Query query({&segment, 1}, doors);
  RTCRay ray = trimmed_ray(query, 0);
  occlude(embree_->scene.get(), query, ray);
  return ray.tfar < 0 && (!grazes_an_axis_plane(segment) || first_hit(segment, doors));
}

std::optional<RayHit> RayScene::first_hit(const Segment& segment, OpenDoors doors) const {
  Query query({&segment, 1}, doors);
  for (RTCRay rest = trimmed_ray(query, 0);;) {
    RTCRayHit ray{rest, {}};
    ray.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    intersect(embree_->scene.get(), query, ray);
    if (ray.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
    const EmbreePrimitives& primitives = embree_->geometries[ray.hit.geomID];
    if (plane_crossing(segment, primitives.corners(ray.hit.primID))) {
      return RayHit{ray.ray.tfar, primitives.triangles[ray.hit.primID]};
    }
    rest.tnear = std::nextafter(std::max(rest.tnear, ray.ray.tfar), 2.0F);
  }
}

void RayScene::all_hits(const Segment& segment, OpenDoors doors, std::pmr::vector<RayHit>& hits) const {
  Query query({&segment, 1}, doors);
  query.all_hits = &hits;
  RTCRay ray = whole_ray(query, 0);
  occlude(embree_->scene.get(), query, ray);
}

void RayScene::blocked(std::span<const Segment> segments, OpenDoors doors, std::span<std::uint8_t> out) const {
  assert(out.size() >= segments.size());
  for (std::size_t first = 0; first < segments.size(); first += kRaysAtOnce) {
    const std::size_t count = std::min(kRaysAtOnce, segments.size() - first);
    Query query(segments.subspan(first, count), doors);
    occlude_many(embree_->scene.get(), query, out.subspan(first, count));
  }
  for (std::size_t i = 0; i < segments.size(); ++i) {
    if (grazes_an_axis_plane(segments[i]) && out[i] != 0) out[i] = first_hit(segments[i], doors) ? 1 : 0;
  }
}

void RayScene::first_hits(std::span<const Segment> segments, OpenDoors doors, std::span<float> out) const {
  assert(out.size() >= segments.size());
  for (std::size_t first = 0; first < segments.size(); first += kRaysAtOnce) {
    const std::size_t count = std::min(kRaysAtOnce, segments.size() - first);
    Query query(segments.subspan(first, count), doors);
    intersect_many(embree_->scene.get(), query, out.subspan(first, count));
  }
}

std::string embree_version() { return RTC_VERSION_STRING; }

}  // namespace sensebench
