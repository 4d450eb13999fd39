#include "bench/scan/crack_views.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "bench/frames/surroundings.hpp"
#include "core/base/hash.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench::scan {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kHighestClearanceM = 8;
constexpr double kThickestWallM = 12;
constexpr double kThickestPlugM = 3;
constexpr Vec3d kStraightUp{0, 1, 0};

/// Stations along a line are closest near the mouth, where a small room may have little ground.
constexpr double kFirstStationM = 0.3;
double next_station_m(double out_m) { return out_m + std::clamp(out_m / 8, 0.2, 1.0); }

std::vector<Box3> boxes_of_ground(const Site& site) {
  const std::vector<Box3> all = polygon_bounds(site.world.navmesh());
  std::vector<Box3> boxes;
  for (const PolygonId polygon : site.ground) boxes.push_back(all[polygon]);
  return boxes;
}

/// The lines through a point, in a plane, that are still to be tried: by their angles, from 0 to pi.
class AngleSet {
 public:
  bool empty() const { return spans_.empty(); }

  /// Splits the widest span, and gives the angle at which it did.
  double take_next() {
    const auto widest = std::ranges::max_element(spans_, {}, [](const Span& span) { return span.high - span.low; });
    const double middle = std::midpoint(widest->low, widest->high);
    remove(middle, middle);
    return middle;
  }

  /// The angles may be of any turn, and less than pi apart.
  void remove(double low, double high) {
    constexpr double kNarrowest = 1e-4;  // 1 mm in 10 m.
    const double turns = std::floor(low / kPi) * kPi;
    for (const double shift : {turns, turns + kPi}) {
      std::vector<Span> left;
      for (const Span& span : spans_) {
        for (const Span part :
             {Span{span.low, std::min(span.high, low - shift)}, Span{std::max(span.low, high - shift), span.high}}) {
          if (part.high - part.low > kNarrowest) left.push_back(part);
        }
      }
      spans_ = std::move(left);
    }
  }

 private:
  struct Span {
    double low = 0;
    double high = 0;
  };
  std::vector<Span> spans_{{0, kPi}};
};

/// Directions in the plane of `through` and `along`. A line from an eye to an aim point is nearly level, so they crowd
/// round the level one.
std::vector<Vec3d> fan_in_plane(Vec3d through, Vec3d along) {
  constexpr double kMostTurn = 1.4;
  std::vector<double> turns;
  const double steepest = std::hypot(through.y, along.y);
  for (const double slope : {0.1, 0.2, 0.05, 0.35, 0.025, 0.012}) {
    for (const double rise : {slope, -slope}) {
      if (slope >= steepest) continue;
      const double uphill = std::atan2(along.y, through.y);
      for (const double side : {-1.0, 1.0}) {
        const double turn = std::remainder(uphill + side * std::acos(rise / steepest), 2 * kPi);
        if (std::abs(turn) < kMostTurn) turns.push_back(turn);
      }
    }
  }
  const double step = steepest < 0.3 ? 0.1 : 0.2;
  for (int steps = 0; steps * step < kMostTurn; ++steps) {
    turns.push_back(steps * step);
    if (steps > 0) turns.push_back(-steps * step);
  }
  std::vector<Vec3d> directions;
  for (const double turn : turns) directions.push_back(through * std::cos(turn) + along * std::sin(turn));
  return directions;
}

std::uint64_t ground_cell_of(Vec3d floor) {
  constexpr double kStoreyM = 2;
  const auto index = [](double metres, double size_m) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::floor(metres / size_m)));
  };
  return mix_bits(mix_bits(mix_bits(index(floor.x, CrackViewer::kCellM)) + index(floor.z, CrackViewer::kCellM)) +
                  index(floor.y + 0.5, kStoreyM));
}

}  // namespace

CrackViewer::CrackViewer(const Site& site, double gap_m)
    : site_(site),
      rule_(site.world.rule().kinds[kGuardKind].sight),
      walls_(site.world.sight_rays(kGuardKind)),
      gap_m_(gap_m),
      ground_tree_(boxes_of_ground(site)),
      exact_rays_(site.world.level()),
      sight_(site.world, exact_rays_) {
  for (const Zone& zone : rule_.zones) range_m_ = std::max(range_m_, widen(zone.range_m));
  const float target_eye_m = site.world.rule().kinds[kPlayerKind].sight.eye_height_m;
  for (const AimPoint& aim : rule_.aim_points) {
    const double height_m = widen(aim.at_eye ? target_eye_m : aim.offset.y);
    if (std::ranges::count(aim_heights_m_, height_m) == 0) aim_heights_m_.push_back(height_m);
  }
  highest_m_ = std::max({widen(rule_.eye_height_m), widen(kBodyHeight), std::ranges::max(aim_heights_m_)}) + 0.1;
}

