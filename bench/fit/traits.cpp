#include "bench/fit/traits.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string_view>

#include <fmt/format.h>

#include "bench/level/import/group_patterns.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench::fit {
namespace {

using enum Quantity;

/// Lower than this, an aim point is taken to be the agent's origin.
constexpr float kAnkleM = 0.25F;
constexpr std::string_view kRayFromFeet = "the ray starts at the feet";
constexpr std::string_view kRayFromFeetAdvice = "start it at the eye, and not at the agent's origin";

struct QuirkText {
  std::string_view name;
  std::string_view clause;
  std::string_view advice;
};

/// In the order of Quirk.
constexpr auto kQuirkTexts = std::to_array<QuirkText>({
    {"gaze", "the gaze is reversed", "check the sign of the forward axis, and of the offset to the target"},
    {"gaze", "the gaze is turned 90° to the left", "check which axis is forward"},
    {"gaze", "the gaze is turned 90° to the right", "check which axis is forward"},
    {"gaze", "the gaze is flattened", "take the angle from the head, which pitches, and not from the body"},
    {"ray", "no ray is cast, so nothing hides a target", "check the ray's mask, and that its result is used"},
    {"ray", "the ray is level, at the height of the eye", "aim it at the target's height too"},
    {"ray", "the ray passes through the backs of faces", "make the colliders or the ray two-sided"},
    {"stance", "a crouch is ignored", "lower the aim points with the target"},
    {"blockers", "blockers stop no ray", "check their layer against the ray's mask"},
    {"blockers", "round blockers count as boxes", "test their shapes, and not their bounds"},
    {"blockers", "blockers do not turn", "apply their rotations"},
    {"smoke", "any smoke stops the ray", "measure the length of the ray inside it"},
    {"smoke", "smoke stops no ray", "measure the length of the ray inside it"},
    {"materials", "materials do not shorten the range", "apply their shares"},
    {"materials", "materials stop the ray as walls do", "apply their shares"},
    {"doors", "shut doors stop nothing", "check the doors' colliders"},
    {"doors", "open doors still count as shut", "move the doors' colliders, or turn them off"},
    {"materials", "every material muffles alike", "apply their shares"},
    {"sounds", "only targets are heard", "report the sounds of observers and of props too"},
});
static_assert(kQuirkTexts.size() == kQuirks);

class TraitList {
 public:
  TraitList(const Hypothesis& guess, const Scope& scope)
      : guess_(guess), scope_(scope), parameters_(parameters_of(guess, scope)) {}

  std::vector<Trait> of_sight() && {
    add_zones();
    for (Trait& trait : traits_) {
      if (trait.name != "zones" && !trait.name.starts_with("near sense")) trait.part_of = "zones";
    }
    add_scale(kRangeScale, "range");
    add_scale(kAngleScale, "angle");
    add_eye_and_aim();
    add_number({kDarkFactor});
    add_timing();
    add_bodies();
    add_layers(guess_.sight.senses, "sees");
    add_walls();
    add_wall_count(guess_.sight.walls);
    add_quirks();
    return std::move(traits_);
  }

