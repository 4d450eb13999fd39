#include "bench/world/trace.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <numeric>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "bench/input/limits.hpp"
#include "bench/input/names.hpp"
#include "bench/world/pair_limit.hpp"
#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "core/base/random.hpp"

namespace sensebench {
namespace {

TableReader open_trace_table(const Scenario& scenario) {
  const std::string& path = scenario.trace->file.text;
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) {
    throw Error(fmt::format("{} is a pipe or a device, and a trace is read twice; save it as a file first", path));
  }
  return {path, required_trace_columns()};
}

void hash_trace_frame(Hasher& hasher, const TraceFrame& read, const TraceReader& names) {
  const Frame& frame = read.frame;
  hasher.add(frame.time_s).add(frame.observers.size()).add_all<Sound>(frame.sounds);
  for (const std::vector<Agent>* agents : {&frame.observers, &frame.targets}) {
    for (const Agent& agent : *agents) {
      hasher.add(names.name_of(agent.id)).add(agent.kind);
      hasher.add_all<Vec3>(std::array{agent.feet, agent.eye, agent.gaze, Vec3{agent.height_m, agent.light, 0}});
    }
  }
  for (const std::vector<Percept>& percepts : read.reports) {
    hasher.add(percepts.size());
    for (const Percept& percept : percepts) hasher.add(pair_key(percept)).add(static_cast<int>(percept.grade));
  }
  for (const TraceListing& listing : read.open_doors) hasher.add(listing.text);
}

/// Reservoir sampling (Vitter's algorithm R).
class StandSampler {
 public:
  void offer(Vec3 feet) {
    constexpr std::size_t kStands = 400;
    const auto slot = static_cast<std::size_t>(random_.unit() * ++offered_);
    if (stands.size() < kStands) {
      stands.push_back(feet);
    } else if (slot < kStands) {
      stands[slot] = feet;
    }
  }
  std::vector<Vec3> stands;

 private:
  Random random_{1};
  double offered_ = 0;
};

void require_both_roles(const TraceSurvey& survey, bool ever_together, const std::string& path) {
  if (survey.ticks == 0) throw Error(fmt::format("{} has no whole row under its header; record again", path));
  if (survey.observers == 0 || survey.targets == 0) {
    const char* role = survey.observers == 0 ? "observer" : "target";
    throw Error(fmt::format("{0} has no {1}; give some rows the role '{1}' or 'both'", path, role));
  }
  if (!ever_together) {
    throw Error(
        fmt::format("{} never has an observer and a target at one time; write the frame's time, and not the "
                    "clock's, on all the rows of a frame",
                    path));
  }
}

}  // namespace

TraceSurvey survey_trace(const Scenario& scenario, Monitor& monitor) {
  TraceReader reader(open_trace_table(scenario), scenario);
  TraceSurvey survey{.has = {reader.has(kSees), reader.has(kHears), reader.has(kReacts)}};
  Hasher hasher;
  StandSampler sampler;
  bool ever_together = false;
  double last_s = 0;
  const TraceFrame* read = nullptr;
  for (; survey.ticks != scenario.trace->ticks && (read = reader.next()) != nullptr; ++survey.ticks) {
    monitor.progress("reading the trace", 0);
    const Frame& frame = read->frame;
    const double step_s = frame.time_s - std::exchange(last_s, frame.time_s);
    if (survey.ticks == 1) survey.pace = {step_s, step_s};
    if (survey.ticks > 1)
      survey.pace = {std::min(survey.pace.shortest_s, step_s), std::max(survey.pace.longest_s, step_s)};
    survey.observers = std::max(survey.observers, static_cast<std::uint32_t>(frame.observers.size()));
    survey.targets = std::max(survey.targets, static_cast<std::uint32_t>(frame.targets.size()));
    survey.any_sound = survey.any_sound || !frame.sounds.empty();
    ever_together = ever_together || (!frame.observers.empty() && !frame.targets.empty());
    hash_trace_frame(hasher, *read, reader);
    for (const std::vector<Agent>* agents : {&frame.observers, &frame.targets}) {
      for (const Agent& agent : *agents) {
        // A kind whose eye is at its feet is a camera on a wall.
        if (scenario.kinds[agent.kind].kind.sight.eye_height_m > 0) sampler.offer(agent.feet);
      }
    }
  }

  const std::string& path = scenario.trace->file.text;
  for (const std::string& warning : reader.warnings()) monitor.warn(warning);
  require_both_roles(survey, ever_together, path);
  if (survey.pace.shortest_s >= 4) {
    monitor.warn(fmt::format("{}: frames are {:g} s apart or more; check that time is in seconds", path,
                             survey.pace.shortest_s));
  }
  survey.hash = hasher.value();
  survey.stands = std::move(sampler.stands);
  return survey;
}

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
                      "or with --set "
                      "'doors[{4}].groups={2}'",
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
