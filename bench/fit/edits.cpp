#include "bench/fit/edits.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "bench/level/import/group_patterns.hpp"

namespace sensebench::fit {
namespace {

using enum Quantity;

/// Collects copies of a hypothesis, each with one change.
class Editor {
 public:
  Editor(const Hypothesis& guess, const Scope& scope) : guess_(guess), scope_(scope) {}

  std::vector<Edit> of_sight(const Clues& clues) && {
    edit_obstacles(clues);
    edit_gaze();
    edit_layers();
    edit_aim_points();
    for (std::size_t zone = 0; zone < guess_.sight.zones.size(); ++zone) edit_zone(zone);
    if (guess_.sight.zones.size() > 1) edit_every_zone();
    add_zones();
    edit_age();
    return std::move(edits_);
  }

  std::vector<Edit> of_hearing() && {
    edit_hearing_model();
    const HearingRule& rule = guess_.hearing;
    const bool is_capped = std::isfinite(rule.max_range_m);
    if (rule.acuity != 1) add([](Hypothesis& next) { next.hearing.acuity = 1; });
    if (is_capped) {
      add([](Hypothesis& next) { next.hearing.max_range_m = HearingRule{}.max_range_m; }).coupled = {{kAcuity}};
    } else {
      const auto cap = [&](Hypothesis& next) { next.hearing.max_range_m = narrow(scope_.reach_m); };
      add(cap, {{kMaxRange}}).coupled = {{kAcuity}, {kMaxRange}};
      // A listener with a radius of its own, however loud the sound.
      add([&](Hypothesis& next) { cap(next), next.hearing.acuity = 1000; }, {{kMaxRange}}).coupled = {{kAcuity}};
    }
    if (rule.direct && std::ranges::count(rule.walls.translucent(), true) > 0) {
      for (const std::uint32_t most : {Walls::kAll, 1U, 2U}) {
        if (most != rule.walls.most)
          add([&](Hypothesis& next) { next.hearing.walls.most = most; }).coupled = {{kThroughWalls}};
      }
      add([](Hypothesis& next) { next.hearing.walls.counts_groups ^= true; }).coupled = {{kThroughWalls}};
    }
    edit_layers();
    edit_doors();
    for (const Quirk quirk : {Quirk::kIgnoresMaterials, Quirk::kIgnoresEmitters}) toggle(quirk);
    return std::move(edits_);
  }

 private:
  template <typename Change>
  Edit& add(const Change& change, std::vector<Parameter> own = {}) {
    Edit& edit = edits_.emplace_back(Edit{guess_, std::move(own)});
    change(edit.edited);
    return edit;
  }
  Edit& toggle(Quirk quirk) {
    return add([&](Hypothesis& next) { next.toggle(quirk); });
  }
  bool fits_freely() const { return scope_.purpose == Purpose::kFit; }

  void edit_obstacles(const Clues& clues) {
    const std::size_t first = edits_.size();
    for (const LayerMask bodies : choices_of_layers(guess_.sight.bodies))
      add([&](Hypothesis& next) { next.sight.bodies = bodies; }).is_asked = bodies == 0 || bodies == scope_.layers;
    if (guess_.ray_height_m) {
      add([](Hypothesis& next) { next.ray_height_m.reset(); }).coupled = {{kEyeHeight}};
    } else {
      add([](Hypothesis& next) { next.ray_height_m = 0.05F; }, {{kRayHeight}}).coupled = {
          {kAimHeight}, {kEyeHeight}, {kRange}, {kAimHeight}, {kRayHeight}};
    }
    if (fits_freely() && scope_.stands && !scope_.eye_is_known) {
      const bool is_low = widen(guess_.sight.eye_height_m) < kKneeM;
      add([&](Hypothesis& next) {
        next.sight.eye_height_m = is_low ? 1.6F : 0.05F, next.ray_height_m.reset();
      }).coupled = {{kAngle}, {kEyeHeight}, {kAimHeight}, {kRange}};
    }
    if (scope_.any_blocker) {
      using enum Quirk;
      for (const Quirk quirk : {kSolidSmoke, kClearSmoke, kBoxedBlockers, kUnturnedBlockers, kIgnoresBlockers})
        toggle(quirk);
    }
    edit_doors();
    edit_walls(clues);
    for (Edit& edit : std::span(edits_).subspan(first)) edit.is_obstacle = true;
  }

  void edit_doors() {
    if (scope_.world->level().doors.empty()) return;
    toggle(Quirk::kDoorsOpen);
    toggle(Quirk::kDoorsShut);
  }