std::optional<RayHit> CrackViewer::cast(Vec3d from, Vec3d direction, double length_m) const {
  return walls_.first_hit({narrow(from), narrow(from + direction * length_m)});
}

std::optional<double> CrackViewer::clearance(Vec3d point) const {
  constexpr float kOffTheFloorM = 0.5F;  // As a navmesh is over stairs.
  const Vec3 top = narrow(point);
  const std::optional<RayHit> below =
      site_.world.walker_rays().first_hit({top, narrow(point - kStraightUp * kHighestClearanceM)});
  if (!below) return std::nullopt;
  const double clearance_m = widen(below->fraction) * kHighestClearanceM;
  const Vec3 floor{top.x, narrow(point.y - clearance_m), top.z};
  const NavMesh& mesh = site_.world.navmesh();
  bool is_ground = false;
  ground_tree_.for_each(grown({floor, floor}, 0, kOffTheFloorM), [&](std::uint32_t item) {
    const PolygonId polygon = site_.ground[item];
    is_ground = is_ground || (covers_in_plan(mesh, polygon, floor) &&
                              std::abs(height_at(mesh, polygon, floor) - floor.y) < kOffTheFloorM);
  });
  return is_ground ? std::optional(clearance_m) : std::nullopt;
}

std::optional<double> CrackViewer::ground_reached(Vec3d from, Vec3d direction, double length_m) const {
  for (double out_m = kFirstStationM; out_m < length_m;) {
    const Vec3d point = from + direction * out_m;
    if (const std::optional<double> clearance_m = clearance(point)) return point.y - *clearance_m;
    out_m = next_station_m(out_m);
  }
  return std::nullopt;
}

CrackViewer::Sweep CrackViewer::sweep(Vec3d pivot, Vec3d across, Vec3d axis) const {
  constexpr int kMostTries = 160;
  constexpr std::size_t kMostDirections = 7;
  constexpr double kDeepM = 0.2;
  constexpr double kNearM = 0.6;
  constexpr double kBesideAMiss = 0.04;  // A ray that leaves the level has no triangle to rule its neighbours out.
  const Level& level = site_.world.level();
  const Vec3d through = cross(axis, across);
  AngleSet untried;
  Sweep found;
  for (int tries = 0; tries < kMostTries && !untried.empty() && found.open.size() < kMostDirections; ++tries) {
    const double angle = untried.take_next();
    const Vec3d direction = across * std::cos(angle) + through * std::sin(angle);
    int ends_over_ground = 0;
    double least_free_m = kThickestWallM;
    for (const Vec3d way : {direction, -direction}) {
      const std::optional<RayHit> hit = cast(pivot, way, kThickestWallM);
      const double free_m = hit ? widen(hit->fraction) * kThickestWallM : kThickestWallM;
      least_free_m = std::min(least_free_m, free_m);
      if (least_free_m > kDeepM && ground_reached(pivot, way, free_m)) {
        ++ends_over_ground;
      } else if (hit && (free_m <= kDeepM || least_free_m > kDeepM)) {
        const auto cut = cut_triangle(level.corners(level.triangles[hit->triangle]), pivot, axis);
        if (!cut) continue;
        const auto angle_of = [&](Vec3d end) { return angle + std::atan2(dot(cross(way, end), axis), dot(way, end)); };
        const auto [low, high] = std::minmax({angle_of((*cut)[0]), angle_of((*cut)[1])});
        // A far triangle may have ground before its other end.
        const double most = free_m > kNearM ? kBesideAMiss : kPi;
        untried.remove(std::max(low, angle - most), std::min(high, angle + most));
      } else if (!hit && least_free_m > kDeepM) {
        untried.remove(angle - kBesideAMiss, angle + kBesideAMiss);
      }
    }
    if (ends_over_ground == 2) found.open.push_back(direction);
    found.runs_deep = found.runs_deep || (ends_over_ground == 1 && least_free_m > kDeepM);
  }
  return found;
}

std::vector<Vec3d> CrackViewer::open_directions(const Mouth& mouth, Vec3d pivot) const {
  Sweep square = sweep(pivot, mouth.across, mouth.along);
  // A short crack may go through a thick wall at a slant.
  for (const double tilt : {0.2, -0.2, 0.4, -0.4, 0.6, -0.6, 0.8, -0.8, 1.0, -1.0}) {
    if (!square.open.empty() || !square.runs_deep) break;
    const Vec3d axis = mouth.along * std::cos(tilt) + cross(mouth.along, mouth.across) * std::sin(tilt);
    square.open = sweep(pivot, mouth.across, axis).open;
  }
  return square.open;
}

