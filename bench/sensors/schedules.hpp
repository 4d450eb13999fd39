#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "bench/scenario/scenario.hpp"
#include "core/schedule/schedule.hpp"

namespace sensebench {

using ScheduleMaker = std::function<std::unique_ptr<Schedule>(Pace)>;

struct ScheduleEntry {
  std::string_view name;
  ScheduleMaker (*configure)(Fields& options, const ReactionBudget& budget);
  std::string_view summary;
  std::string_view options;
};

std::span<const ScheduleEntry> schedule_registry();

/// Throws an Error for an unknown name or option.
ScheduleMaker schedule_for(const Spec& spec, const ReactionBudget& budget);

}  // namespace sensebench