  void edit_walls(const Clues& clues) {
    const std::vector<Group>& groups = scope_.world->level().groups;
    const auto toggle_pattern = [&](std::vector<std::string> Hypothesis::* list, const std::string& pattern) {
      if (pattern.empty()) return;
      add([&](Hypothesis& next) {
        if (std::erase(next.*list, pattern) == 0) (next.*list).push_back(pattern);
        set_sight_shares(next);
      });
    };
    for (const auto& [list, suspects] : {std::pair(&Hypothesis::seen_through, &clues.seen_through),
                                         std::pair(&Hypothesis::stopped_by, &clues.not_seen_through)}) {
      std::set<std::string> materials;
      for (const std::uint32_t group : groups.size() > 1 ? *suspects : std::vector<std::uint32_t>{}) {
        toggle_pattern(list, groups[group].name);
        materials.insert(groups[group].material);
      }
      for (const std::string& material : materials) toggle_pattern(list, material);
      for (const std::string& pattern : guess_.*list) toggle_pattern(list, pattern);
    }
    if (std::ranges::count(guess_.sight.walls.translucent(), true) > 0) {
      toggle(Quirk::kClearMaterials);
      toggle(Quirk::kSolidMaterials);
      add([](Hypothesis& next) { next.sight.walls.counts_groups ^= true; });
    }
    for (const Quirk quirk : {Quirk::kNoRay, Quirk::kCulledBackFaces, Quirk::kLevelRay}) toggle(quirk);
    if (guess_.hole) add([](Hypothesis& next) { next.hole.reset(); });
    if (clues.hole && !guess_.hole) add([&](Hypothesis& next) { next.hole = clues.hole; });
  }

  /// Groups that are seen through are written as `glass`, which is a pool of its own for hearing too.
  void set_sight_shares(Hypothesis& guess) const {
    constexpr std::uint32_t kGlassPool = std::numeric_limits<std::uint32_t>::max();
    const std::vector<Group>& groups = scope_.world->level().groups;
    guess.sight.walls.shares = scope_.intended().sight.walls.shares;
    guess.hearing.walls.pools = scope_.intended().hearing.walls.pools;
    for (std::size_t group = 0; group < groups.size(); ++group) {
      if (fits(groups[group], guess.stopped_by)) guess.sight.walls.shares[group] = 0;
      if (!fits(groups[group], guess.seen_through)) continue;
      guess.sight.walls.shares[group] = 1;
      guess.hearing.walls.pools[group] = kGlassPool;
    }
  }

  void edit_gaze() {
    using enum Quirk;
    for (const Quirk quirk : {kReversedGaze, kGazeTurnedLeft, kGazeTurnedRight, kFlatGaze})
      toggle(quirk).coupled = {{kAngle}, {kVerticalAngle}, {kRange}};
    // A narrow vertical angle round a flattened gaze is far from any rule that has only one of the two.
    if (const Zone& zone = guess_.sight.zones.front();
        fits_freely() && !zone.vertical_deg && zone.shape == Shape::kCone) {
      Edit& both = toggle(kFlatGaze);
      both.edited.sight.zones.front().vertical_deg = 180;
      both.coupled = {{kVerticalAngle}, {kAngle}, {kVerticalAngle}, {kRange}};
    }
    toggle(kIgnoresCrouch).coupled = {{kAimHeight}};
  }

  /// No layer, every layer, and `now` with one layer more or less.
  std::vector<LayerMask> choices_of_layers(LayerMask now) const {
    now &= scope_.layers;
    std::vector<LayerMask> choices{0, scope_.layers};
    for (LayerMask left = scope_.layers; left != 0; left &= left - 1) {
      const LayerMask other = now ^ (LayerMask{1} << std::countr_zero(left));
      if (std::ranges::count(choices, other) == 0) choices.push_back(other);
    }
    std::erase(choices, now);
    return choices;
  }

  void edit_layers() {
    const bool sees = scope_.sense == Sense::kSight;
    for (const LayerMask senses : choices_of_layers(sees ? guess_.sight.senses : guess_.hearing.senses)) {
      if (senses == 0) continue;
      add([&](Hypothesis& next) {
        (sees ? next.sight.senses : next.hearing.senses) = senses == scope_.layers ? kAllLayers : senses;
      }).coupled = {{sees ? kRange : kAcuity}};
    }
  }