bool CrackViewer::may_lead_in_at_a_slant(const Mouth& mouth) const {
  const Vec3d through = cross(mouth.along, mouth.across);
  int ends_over_ground = 0;
  for (const Vec3d way : {through, -through}) {
    if (cast(mouth.middle, way, kThickestPlugM)) return true;
    ends_over_ground += ground_reached(mouth.middle, way, kThickestPlugM) ? 1 : 0;
  }
  return ends_over_ground == 1;
}

bool CrackViewer::is_blocked_nearby(Vec3d point, Vec3d direction) const {
  constexpr double kNearbyM = 0.5;
  return cast(point - direction * kNearbyM, direction, 2 * kNearbyM).has_value();
}

bool CrackViewer::is_a_corner(const Mouth& mouth, Vec3d direction) const {
  constexpr int kStepsInAGap = 5;
  const Vec3d sideways = normalized(cross(direction, mouth.along));
  // A gap that is only just narrow enough must not be taken for a wide one.
  const double step_m = 1.2 * gap_m_ / kStepsInAGap;
  bool widens = false;
  for (const double along_m : {-3 * gap_m_, 3 * gap_m_}) {
    const Vec3d there = mouth.middle + mouth.along * along_m;
    if (walls_.blocked({narrow(mouth.middle), narrow(there)}) || is_blocked_nearby(there, direction)) continue;
    const auto clear_steps = [&](double way) {
      int steps = 0;
      while (steps < kStepsInAGap && !is_blocked_nearby(there + sideways * (way * step_m * (steps + 1)), direction))
        ++steps;
      return steps;
    };
    if (clear_steps(1) + clear_steps(-1) < kStepsInAGap) return false;
    widens = true;
  }
  return widens;
}

double CrackViewer::cover_beside(const Mouth& mouth, Vec3d direction) const {
  constexpr int kSteps = 6;
  const Vec3d sideways = normalized(cross(direction, mouth.along));
  double least = 1;
  for (const double way : {-1.0, 1.0}) {
    double blocked = 0;
    for (int step = 1; step <= kSteps; ++step) {
      const Vec3d beside = mouth.middle + sideways * (way * (mouth.width_m / 2 + 0.073 * step));
      // The way there may end on a wall that runs beside the line.
      const bool is_walled_off =
          walls_.blocked({narrow(mouth.middle + direction * 0.3), narrow(beside + direction * 0.3)}) &&
          walls_.blocked({narrow(mouth.middle - direction * 0.3), narrow(beside - direction * 0.3)});
      blocked += is_walled_off || is_blocked_nearby(beside, direction) ? 1 : 0;
    }
    least = std::min(least, blocked / kSteps);
  }
  return least;
}

bool CrackViewer::skirts_a_wall(const Mouth& mouth, const Witness& witness) const {
  constexpr double kBesideM = 0.25;
  const Vec3d ahead = normalized(widen(in_plan(witness.target - witness.observer)));
  const Vec3d sideways = cross(ahead, kStraightUp);
  return std::ranges::any_of(std::array{-1.0, 1.0}, [&](double out_m) {
    return cast(mouth.middle + ahead * out_m - sideways * kBesideM, sideways, 2 * kBesideM).has_value();
  });
}

std::vector<CrackViewer::Station> CrackViewer::stations(Vec3d from, Vec3d direction) const {
  const std::optional<RayHit> hit = cast(from, direction, range_m_);
  const double free_m = hit ? widen(hit->fraction) * range_m_ : range_m_;
  std::vector<Station> found;
  for (double out_m = kFirstStationM; out_m < free_m;) {
    const Vec3d at = from + direction * out_m;
    const std::optional<double> clearance_m = clearance(at);
    found.push_back({at, clearance_m});
    if (direction.y > 0.3 && clearance_m > 2 * highest_m_) break;
    out_m = next_station_m(out_m);
  }
  return found;
}

std::optional<Vec3> CrackViewer::stand(const std::vector<Station>& stations, double height_m) const {
  constexpr double kOffTheFloorM = 0.02;
  const auto fits = [&](std::optional<double> clearance_m) {
    return clearance_m && std::abs(*clearance_m - height_m) < kOffTheFloorM;
  };
  for (std::size_t index = 0; index < stations.size(); ++index) {
    const Station& far = stations[index];
    if (index > 0 && far.clearance_m && stations[index - 1].clearance_m) {
      const Station& near = stations[index - 1];
      const double along = (height_m - *near.clearance_m) / (*far.clearance_m - *near.clearance_m);
      const Vec3d between = lerp(near.at, far.at, along);
      if (along >= 0 && along <= 1 && fits(clearance(between))) return narrow(between - kStraightUp * height_m);
    }
    if (fits(far.clearance_m)) return narrow(far.at - kStraightUp * height_m);
  }
  return std::nullopt;
}

