#include <fmt/format.h>

#include "bench/games/deciders/guard.hpp"
#include "bench/scenario/built_in.hpp"
#include "bench/sensors/registry.hpp"
#include "bench/sensors/schedules.hpp"
#include "bench/settings/setting.hpp"
#include "cli/command.hpp"

namespace sensebench {
namespace {

void list_strategies(Sense sense, Console& console) {
  std::vector<std::vector<Span>> rows{{{std::string(name_of(sense))}}};
  for (const StrategyEntry& entry : strategy_registry()) {
    if (entry.sense != sense) continue;
    rows.push_back(
        {{std::string(entry.name)}, {std::string(name_of(entry.claim)), Tone::kFaint}, {std::string(entry.summary)}});
    if (!entry.options.empty()) rows.push_back({{}, {}, {fmt::format("options: {}", entry.options), Tone::kFaint}});
  }
  console.table(rows, 3);
  console.line();
}

void list_schedules(Console& console) {
  std::vector<std::vector<Span>> rows{{{"schedules"}}};
  for (const ScheduleEntry& entry : schedule_registry()) {
    rows.push_back({{std::string(entry.name)}, {std::string(entry.summary)}});
    if (!entry.options.empty()) rows.push_back({{}, {fmt::format("options: {}", entry.options), Tone::kFaint}});
  }
  console.table(rows, 2);
  console.line();
}

void list_deciders(Console& console) {
  std::vector<std::vector<Span>> rows{{{"deciders"}}};
  for (const GuardDecider& decider : guard_deciders())
    rows.push_back({{std::string(decider.name)}, {std::string(decider.summary)}});
  console.table(rows, 2);
  console.line();
}

void list_built_in(const std::string& folder, Console& console) {
  std::vector<std::vector<Span>> rows{{{folder}}};
  for (const BuiltInFile& file : built_in_files(folder)) {
    const Setting settings = parse_toml(file.text, std::string(file.name));
    const Setting* description = settings.find("description");
    rows.push_back({{std::string(file.name)}, {description != nullptr ? description->text : ""}});
  }
  console.table(rows, 2);
  console.line();
}

Exit list_everything(const Arguments& /*arguments*/, Console& console) {
  list_strategies(Sense::kSight, console);
  list_strategies(Sense::kHearing, console);
  list_schedules(console);
  list_deciders(console);
  list_built_in("scenarios", console);
  list_built_in("suites", console);
  console.table({{{"levels"}},
                 {{"town"}, {"streets and roofed buildings; options: size, seed"}},
                 {{"rooms"}, {"one building with stairs; options: size, storeys=3, seed"}},
                 {{"field"}, {"open ground with scattered cover; options: size, seed"}}},
                2);
  return Exit::kPassed;
}

}  // namespace

Command list_command() {
  return {.name = "list",
          .summary = "show the built-in strategies, schedules, scenarios and levels",
          .run = list_everything};
}

}  // namespace sensebench