  void edit_aim_points() {
    const std::vector<AimPoint>& points = guess_.sight.aim_points;
    for (const std::uint32_t least : {guess_.sight.min_points - 1, guess_.sight.min_points + 1, 1U}) {
      if (least >= 1 && least <= points.size() && least != guess_.sight.min_points)
        add([&](Hypothesis& next) { next.sight.min_points = least; });
    }
    for (std::size_t index = 0; index < points.size(); ++index) {
      const auto aim_at = [&](AimPoint point) {
        return [=](Hypothesis& next) { next.sight.aim_points[index] = point; };
      };
      if (points[index].at_eye) {
        add(aim_at({.offset = {0, 1.6F, 0}}), {{kAimHeight, index}});
      } else if (scope_.eye_is_known) {
        add(aim_at({.at_eye = true}));
      }
      if (points.size() == 1) return add_aim_point();
      add([&](Hypothesis& next) {
        next.sight.aim_points.erase(next.sight.aim_points.begin() + static_cast<std::ptrdiff_t>(index));
        next.sight.min_points = std::min(next.sight.min_points, static_cast<std::uint32_t>(points.size() - 1));
      }).coupled = {{kAimHeight}};
    }
    add_aim_point();
  }

  void add_aim_point() {
    constexpr std::size_t kMostFitted = 3;
    const std::size_t count = guess_.sight.aim_points.size();
    if (!fits_freely() || count >= kMostFitted) return;
    add([](Hypothesis& next) { next.sight.aim_points.push_back({.offset = {0, 0.9F, 0}}); }, {{kAimHeight, count}})
        .coupled = {{kAimHeight}, {kAimHeight, count}};
  }

  void edit_zone(std::size_t index) {
    const Zone& zone = guess_.sight.zones[index];
    const Parameter range{kRange, index};
    const Parameter angle{kAngle, index};
    const Parameter vertical{kVerticalAngle, index};
    const auto change = [&](const auto& how, std::vector<Parameter> own, std::vector<Parameter> coupled) -> Edit& {
      Edit& edit = add([&](Hypothesis& next) { how(next.sight.zones[index]); }, std::move(own));
      edit.coupled = std::move(coupled);
      return edit;
    };
    if (zone.shape == Shape::kWedge) {
      change([](Zone& next) { next.shape = Shape::kCone; }, {}, {angle, range});
    } else {
      change([](Zone& next) { next.vertical_deg = next.vertical_deg ? std::nullopt : std::optional(180.0F); },
             {vertical}, {angle, vertical, range})
          .is_asked = true;
      change([](Zone& next) { next.shape = Shape::kWedge, next.vertical_deg.reset(); }, {{kWedgeHeight, index}},
             {angle, range});
    }
    change([](Zone& next) { next.keep_range_m = next.keep_range_m > 0 ? 0 : 1.1F * next.range_m; },
           {{kKeepRange, index}}, {range, {kKeepRange, index}})
        .is_asked = true;
    if (zone.angle_deg < 350) {
      change([](Zone& next) { next.keep_angle_deg = next.keep_angle_deg > 0 ? 0 : 1.02F * next.angle_deg; },
             {{kKeepAngle, index}}, {angle, {kKeepAngle, index}});
    }
    if (zone.through_walls) change([](Zone& next) { next.through_walls = false; }, {}, {});
    if (scope_.grades)
      change([](Zone& next) { next.grade = next.grade == Grade::kAlert ? Grade::kSuspicious : Grade::kAlert; }, {}, {});
    if (guess_.sight.zones.size() == 1) return;
    add([&](Hypothesis& next) {
      next.sight.zones.erase(next.sight.zones.begin() + static_cast<std::ptrdiff_t>(index));
    }).coupled = {{kRange}, {kAngle}};
  }

  /// One slip in a sensor's code changes all of its zones alike.
  void edit_every_zone() {
    const auto change_all = [&](const auto& how) {
      add([&](Hypothesis& next) { std::ranges::for_each(next.sight.zones, how); });
    };
    change_all([](Zone& next) { next.vertical_deg.reset(); });
    change_all([](Zone& next) { next.keep_range_m = 0; });
    change_all([](Zone& next) { next.keep_angle_deg = 0; });
    change_all([](Zone& next) { next.keep_range_m = next.keep_angle_deg = 0; });
    if (fits_freely()) return;
    add([](Hypothesis& next) { next.angle_scale = 2; }, {{kAngleScale}});
    add([](Hypothesis& next) { next.range_scale = 2; }, {{kRangeScale}});
  }