  std::vector<Trait> of_hearing() && {
    const HearingRule& rule = guess_.hearing;
    const float share = rule.walls.ordinary_share;
    const auto model = [&](const char* value, const char* clause) { traits_.push_back({"model", value, clause}); };
    if (!rule.direct) {
      model("way round alone", "a sound goes only by the navmesh");
    } else if (share == 1) {
      model("radius", "it hears by radius, through any wall");
    } else if (share == 0) {
      rule.round_corners ? model("way round", "a sound goes round walls, and never through them")
                         : model("straight", "it hears only along a clear line");
    } else {
      rule.round_corners ? model("muffled or way round", "a sound goes through walls, muffled, or round them")
                         : model("muffled", "a sound goes straight, muffled by walls, and never round them");
    }
    traits_.back().is_plain = !rule.round_corners || share == 1;
    add_number({kThroughWalls});
    if (std::ranges::count(rule.walls.translucent(), true) > 0) {
      const bool all = rule.walls.most == Walls::kAll;
      traits_.push_back({.name = "walls that count",
                         .value = all ? "all" : std::to_string(rule.walls.most),
                         .clause = all ? "every wall on the line muffles a sound"
                                       : fmt::format("at most {} muffles a sound", counted(rule.walls.most, "wall")),
                         .is_plain = all});
    }
    add_wall_count(rule.walls);
    if (Trait* acuity = add_number({kAcuity})) acuity->is_plain = rule.acuity == 1;
    add_optional({kMaxRange});
    add_number({kAlertShare});
    if (Trait* ears = add_number({kEyeHeight})) ears->is_plain = true;
    add_layers(rule.senses, "hears");
    add_quirks();
    return std::move(traits_);
  }

 private:
  /// Null if the hypothesis lacks it, or the footage cannot show it.
  Trait* add_number(Parameter parameter, const std::string& owner = "") {
    if (std::ranges::count(parameters_, parameter) == 0) return nullptr;
    const std::string name = owner + std::string(spec_of(parameter.quantity).name);
    const double number = *value_of(parameter, guess_);
    const std::string value = with_unit(number, parameter.quantity);
    return &traits_.emplace_back(Trait{name, value, fmt::format("the {} is {}", name, value), parameter, number});
  }

  void add_optional(Parameter parameter, const std::string& owner = "") {
    if (add_number(parameter, owner) != nullptr) return;
    const std::string name = owner + std::string(spec_of(parameter.quantity).name);
    traits_.push_back({.name = name, .value = "none", .clause = "there is no " + name, .is_plain = true});
  }

  void add_zones() {
    const std::vector<Zone>& zones = guess_.sight.zones;
    const auto ordinary = static_cast<std::uint64_t>(std::ranges::count(zones, false, &Zone::through_walls));
    const bool senses_near = ordinary < zones.size();
    traits_.push_back({.name = "zones",
                       .value = std::to_string(ordinary),
                       .clause = "it has " + counted(ordinary, "zone"),
                       .is_plain = true});
    traits_.push_back(
        {.name = "near sense",
         .value = senses_near ? "yes" : "none",
         .clause = senses_near ? "a near target is sensed through walls" : "no target is sensed through walls",
         .is_plain = !senses_near});
    std::size_t numbered = 0;
    for (std::size_t index = 0; index < zones.size(); ++index) {
      const Zone& zone = zones[index];
      std::string owner = "near sense ";
      if (!zone.through_walls) owner = ordinary == 1 ? "" : fmt::format("zone {} ", ++numbered);
      add_number({kRange, index}, owner);
      add_number({kAngle, index}, owner);
      for (const Quantity quantity : {kVerticalAngle, kWedgeHeight, kKeepRange, kKeepAngle})
        add_optional({quantity, index}, owner);
      if (!scope_.grades) continue;
      const std::string grade(name_of(zone.grade));
      traits_.push_back({.name = owner + "grade",
                         .value = grade,
                         .clause = fmt::format("the {}grade is {}", owner, grade),
                         .is_plain = true});
    }
  }

  void add_scale(Quantity quantity, const char* bound) {
    if (Trait* scale = add_number({quantity}))
      scale->clause = fmt::format("every {} is {} times the scenario's", bound, scale->value);
  }

