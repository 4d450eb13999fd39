#include "bench/trace/trace.hpp"

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/frames/pair_limit.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// A game that logs "Door" has one door in mind. A recording, known by its columns, has that name only if it was made
/// when all the groups of one name were one door.
DoorIndex::SharedName shared_door_names_in(const TableReader& table) {
  constexpr std::string_view kRecorded = "time,id,role,kind,x,y,z,fx,fy,fz,ex,ey,ez,height,light,noise,open";
  return fmt::to_string(fmt::join(table.columns(), ",")).starts_with(kRecorded) ? DoorIndex::SharedName::kEveryCopy
                                                                                : DoorIndex::SharedName::kFirstCopy;
}

}  // namespace

Trace::Trace(const World& world, const Scenario& scenario, TraceSurvey survey)
    : world_(world),
      scenario_(scenario),
      survey_(std::move(survey)),
      reader_(open_trace_table(scenario), scenario),
      anchors_(world.navmesh(), world.walker_rays()),
      timetable_(world.level(), scenario),
      doors_(world.level(), shared_door_names_in(open_trace_table(scenario))) {}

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
  for (std::vector<Agent>* agents : {&frame.observers, &frame.targets, &frame.emitters}) {
    for (Agent& agent : *agents) {
      if (agent.eye == kUnknownEye) agent.eye = eye_of(agent, world_);
      if (agent.light == kUnknownLight) agent.light = light_on(agent, scenario_.lighting, world_, frame.open_doors);
      const bool is_sound = agents == &frame.emitters && std::ranges::count(latest_->sound_rows, agent.id) > 0;
      agent.anchor =
          is_sound ? anchors_.below(agent.feet, frame.open_doors) : anchors_.find(agent.feet, frame.open_doors);
    }
  }

  if (frame.tick == 0) before_s_ = frame.time_s - survey_.pace.shortest_s;
  if (!survey_.blocker_rows) props_.set_blockers(frame.time_s, frame.blockers);
  if (!survey_.sound_rows) props_.add_sounds(frame, before_s_, anchors_);
  before_s_ = frame.time_s;
  require_pairs_fit(world_, frame);
  return frame;
}

void Trace::open_listed_doors(const TraceListing& listing, std::vector<std::uint8_t>& open) const {
  const auto known = [&](std::string_view name) { return !doors_.find(name).empty(); };
  std::string_view rest = listing.text;
  for (std::string_view name; !(name = take_name(rest, doors_.most_words(), known)).empty();) {
    const std::span<const DoorId> named = doors_.find(name);
    if (named.empty()) {
      const std::vector<std::string>& names = world_.level().doors;
      throw Error(
          fmt::format("{0}:{1}: open has '{2}', which is no door; {3}name its mesh group in the scenario's [[doors]], "
                      "or with --set 'doors[{4}].groups={2}'",
                      scenario_.trace->file.text, listing.line, name.substr(0, kMaxTraceIdBytes),
                      names.empty() ? "" : suggest(name, names) + " Or ", scenario_.level.doors.size()));
    }
    for (const DoorId door : named) open[door] = 1;
  }
}

}  // namespace sensebench