  void add_zones() {
    constexpr std::size_t kMostFitted = 6;
    const std::vector<Zone>& zones = guess_.sight.zones;
    if (zones.size() >= kMostFitted && fits_freely()) return;
    // The first zone that holds a point gives the grade, so alert zones go before the others.
    const auto insert = [&](Zone zone, Quantity first) {
      const auto place = static_cast<std::size_t>(
          zone.grade == Grade::kAlert ? std::ranges::find(zones, Grade::kSuspicious, &Zone::grade) - zones.begin()
                                      : std::ssize(zones));
      Edit& edit = add(
          [&](Hypothesis& next) {
            next.sight.zones.insert(next.sight.zones.begin() + static_cast<std::ptrdiff_t>(place), zone);
          },
          {{first, place}});
      for (std::size_t index = 0; index <= zones.size(); ++index)
        edit.coupled.insert(edit.coupled.end(), {{kAngle, index}, {kRange, index}});
    };
    if (!guess_.sight.senses_through_walls()) insert({.range_m = 2, .angle_deg = 360, .through_walls = true}, kRange);
    if (!fits_freely()) return;
    const Zone widest = std::ranges::max(zones, {}, &Zone::angle_deg);
    const Zone longest = std::ranges::max(zones, {}, &Zone::range_m);
    for (const Grade grade : {Grade::kAlert, Grade::kSuspicious}) {
      if (grade != Grade::kAlert && !scope_.grades) break;
      const auto like = [&](const Zone& model, float range_m, float angle_deg) {
        return Zone{range_m, std::min(angle_deg, 360.0F), grade, model.shape, model.height_m, model.vertical_deg};
      };
      insert({.range_m = 2, .angle_deg = 360, .grade = grade}, kRange);
      insert(like(widest, widest.range_m, widest.angle_deg + 10), kRange);
      insert(like(longest, longest.range_m * 1.1F, longest.angle_deg), kAngle);
      if (scope_.grades) insert(like(longest, longest.range_m, longest.angle_deg), kRange);
      for (std::size_t index = 1; index < zones.size(); ++index) {
        const Zone& before = zones[index - 1];
        insert(like(before, before.range_m, std::midpoint(before.angle_deg, zones[index].angle_deg)), kRange);
      }
    }
  }

  void edit_age() {
    if (guess_.age_s > 0)
      add([](Hypothesis& next) { next.age_s = 0, next.observer_is_aged = false; }).coupled = {{kHold}};
    for (const bool observer_too : {false, true}) {
      if (guess_.age_s > 0 && observer_too == guess_.observer_is_aged) continue;
      const auto age = [&](Hypothesis& next) {
        next.age_s = narrow(domain_of({kAge}, next, scope_).low);
        next.observer_is_aged = observer_too;
      };
      Edit& edit = add(age, {{kAge}});
      edit.coupled = {{kAngle}, {kRange}, {kEyeHeight}, {kAimHeight}, {kAge}, {kHold}};
      edit.is_asked = !observer_too;
    }
  }

  void edit_hearing_model() {
    struct Model {
      bool direct = true;
      bool round_corners = false;
      double through_walls = 0;
      std::uint32_t most_walls = Walls::kAll;
    };
    const HearingRule& rule = guess_.hearing;
    const double muffled = value_of({kThroughWalls}, guess_).value_or(0.5);
    const bool can_walk = !scope_.world->navmesh().polygons.empty();
    for (const Model& model : std::to_array<Model>({{true, false, 1},
                                                    {true, false, 0},
                                                    {true, true, 0},
                                                    {false, true, 0},
                                                    {true, false, muffled},
                                                    {true, false, muffled, 1},
                                                    {true, true, muffled, 1},
                                                    {true, true, muffled}})) {
      const bool is_now = model.direct == rule.direct && model.round_corners == rule.round_corners &&
                          (!model.direct || model.through_walls == widen(rule.walls.ordinary_share)) &&
                          (model.through_walls != muffled || model.most_walls == rule.walls.most);
      if (is_now || (model.round_corners && !can_walk)) continue;
      Edit& edit = add(
          [&](Hypothesis& next) {
            next = with_value(next, {kThroughWalls}, model.through_walls, scope_);
            if (fits_freely()) next.hearing.walls.most = model.most_walls;
            next.hearing.direct = model.direct;
            next.hearing.round_corners = model.round_corners;
          },
          {{kThroughWalls}});
      edit.coupled = {{kAcuity}, {kTrade}, {kThroughWalls}, {kAlertShare}};
      edit.is_asked = true;
    }
  }

  const Hypothesis& guess_;
  const Scope& scope_;
  std::vector<Edit> edits_;
};

}  // namespace

std::vector<Edit> sight_edits(const Hypothesis& guess, const Scope& scope, const Clues& clues) {
  return Editor(guess, scope).of_sight(clues);
}

std::vector<Edit> hearing_edits(const Hypothesis& guess, const Scope& scope) {
  return Editor(guess, scope).of_hearing();
}

}  // namespace sensebench::fit
