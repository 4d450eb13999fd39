#include "bench/sensors/plugin/services.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "bench/text/names.hpp"

namespace sensebench::plugin {

struct Services::Calls {
  static ThreadHost& own_host(SbHost* host) { return *static_cast<ThreadHost*>(host); }

  static void complain(ThreadHost& own, std::string complaint) {
    if (own.complaint.empty()) own.complaint = std::move(complaint);
  }

  /// Embree's answer for a point beyond this, or for one that is no number, is undefined.
  static bool is_usable(ThreadHost& own, SbVec3 point) {
    constexpr float kFarthest = 1e17F;
    if (std::abs(point.x) < kFarthest && std::abs(point.y) < kFarthest && std::abs(point.z) < kFarthest) return true;
    complain(own, fmt::format("made a query at ({}, {}, {}), which is no place", point.x, point.y, point.z));
    return false;
  }

  static bool is_usable(ThreadHost& own, SbAnchor anchor) {
    if (anchor.polygon == SB_NO_INDEX) return false;
    const std::size_t polygons = own.services.world_.navmesh().polygons.size();
    if (anchor.polygon < polygons) return is_usable(own, anchor.point);
    complain(own, fmt::format("asked for a walk on polygon {}, and the navmesh has {}", anchor.polygon, polygons));
    return false;
  }

  static const RayScene& scene_of(ThreadHost& own, std::uint32_t kind) {
    const World& world = own.services.world_;
    const std::size_t kinds = world.rule().kinds.size();
    if (kind < kinds) return world.sight_rays(kind);
    if (kind != SB_SOUND_RAYS) complain(own, fmt::format("cast a ray for kind {}, and the rule has {}", kind, kinds));
    return world.sound_rays();
  }

  static Segment ray_of(ThreadHost& own, SbVec3 from, SbVec3 to) {
    ++own.work.rays;
    return is_usable(own, from) && is_usable(own, to) ? Segment{from_c(from), from_c(to)} : Segment{};
  }

  static Anchor anchor_of(SbAnchor anchor) { return {anchor.polygon, from_c(anchor.point)}; }

  static const char* option(SbHost* host, const char* name) {
    const std::vector<Option>& options = own_host(host).services.task_.options;
    const auto last = std::ranges::find(options.rbegin(), options.rend(), lower_case(name), &Option::name);
    return last == options.rend() ? nullptr : last->value.c_str();
  }

  static void report(SbHost* host, std::uint32_t observer, std::uint32_t target, std::uint32_t grade) {
    ThreadHost& own = own_host(host);
    if (grade == SB_GRADE_NONE) return;
    if (own.reports.size() < own.services.most_reports_) {
      own.reports.push_back({observer, target, grade});
    } else if (own.services.most_reports_ == 0) {
      complain(own, "called report() outside sense()");
    }
  }

  static void fail(SbHost* host, const char* message) {
    complain(own_host(host), fmt::format("gave up: {}", message != nullptr ? message : "it did not say why"));
  }

  static int blocked(SbHost* host, std::uint32_t kind, SbVec3 from, SbVec3 to) {
    ThreadHost& own = own_host(host);
    return scene_of(own, kind).blocked(ray_of(own, from, to), own.services.frame_.open_doors()) ? 1 : 0;
  }

  static void blocked_many(SbHost* host, std::uint32_t kind, const SbSegment* segments, std::uint32_t count,
                           std::uint8_t* out) {
    ThreadHost& own = own_host(host);
    own.segments.clear();
    for (const SbSegment& each : std::span(segments, count)) own.segments.push_back(ray_of(own, each.from, each.to));
    scene_of(own, kind).blocked(own.segments, own.services.frame_.open_doors(), {out, count});
  }

  static SbHit first_hit(SbHost* host, std::uint32_t kind, SbVec3 from, SbVec3 to) {
    ThreadHost& own = own_host(host);
    const auto hit = scene_of(own, kind).first_hit(ray_of(own, from, to), own.services.frame_.open_doors());
    return hit ? SbHit{hit->fraction, hit->triangle} : SbHit{1, SB_NO_INDEX};
  }

  static bool is_usable(ThreadHost& own, const SbAgent* agent) {
    if (agent != nullptr && agent->kind < own.services.world_.rule().kinds.size()) return is_usable(own, agent->eye);
    complain(own, "made a query with an agent that is none of the frame's");
    return false;
  }

  static float sight_share(SbHost* host, const SbAgent* observer, std::uint32_t target, SbVec3 point) {
    ThreadHost& own = own_host(host);
    if (!is_usable(own, observer)) return 0;
    const Services& services = own.services;
    const OpenDoors doors = services.frame_.open_doors();
    const Segment line = ray_of(own, observer->eye, point);
    if (services.world_.sight_rays(observer->kind).blocked(line, doors)) return 0;
    if (services.occluders_[observer->kind].hide(line, observer->id, target)) return 0;
    const WallCounter& walls = services.world_.translucent_walls(observer->kind);
    return walls.best_share() > 0 ? walls.share(line, doors) : 1;
  }