  void add_eye_and_aim() {
    if (Trait* eye = add_number({kEyeHeight}); eye != nullptr && widen(guess_.sight.eye_height_m) < kKneeM &&
                                               widen(scope_.intended().sight.eye_height_m) >= kKneeM && scope_.stands) {
      eye->clause = fmt::format("{}, as {}", kRayFromFeet, eye->clause);
      eye->bug = kRayFromFeetAdvice;
    }
    if (Trait* ray = add_number({kRayHeight})) {
      ray->clause = kRayFromFeet;
      ray->bug = kRayFromFeetAdvice;
    }
    const std::vector<AimPoint>& points = guess_.sight.aim_points;
    traits_.push_back({.name = "aim points",
                       .value = std::to_string(points.size()),
                       .clause = "it has " + counted(points.size(), "aim point"),
                       .is_plain = true});
    for (std::size_t index = 0; index < points.size(); ++index) {
      const std::string owner = points.size() == 1 ? "" : fmt::format("point {} ", index + 1);
      Trait* aim = add_number({kAimHeight, index}, owner);
      if (aim == nullptr) {
        traits_.push_back(
            {.name = owner + "aim height", .value = "the eye", .clause = "the ray goes to the target's eye"});
      } else if (points.size() == 1 && points.front().offset.y < kAnkleM &&
                 scope_.intended().sight.aim_points.front().offset.y >= kAnkleM) {
        aim->clause = "the ray goes to the target's feet, as " + aim->clause;
        aim->bug = "aim at the chest or the head, and not at the target's origin";
      }
    }
    for (Trait& trait : std::span(traits_).last(points.size())) trait.part_of = "aim points";
    const std::uint32_t least = guess_.sight.min_points;
    traits_.push_back({.name = "points needed",
                       .value = std::to_string(least),
                       .clause = fmt::format("it takes {} to see a target", counted(least, "aim point")),
                       .is_plain = least == 1});
  }

  void add_timing() {
    if (Trait* hold = add_number({kHold})) {
      hold->is_plain = true;
      if (scope_.purpose == Purpose::kDiagnose) {
        hold->clause = "an answer is held for up to " + hold->value;
      } else if (guess_.hold_s == 0) {
        hold->value = "every frame";
        hold->clause = "it looks in every frame";
      } else {
        // Frames that vary in length show the whole interval. Even ones show all but the last frame of it.
        const Pace& pace = scope_.pace;
        const double unseen_s = std::max(2 * pace.shortest_s - pace.longest_s, pace.shortest_s / 4);
        hold->number = std::round(100 * (*hold->number - pace.shortest_s / 2 + unseen_s)) / 100;
        hold->value = with_unit(*hold->number, kHold);
        hold->clause = "it looks every " + hold->value;
      }
    }
    add_optional({kAge});
    if (guess_.age_s == 0) return;
    const char* whose = guess_.observer_is_aged ? "observer and target" : "the target";
    traits_.back().clause = fmt::format("it looks at where {} stood {} before", whose, traits_.back().value);
    traits_.push_back({.name = "old position of", .value = whose, .clause = "", .is_plain = true});
  }

  std::string layer_names(LayerMask layers) const {
    std::vector<std::string> names;
    layers &= scope_.layers;
    for (const Kind& kind : scope_.world->rule().kinds) {
      if ((kind.layer & layers) != 0) names.push_back(kind.name);
      layers &= ~kind.layer;
    }
    return in_a_list(names);
  }

  bool is_every_layer(LayerMask layers) const { return (layers & scope_.layers) == scope_.layers; }

  void add_bodies() {
    const LayerMask bodies = guess_.sight.bodies & scope_.layers;
    Trait& trait = traits_.emplace_back(Trait{"bodies block", "no", "it sees through other agents' bodies"});
    trait.is_plain = bodies == 0;
    if (bodies == 0) return;
    trait.value = is_every_layer(bodies) ? "yes" : layer_names(bodies);
    trait.clause = is_every_layer(bodies) ? "other agents' bodies stop the ray"
                                          : fmt::format("only the bodies of {} stop the ray", trait.value);
  }

  void add_layers(LayerMask senses, const char* verb) {
    const bool all = is_every_layer(senses);
    const std::string value = all ? "every layer" : layer_names(senses);
    traits_.push_back({.name = "senses",
                       .value = value,
                       .clause = fmt::format("it {} {}{}", verb, all ? "" : "only ", value),
                       .is_plain = all});
  }