void CrackViewer::try_witness(const Witness& witness, CrackView& view) const {
  const Vec3 offset = witness.target - witness.observer;
  Agent observer{.id = 0, .kind = kGuardKind, .feet = witness.observer};
  Agent target{.id = 1, .kind = kPlayerKind, .feet = witness.target};
  observer.eye = eye_of(observer, site_.world);
  target.eye = eye_of(target, site_.world);
  target.light = light_on(target, site_.scenario.lighting, site_.world, {});
  const Frame frame;
  // It must hold however "facing the target" is read.
  for (const Vec3 gaze : {offset, in_plan(offset)}) {
    observer.gaze = normalized(gaze);
    if (sight_.grade({observer, target, frame}) == Grade::kNone) return;
  }
  const bool is_firm =
      !sight_.grade_after_some_move({observer, target, frame}, [](Grade grade) { return grade == Grade::kNone; });
  if (view.witness && !is_firm) return;
  view.witness = witness;
  view.is_firm = is_firm;
  view.exposure = sight_.exposure({observer, target, frame});
}

void CrackViewer::look_along(Vec3d pivot, Vec3d direction, CrackView& view) const {
  std::array sides{stations(pivot, direction), std::vector<Station>{}};
  // Most lines pass over or under everyone on the first side already.
  const auto is_at_a_body = [&](const Station& station) {
    return station.clearance_m && *station.clearance_m < highest_m_;
  };
  if (std::ranges::none_of(sides[0], is_at_a_body)) return;
  sides[1] = stations(pivot, -direction);
  for (const std::size_t side : {0U, 1U}) {
    const std::optional<Vec3> observer = stand(sides[side], widen(rule_.eye_height_m));
    if (!observer) continue;
    const std::vector<Station>& beyond = sides[1 - side];
    for (const auto& [at, clearance_m] : beyond) {
      if (clearance_m && *clearance_m < widen(kBodyHeight))
        view.cells.push_back(ground_cell_of(at - kStraightUp * *clearance_m));
    }
    for (const double height_m : aim_heights_m_) {
      const std::optional<Vec3> target = view.is_firm ? std::nullopt : stand(beyond, height_m);
      if (target) try_witness({*observer, *target}, view);
    }
  }
}

std::optional<CrackView> CrackViewer::view_through(const Mouth& mouth) const {
  if (mouth.width_m >= gap_m_ && !may_lead_in_at_a_slant(mouth)) return std::nullopt;
  const std::vector<Vec3d> directions = open_directions(mouth, mouth.middle);
  double width_m = 0;
  for (const Vec3d direction : directions)
    width_m = std::max(width_m, mouth.width_m * length(cross(direction, mouth.across)));
  if (directions.empty() || width_m >= gap_m_ || is_a_corner(mouth, directions.front())) return std::nullopt;
  const double ground_y = ground_reached(mouth.middle, directions.front(), kThickestWallM).value_or(mouth.middle.y);
  CrackView view{
      .width_m = width_m, .clearance_m = mouth.middle.y - ground_y, .cover = cover_beside(mouth, directions.front())};
  // Once there is a witness, the other lines only measure the ground that shows, and a few will do.
  constexpr std::size_t kThinning = 5;
  std::size_t lines = 0;
  const auto look_from = [&](Vec3d pivot, const std::vector<Vec3d>& open) {
    for (const Vec3d through : open) {
      for (const Vec3d direction :
           fan_in_plane(through, normalized(mouth.along - through * dot(mouth.along, through)))) {
        if (++lines % kThinning == 0 || !view.is_firm) look_along(pivot, direction, view);
      }
    }
  };
  look_from(mouth.middle, directions);
  // Through a deep, level crack, only a line from lip to lip may be steep enough.
  for (const double side : {-0.4, 0.4}) {
    if (view.witness || std::abs(mouth.across.y) < 0.7) break;
    const Vec3d pivot = mouth.middle + mouth.across * (side * mouth.width_m);
    look_from(pivot, open_directions(mouth, pivot));
  }
  view.skirts_a_wall = view.witness && skirts_a_wall(mouth, *view.witness);
  std::ranges::sort(view.cells);
  view.cells.erase(std::ranges::unique(view.cells).begin(), view.cells.end());
  return view;
}

}  // namespace sensebench::scan
