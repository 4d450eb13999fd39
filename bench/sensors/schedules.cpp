#include "bench/sensors/schedules.hpp"

#include <array>

#include <fmt/format.h>

#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

ScheduleFactory configure_every_tick(Fields& /*options*/, const ReactionBudget& /*budget*/) { return {}; }

ScheduleFactory configure_interval(Fields& options, const ReactionBudget& /*budget*/) {
  double hz = 10;
  bool stagger = true;
  options.read("hz", hz, Range::from(0.001, 10000));
  options.read("stagger", stagger);
  return {.make = [=](Pace pace) { return make_interval(hz, stagger, pace); }, .is_prompt = false};
}

ScheduleFactory configure_ray_budget(Fields& options, const ReactionBudget& /*budget*/) {
  std::uint64_t rays = 1000;
  options.read("rays", rays, Range::from(1, 1e12));
  return {.make = [=](Pace /*pace*/) { return make_ray_budget(rays); }, .is_prompt = false};
}

ScheduleFactory configure_deadline(Fields& options, const ReactionBudget& budget) {
  double lag_s = budget.spare_s();
  options.read("lag", lag_s, kSeconds);
  // A meter adds up the lags of all its looks, so no lag is safe for it.
  return {.make = [=](Pace pace) { return make_deadline(lag_s, pace); },
          .is_prompt = lag_s <= budget.spare_s() && !budget.is_metered(Sense::kSight)};
}

}  // namespace

std::span<const ScheduleEntry> schedule_registry() {
  static constexpr std::array<ScheduleEntry, 4> kEntries{{
      {"every-tick", configure_every_tick, "everyone looks on every tick"},
      {"interval", configure_interval, "each observer looks so many times a second", "hz=10, stagger=true"},
      {"ray-budget", configure_ray_budget, "the longest-waiting look, until the rays are spent", "rays=1000"},
      {"deadline", configure_deadline, "as few look as keep every reaction in the window",
       "lag=S, by default what the longest delay leaves"},
  }};
  return kEntries;
}

ScheduleFactory schedule_for(const Spec& spec, const ReactionBudget& budget) {
  std::vector<std::string> names;
  for (const ScheduleEntry& entry : schedule_registry()) {
    names.emplace_back(entry.name);
    if (entry.name != lower_case(spec.name)) continue;
    Fields options = spec.fields();
    ScheduleFactory factory = entry.configure(options, budget);
    options.finish();
    return factory;
  }
  throw Error(
      fmt::format("{}: there is no schedule '{}'; {}", spec.options.origin, spec.name, suggest(spec.name, names)));
}

}  // namespace sensebench