  bool is_named_as_clear(const std::string& pattern) const {
    return std::ranges::all_of(scope_.world->level().groups, [&](const Group& group) {
      return !fits(group, std::span(&pattern, 1)) || fits(group, scope_.named_as_clear);
    });
  }

  void add_walls() {
    if (guess_.seen_through.empty())
      traits_.push_back(
          {.name = "sees through", .value = "no wall", .clause = "every wall stops the ray", .is_plain = true});
    for (const std::string& pattern : guess_.seen_through) {
      Trait& trait = traits_.emplace_back(Trait{"sees through", pattern, "it sees through " + pattern});
      if (!is_named_as_clear(pattern)) trait.bug = "unless that is glass, check its collider and its layer";
    }
    for (const std::string& pattern : guess_.stopped_by)
      traits_.push_back({"stopped by", pattern, pattern + " stops the ray"});
    if (!guess_.hole) return;
    const Vec3 middle = lerp(guess_.hole->min, guess_.hole->max, 0.5F);
    const std::string place = fmt::format("{:.1f},{:.1f},{:.1f}", middle.x, middle.y, middle.z);
    traits_.push_back({.name = "open wall",
                       .value = place,
                       .clause = "it sees through one wall, at " + place,
                       .bug = "check that the wall has a collider"});
  }

  void add_wall_count(const Walls& walls) {
    traits_.push_back({.name = "a wall is",
                       .value = walls.counts_groups ? "a group" : "a thickness",
                       .clause = walls.counts_groups ? "each mesh group counts as one wall"
                                                     : "walls are counted by their faces, and not by mesh group",
                       .is_plain = !walls.counts_groups});
  }

  void add_quirks() {
    for (std::size_t quirk = 0; quirk < kQuirks; ++quirk) {
      if (!guess_.quirks[quirk]) continue;
      const auto [name, clause, advice] = kQuirkTexts[quirk];
      traits_.push_back({.name = std::string(name),
                         .value = std::string(clause),
                         .clause = std::string(clause),
                         .bug = std::string(advice)});
    }
  }

  const Hypothesis& guess_;
  const Scope& scope_;
  std::vector<Parameter> parameters_;
  std::vector<Trait> traits_;
};

}  // namespace

std::vector<Trait> traits_of(const Hypothesis& guess, const Scope& scope) {
  return scope.sense == Sense::kSight ? TraitList(guess, scope).of_sight() : TraitList(guess, scope).of_hearing();
}

int complexity_of(const Hypothesis& guess, const Scope& scope) {
  return static_cast<int>(std::ranges::count(traits_of(guess, scope), false, &Trait::is_plain));
}

std::vector<Difference> differences(const Hypothesis& found, const Hypothesis& meant, const Scope& scope) {
  const std::vector<Trait> others = traits_of(meant, scope);
  std::vector<Difference> all;
  for (const Trait& trait : traits_of(found, scope)) {
    const auto is_same = [&](const Trait& other) { return other.name == trait.name && other.value == trait.value; };
    if (std::ranges::any_of(others, is_same) || trait.clause.empty()) continue;
    // Where the counts differ, the parts do not pair up.
    if (std::ranges::any_of(all, [&](const Difference& each) { return each.found.name == trait.part_of; })) continue;
    const auto other = std::ranges::find(others, trait.name, &Trait::name);
    if (other != others.end()) {
      all.push_back({trait, *other});
    } else if (!trait.is_plain) {
      all.push_back({trait, std::nullopt});
    }
  }
  return all;
}

std::string with_unit(double value, Quantity quantity) {
  return fmt::format("{:.4g}{}", value, spec_of(quantity).unit);
}

std::string in_words(Interval interval, Quantity quantity) {
  if (!std::isfinite(interval.high)) return "at least " + with_unit(interval.low, quantity);
  return fmt::format("{} to {}", with_unit(interval.low, quantity), with_unit(interval.high, quantity));
}

}  // namespace sensebench::fit
