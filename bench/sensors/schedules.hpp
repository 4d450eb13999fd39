#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "bench/scenario/scenario.hpp"
#include "core/schedule/schedule.hpp"

namespace sensebench {

struct ScheduleFactory {
  std::function<std::unique_ptr<Schedule>(Pace)> make = [](Pace /*pace*/) { return make_every_tick(); };
  bool is_prompt = true;  ///< By design, it makes no reaction late in a crowd of any size.
};

struct ScheduleEntry {
  std::string_view name;
  ScheduleFactory (*configure)(Fields& options, const ReactionBudget& budget);
  std::string_view summary;
  std::string_view options;
};

std::span<const ScheduleEntry> schedule_registry();

/// Throws an Error for an unknown name or option.
ScheduleFactory schedule_for(const Spec& spec, const ReactionBudget& budget);

}  // namespace sensebench