  static float sound_share(SbHost* host, const SbAgent* listener, const SbAgent* source) {
    ThreadHost& own = own_host(host);
    if (!is_usable(own, listener) || !is_usable(own, source)) return 0;
    const World& world = own.services.world_;
    const OpenDoors doors = own.services.frame_.open_doors();
    const Segment line = ray_of(own, listener->eye, source->eye);
    return world.sound_rays().blocked(line, doors) ? world.sound_walls(listener->kind).share_if_blocked(line, doors)
                                                   : 1;
  }

  static int saw(SbHost* host, std::uint32_t observer, std::uint32_t target) {
    const Services& services = own_host(host).services;
    if (observer >= services.latest_.id_limit) return 0;
    bool found = false;
    services.last_looks_.for_each_seen(observer, [&](const Percept& seen) { found = found || seen.target == target; });
    return found ? 1 : 0;
  }

  static SbWalk detour_walk(SbHost* host, SbAnchor from, SbAnchor to) {
    ThreadHost& own = own_host(host);
    if (!is_usable(own, from) || !is_usable(own, to)) return {SB_WALK_PARTIAL, 0};
    const DetourWalk walk = own.detour.walk(anchor_of(from), anchor_of(to));
    own.work.nodes += walk.nodes;
    if (walk.status == DetourWalk::Status::kWhole) return {SB_WALK_WHOLE, walk.length_m};
    if (walk.status == DetourWalk::Status::kPartial) return {SB_WALK_PARTIAL, walk.length_m};
    ++own.work.overflows;
    return {SB_WALK_OVERFLOW, walk.length_m};
  }

  static float shortest_walk(SbHost* host, SbAnchor from, SbAnchor to, float limit_m) {
    ThreadHost& own = own_host(host);
    if (!is_usable(own, from) || !is_usable(own, to) || !(limit_m >= 0)) return std::numeric_limits<float>::infinity();
    const Anchor goal = anchor_of(to);
    const OpenDoors doors = own.services.frame_.open_doors();
    return narrow(own.walks.lengths(anchor_of(from), {&goal, 1}, widen(limit_m), doors).front());
  }
};

Services::ThreadHost::ThreadHost(Services& owner, const SbHost& face)
    : SbHost(face), services(owner), detour(owner.detour_), walks(owner.world_.navmesh()) {}

Services::Services(Level level, Rule rule, NavMesh navmesh, Task task)
    : world_(std::move(level), std::move(rule), std::move(navmesh)),
      task_(std::move(task)),
      c_world_(world_),
      detour_(world_.navmesh()),
      hosts_(task_.threads) {
  const SbHost face{.world = c_world_.get(),
                    .sense = task_.sense,
                    .thread_count = task_.threads,
                    .hosts = hosts_.data(),
                    .option = Calls::option,
                    .report = Calls::report,
                    .fail = Calls::fail,
                    .blocked = Calls::blocked,
                    .blocked_many = Calls::blocked_many,
                    .first_hit = Calls::first_hit,
                    .detour_walk = Calls::detour_walk,
                    .shortest_walk = Calls::shortest_walk,
                    .sight_share = Calls::sight_share,
                    .sound_share = Calls::sound_share,
                    .saw = Calls::saw};
  for (const Kind& kind : world_.rule().kinds) occluders_.emplace_back(world_, kind.sight.bodies);
  for (SbHost*& host : hosts_) host = &thread_hosts_.emplace_back(*this, face);
}

void Services::set_frame(Frame frame) {
  latest_ = std::move(frame);
  frame_.update(latest_, world_.level().doors.size());
  for (MovingOccluders& occluders : occluders_) occluders.update(latest_);
  last_looks_.begin_tick(latest_);
  detour_.set_doors(frame_.open_doors());
}

// One more than there are pairs is enough to show a wrong one, and a runaway loop then fills no memory.
void Services::expect_reports(std::size_t due_count) {
  most_reports_ = due_count * (latest_.targets.size() + latest_.emitters.size()) + 1;
}

std::vector<Report> Services::take_reports(std::span<const std::uint32_t> due) {
  most_reports_ = 0;
  std::vector<Report> reports;
  for (ThreadHost& own : thread_hosts_) {
    reports.insert(reports.end(), own.reports.begin(), own.reports.end());
    own.reports.clear();
  }

  // The harness refuses the others, and then ends this process.
  std::vector<Percept> percepts;
  for (const auto& [observer, target, grade] : reports) {
    if (std::max(observer, target) < latest_.id_limit) percepts.push_back({observer, target});
  }
  last_looks_.record(latest_, due, percepts);
  return reports;
}

Work Services::take_work() {
  Work work;
  for (ThreadHost& own : thread_hosts_) {
    const SbWork done = std::exchange(own.work, {});
    work += {done.pairs_tested, done.rays, done.nodes, done.overflows};
  }
  return work;
}

void Services::check() const {
  for (const ThreadHost& own : thread_hosts_) {
    if (!own.complaint.empty()) throw Error(own.complaint);
  }
}

}  // namespace sensebench::plugin
