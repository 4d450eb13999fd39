#include "bench/trace/trace_survey.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "bench/trace/trace_reader.hpp"
#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "core/base/random.hpp"

namespace sensebench {
namespace {

void hash_trace_frame(Hasher& hasher, const TraceFrame& read, const TraceReader& names) {
  const Frame& frame = read.frame;
  hasher.add(frame.time_s).add(frame.observers.size()).add_all<Sound>(frame.sounds);
  for (const Blocker& blocker : frame.blockers) {
    const auto& [axis, w] = blocker.rotation;
    hasher.add(names.name_of(blocker.id)).add(static_cast<int>(blocker.shape));
    hasher.add_all<Vec3>(std::array{blocker.centre, blocker.size, axis, Vec3{w, blocker.see_through_m, 0}});
  }
  for (const std::vector<Agent>* agents : {&frame.observers, &frame.targets, &frame.emitters}) {
    for (const Agent& agent : *agents) {
      hasher.add(names.name_of(agent.id)).add(agent.kind);
      hasher.add_all<Vec3>(std::array{agent.feet, agent.eye, agent.gaze, Vec3{agent.height_m, agent.light, 0}});
    }
  }
  for (const std::vector<Percept>& percepts : read.reports) {
    hasher.add(percepts.size());
    for (const Percept& percept : percepts) hasher.add(pair_key(percept)).add(static_cast<int>(percept.grade));
  }
  for (const auto& [observer, at] : read.beliefs) hasher.add(observer).add_all<Vec3>(std::array{at});
  for (const TraceListing& listing : read.open_doors) hasher.add(listing.text);
}

/// Reservoir sampling (Vitter's algorithm R).
class StandSampler {
 public:
  void offer(Stand stand) {
    constexpr std::size_t kStands = 400;
    const auto slot = static_cast<std::size_t>(random_.unit() * ++offered_);
    if (stands.size() < kStands) {
      stands.push_back(stand);
    } else if (slot < kStands) {
      stands[slot] = stand;
    }
  }
  std::vector<Stand> stands;

 private:
  Random random_{1};
  double offered_ = 0;
};

/// Counts the listings in `sees`, and those of them that the frame before had too.
class RepeatCounter {
 public:
  void add_frame(std::span<const Percept> listed) {
    std::vector<std::uint64_t> keys(listed.size());
    std::ranges::transform(listed, keys.begin(), [](const Percept& percept) { return pair_key(percept); });
    std::ranges::sort(keys);
    listings_ += keys.size();
    repeats_ += static_cast<std::uint64_t>(
        std::ranges::count_if(keys, [&](std::uint64_t key) { return std::ranges::binary_search(before_, key); }));
    before_ = std::move(keys);
  }
  bool hardly_any() const { return 10 * repeats_ < listings_; }

 private:
  std::vector<std::uint64_t> before_;
  std::uint64_t listings_ = 0;
  std::uint64_t repeats_ = 0;
};

void require_both_roles(const TraceSurvey& survey, bool ever_together, const std::string& path) {
  if (survey.ticks == 0) throw Error(fmt::format("{} has no whole row under its header; record again", path));
  if (survey.observers == 0 || (survey.targets == 0 && !survey.any_sound)) {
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
  TraceSurvey survey{.any_sound = !scenario.sounds.empty()};
  Hasher hasher;
  StandSampler sampler;
  RepeatCounter repeats;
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
    survey.any_emitter = survey.any_emitter || !frame.emitters.empty();
    survey.blocker_rows = survey.blocker_rows || !frame.blockers.empty();
    survey.sound_rows = survey.sound_rows || !read->sound_rows.empty();
    const bool anything_to_sense = !frame.targets.empty() || !frame.sounds.empty() || !scenario.sounds.empty();
    ever_together = ever_together || (!frame.observers.empty() && anything_to_sense);
    hash_trace_frame(hasher, *read, reader);
    repeats.add_frame(read->reports[kSees]);
    for (const std::vector<Agent>* agents : {&frame.observers, &frame.targets}) {
      for (const Agent& agent : *agents) {
        if (has_legs(agent, scenario)) sampler.offer({agent.feet, agent.height_m});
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
  survey.sees_is_fleeting = !reader.has(kGains) && repeats.hardly_any();
  survey.hash = hasher.value();
  survey.stands = std::move(sampler.stands);
  return survey;
}

std::optional<std::string> why_too_sparse(const Scenario& scenario) {
  const ReactionBudget& budget = scenario.reaction;
  TraceReader reader(open_trace_table(scenario), scenario);
  double last_s = 0;
  double all_s = 0;
  double gaps_s = 0;
  double longest_s = 0;
  const TraceFrame* read = nullptr;
  for (std::uint32_t tick = 0; tick != scenario.trace->ticks && (read = reader.next()) != nullptr; ++tick) {
    const double step_s = read->frame.time_s - std::exchange(last_s, read->frame.time_s);
    if (tick == 0) continue;
    all_s += step_s;
    if (is_gap(step_s, budget)) gaps_s += step_s;
    longest_s = std::max(longest_s, step_s);
  }
  if (2 * gaps_s <= all_s) return std::nullopt;
  return fmt::format(
      "{}: frames are up to {:.3g} s apart, too far to tell whether a reaction lies in the window of {} to {} s; "
      "record "
      "every frame, or one each {:.3g} s at least, with the time in seconds",
      scenario.trace->file.text, longest_s, budget.earliest_s, budget.latest_s,
      (budget.latest_s - budget.earliest_s) / 2);
}

}  // namespace sensebench
