#include "bench/fit/parameters.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <utility>

namespace sensebench::fit {
namespace {

using enum Quantity;

constexpr double kTallestM = 2.6;

/// Where a hypothesis keeps a parameter, or null if it has none such.
template <typename Guess>
auto slot_of(Parameter parameter, Guess& guess) -> decltype(&guess.age_s) {
  const auto [quantity, index] = parameter;
  const auto if_set = [](auto& value) { return value ? &*value : nullptr; };
  const auto if_so = [](bool is_there, auto& value) { return is_there ? &value : nullptr; };
  if (quantity <= kKeepAngle && index >= guess.sight.zones.size()) return nullptr;
  if (quantity == kAimHeight && index >= guess.sight.aim_points.size()) return nullptr;
  auto& zones = guess.sight.zones;
  auto& share = guess.hearing.walls.ordinary_share;
  switch (quantity) {
    case kRange: return &zones[index].range_m;
    case kAngle: return &zones[index].angle_deg;
    case kVerticalAngle: return if_set(zones[index].vertical_deg);
    case kWedgeHeight: return if_so(zones[index].shape == Shape::kWedge, zones[index].height_m);
    case kKeepRange: return if_so(zones[index].keep_range_m > 0, zones[index].keep_range_m);
    case kKeepAngle: return if_so(zones[index].keep_angle_deg > 0, zones[index].keep_angle_deg);
    case kAimHeight: return if_so(!guess.sight.aim_points[index].at_eye, guess.sight.aim_points[index].offset.y);
    case kEyeHeight:
    case kLift:
    case kTilt: return &guess.sight.eye_height_m;
    case kRayHeight: return if_set(guess.ray_height_m);
    case kDarkFactor: return &guess.sight.dark_factor;
    case kRangeScale: return if_so(guess.range_scale != 1, guess.range_scale);
    case kAngleScale: return if_so(guess.angle_scale != 1, guess.angle_scale);
    case kAge: return if_so(guess.age_s > 0, guess.age_s);
    case kHold: return &guess.hold_s;
    case kTrade:
    case kAcuity: return &guess.hearing.acuity;
    case kThroughWalls: return if_so(guess.hearing.direct && share > 0 && share < 1, share);
    case kMaxRange: return if_so(std::isfinite(guess.hearing.max_range_m), guess.hearing.max_range_m);
    case kAlertShare: return &guess.hearing.alert_share;
  }
  return nullptr;
}

}  // namespace

const QuantitySpec& spec_of(Quantity quantity) {
  static constexpr auto kSpecs = std::to_array<QuantitySpec>({
      {"range", " m", 0.005, 0.05, 0.5},
      {"angle", "°", 0.02, 0.5, 2},
      {"vertical angle", "°", 0.02, 1, 2},
      {"wedge height", " m", 0.005, 0.03, 0.2},
      {"lose-sight range", " m", 0.005, 0.05, 0.5},
      {"lose-sight angle", "°", 0.02, 0.5, 2},
      {"aim height", " m", 0.002, 0.03, 0.15, 5},
      {"eye height", " m", 0.002, 0.03, 0.15, 5},
      {"ray's height", " m", 0.002, 0.03, 0.15},
      {"dark factor", "", 0.001, 0.01, 0.05},
      {"scale of the ranges", "", 0.001, 0.01, 0.1},
      {"scale of the angles", "", 0.001, 0.01, 0.1},
      {"position age", " s", 0.001, 0.01, 0.05, 4},
      {"look interval", " s", 0.002, 0.01, 0.1},
      {"", "", 0.002, 0, 0, 4},
      {"", "", 0.002, 0, 0, 4},
      {"acuity", "", 0.001, 0.005, 0.05},
      {"share left by a wall", "", 0.001, 0.01, 0.05},
      {"greatest range", " m", 0.005, 0.05, 0.5},
      {"alert share", "", 0.001, 0.01, 0.05},
      {"", "", 0.001},
  });
  static_assert(kSpecs.size() == static_cast<std::size_t>(kTrade) + 1);
  return kSpecs[static_cast<std::size_t>(quantity)];
}

std::vector<Parameter> parameters_of(const Hypothesis& guess, const Scope& scope) {
  std::vector<Parameter> parameters;
  const auto add = [&](bool shows, std::initializer_list<Quantity> quantities, std::size_t index = 0) {
    for (const Quantity quantity : quantities) {
      if (shows && value_of({quantity, index}, guess)) parameters.push_back({quantity, index});
    }
  };
  if (scope.sense == Sense::kHearing) {
    add(true, {kAcuity, kThroughWalls, kMaxRange});
    add(scope.purpose == Purpose::kFit && value_of({kThroughWalls}, guess), {kTrade});
    add(scope.grades, {kAlertShare});
    add(!scope.eye_is_known && guess.hearing.direct && guess.hearing.walls.ordinary_share < 1, {kEyeHeight});
    return parameters;
  }
  for (std::size_t zone = 0; zone < guess.sight.zones.size(); ++zone)
    add(true, {kRange, kAngle, kVerticalAngle, kWedgeHeight, kKeepRange, kKeepAngle}, zone);
  add(!scope.eye_is_known, {kEyeHeight});
  for (std::size_t point = 0; point < guess.sight.aim_points.size(); ++point) add(true, {kAimHeight}, point);
  add(!scope.eye_is_known && scope.purpose == Purpose::kFit && value_of({kAimHeight}, guess), {kLift, kTilt});
  add(scope.any_dark, {kDarkFactor});
  add(true, {kRayHeight, kRangeScale, kAngleScale, kAge});
  add(scope.lag_s.has_value(), {kHold});
  return parameters;
}

Interval domain_of(Parameter parameter, const Hypothesis& guess, const Scope& scope) {
  // A lose-sight bound, or an age, starts where it first makes a difference to a game.
  constexpr double kLeastKeep = 1.02;
  const double eye_m = widen(guess.sight.eye_height_m);
  const double aim_m = value_of({kAimHeight}, guess).value_or(0);
  Interval eye{0, std::max(kTallestM, 2 * widen(scope.intended().sight.eye_height_m))};
  // An eye at the feet is another form, which must pay its price: it mimics too many other faults.
  if (scope.purpose == Purpose::kFit && scope.stands)
    (eye_m < kKneeM ? eye.high : eye.low) = eye_m < kKneeM ? kKneeM - 0.05 : kKneeM + 0.05;
  const auto beyond = [](float bound, double most) {
    return Interval{std::min(kLeastKeep * widen(bound), most), most};
  };
  switch (parameter.quantity) {
    // Far below its lose-sight bound, a bound would excuse the rule from saying when anything is first seen.
    case kRange: return {std::max(0.1, widen(guess.sight.zones[parameter.index].keep_range_m) / 4), scope.reach_m};
    case kAngle: return {std::max(1.0, widen(guess.sight.zones[parameter.index].keep_angle_deg) / 8), 360};
    case kMaxRange: return {0.1, scope.reach_m};
    case kVerticalAngle: return {1, 180};
    case kWedgeHeight: return {0.1, 20};
    case kKeepRange: return beyond(guess.sight.zones[parameter.index].range_m, scope.reach_m);
    case kKeepAngle: return beyond(guess.sight.zones[parameter.index].angle_deg, 360);
    case kAimHeight: return {0, kTallestM};
    case kEyeHeight: return eye;
    case kRayHeight: return {0, kKneeM};
    case kLift: return {std::max(eye_m - aim_m, eye.low), std::min(eye_m + kTallestM - aim_m, eye.high)};
    case kTilt: return {std::max(eye_m + aim_m - kTallestM, eye.low), std::min(eye_m + aim_m, eye.high)};
    case kRangeScale:
    case kAngleScale: return {0.1, 4};
    case kAge: return {std::min(scope.pace.shortest_s / 2, 0.5), 1};
    case kHold: return {0, std::max(2.0, 2 * scope.lag_s.value_or(0))};
    case kAcuity: return {0.01, std::isfinite(guess.hearing.max_range_m) ? 1000.0 : 20.0};
    case kThroughWalls: return {0.1, 0.95};
    case kTrade: {
      const double reach = widen(guess.hearing.acuity * guess.hearing.walls.ordinary_share);
      return {reach / 0.95, reach / 0.1};
    }
    case kDarkFactor:
    case kAlertShare: return {0, 1};
  }
  return {};
}

std::optional<double> value_of(Parameter parameter, const Hypothesis& guess) {
  const float* slot = slot_of(parameter, guess);
  return slot != nullptr ? std::optional(widen(*slot)) : std::nullopt;
}

Hypothesis with_value(Hypothesis guess, Parameter parameter, double value, const Scope& scope) {
  if (parameter.quantity == kThroughWalls) {
    const Walls& intended = scope.intended().hearing.walls;
    for (std::size_t group = 0; group < intended.shares.size(); ++group) {
      if (intended.shares[group] == intended.ordinary_share) guess.hearing.walls.shares[group] = narrow(value);
    }
    guess.hearing.walls.ordinary_share = narrow(value);
    return guess;
  }
  if (parameter.quantity == kTrade) {
    const double share = widen(guess.hearing.acuity * guess.hearing.walls.ordinary_share) / value;
    guess = with_value(std::move(guess), {kThroughWalls}, share, scope);
  }
  const float rise_m = narrow(value) - guess.sight.eye_height_m;
  if (parameter.quantity == kLift) guess.sight.aim_points.front().offset.y += rise_m;
  if (parameter.quantity == kTilt) guess.sight.aim_points.front().offset.y -= rise_m;
  if (float* slot = slot_of(parameter, guess)) *slot = narrow(value);
  return guess;
}

}  // namespace sensebench::fit
