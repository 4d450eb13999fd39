#include "bench/judge/event_log.hpp"

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/judge/truth.hpp"
#include "bench/text/numbers.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// How long after its cause an event may be logged.
constexpr double kEventDelayS = 0.5;

/// A stretch of frames in which the rule sees a pair, and how `sees` listed the pair in it.
struct SightingSpan {
  double start_s = 0;
  double last_s = 0;
  double regraded_s = 0;  ///< When the rule's grade last changed, which a log may have as an event too.
  Grade grade = Grade::kNone;
  std::uint32_t frames = 0;
  std::uint32_t first_listed = 0;  ///< The number of the frame, from 1; 0 if there is none.
  std::uint32_t events_due = 0;
  bool only_events = true;

  void add_frame(double time_s, Grade by_rule, bool listed) {
    if (++frames == 1) start_s = time_s;
    last_s = time_s;
    if (time_s - regraded_s > kEventDelayS) events_due = 0;
    if (std::exchange(grade, by_rule) != by_rule) {
      regraded_s = time_s;
      ++events_due;
    }
    if (!listed) return;
    if (first_listed == 0) first_listed = frames;
    if (events_due == 0) {
      only_events = false;
    } else {
      --events_due;
    }
  }
};

/// Of the sightings that are long enough to tell an event from a state.
struct SightingCounts {
  std::uint64_t all = 0;
  std::uint64_t listed = 0;
  std::uint64_t as_events = 0;
  double chance = 1;  ///< That listings at random times would have come as early in those as they did.

  void add(const SightingSpan& sighting) {
    if (sighting.last_s - sighting.start_s < 2 * kEventDelayS || sighting.frames < 3) return;
    ++all;
    if (sighting.first_listed == 0) return;
    ++listed;
    if (!sighting.only_events) return;
    ++as_events;
    chance *= static_cast<double>(sighting.first_listed) / sighting.frames;
  }

  /// A sensor that flickers is listed again in a sighting. One that is mostly blind leaves most sightings unlisted, or
  /// lists them at any time.
  bool is_event_log() const { return as_events >= 3 && 5 * as_events >= 4 * all && chance < 1e-3; }
};

SightingCounts count_sightings(const World& world, Trace& trace, Monitor& monitor) {
  const Workers workers(Workers::cores());
  reference::Reference reference(world, workers);
  SightingCounts counts;
  std::unordered_map<std::uint64_t, SightingSpan> open;  // By pair_key().
  std::vector<Percept> by_rule;
  for (std::uint32_t tick = 0; tick < trace.ticks(); ++tick) {
    monitor.progress("reading sees", static_cast<double>(tick) / trace.ticks());
    const Frame& frame = trace.at(tick);
    by_rule = Truth(reference, Sense::kSight, frame, std::nullopt, by_rule).percepts();
    std::vector<Percept> listed = trace.reports(kSees);
    std::ranges::sort(listed);
    for (const Percept& percept : by_rule) {
      open[pair_key(percept)].add_frame(frame.time_s, percept.grade,
                                        find_grade(listed, percept.observer, percept.target).has_value());
    }
    std::erase_if(open, [&](const auto& entry) {
      const bool is_over = entry.second.last_s != frame.time_s || tick + 1 == trace.ticks();
      if (is_over) counts.add(entry.second);
      return is_over;
    });
  }
  return counts;
}

}  // namespace

void check_sees_is_no_event_log(const World& world, Trace& trace, const std::string& path, Monitor& monitor) {
  if (!trace.survey().sees_is_fleeting) return;
  const SightingCounts counts = count_sightings(world, trace, monitor);
  if (counts.is_event_log()) {
    throw Error(fmt::format(
        "{}: sees holds events, and not what is in view: in {} of {} it lists the target as it comes into view, and "
        "not while it stays there. List a target in every frame in which it is seen, or rename the column 'gains' and "
        "add 'loses'",
        path, with_commas(counts.as_events), counted(counts.all, "long sighting")));
  }
  if (counts.listed == 0) return;
  monitor.warn(fmt::format(
      "{}: sees hardly ever lists a target in two frames in a row, and is judged as it stands. If it holds only "
      "events, "
      "use the columns 'gains' and 'loses'; if only the frames with a look, repeat the last answer in the others",
      path));
}

}  // namespace sensebench
