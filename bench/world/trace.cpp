#include "bench/world/trace.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "bench/input/limits.hpp"
#include "bench/input/names.hpp"
#include "bench/world/pair_limit.hpp"
#include "core/base/error.hpp"

namespace sensebench {

Trace::Trace(const World& world, const Scenario& scenario, TraceSurvey survey)
    : world_(world),
      scenario_(scenario),
      survey_(std::move(survey)),
      reader_(open_trace_table(scenario), scenario),
      anchors_(world.navmesh(), world.walker_rays()),
      timetable_(world.level(), scenario) {
  for (const std::string& name : world.level().doors) {
    doors_.emplace(lower_case(name), static_cast<DoorId>(&name - world.level().doors.data()));
    most_door_words_ = std::max(most_door_words_, words_in(name));
  }
}

const Frame& Trace::next() {
  latest_ = reader_.next();
  if (latest_ == nullptr) throw Error(scenario_.trace->file.text + " changed while it was read; try again");
  Frame& frame = latest_->frame;
  if (has(kOpen)) {
    frame.open_doors.assign(world_.level().doors.size(), 0);
    for (const TraceListing& listing : latest_->open_doors) open_listed_doors(listing, frame.open_doors);
  } else {
    timetable_.set_doors(frame.time_s, frame.open_doors);
  }
  for (std::vector<Agent>* agents : {&frame.observers, &frame.targets}) {
    for (Agent& agent : *agents) {
      if (agent.eye == kUnknownEye) agent.eye = eye_of(agent, world_);
      if (agent.light == kUnknownLight) agent.light = light_on(agent, scenario_.lighting, world_, frame.open_doors);
      agent.anchor = anchors_.find(agent.feet, frame.open_doors);
    }
  }
  require_pairs_fit(world_, frame);
  return frame;
}

void Trace::open_listed_doors(const TraceListing& listing, std::vector<std::uint8_t>& open) const {
  const auto known = [&](std::string_view name) { return doors_.contains(lower_case(name)); };
  std::string_view rest = listing.text;
  for (std::string_view name; !(name = take_name(rest, most_door_words_, known)).empty();) {
    const auto door = doors_.find(lower_case(name));
    if (door == doors_.end()) {
      const std::vector<std::string>& names = world_.level().doors;
      throw Error(
          fmt::format("{0}:{1}: open has '{2}', which is no door; {3}name its mesh group in the scenario's [[doors]], "
                      "or with --set 'doors[{4}].groups={2}'",
                      scenario_.trace->file.text, listing.line, name.substr(0, kMaxTraceIdBytes),
                      names.empty() ? "" : suggest(name, names) + " Or ", scenario_.level.doors.size()));
    }
    open[door->second] = 1;
  }
}

Looks Trace::reports(TraceList list) const {
  Looks looks{std::vector<std::uint32_t>(latest_->frame.observers.size()), latest_->reports[list]};
  std::iota(looks.observers.begin(), looks.observers.end(), 0U);
  return looks;
}

}  // namespace sensebench
