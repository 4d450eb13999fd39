#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/model/strategy.hpp"

namespace sensebench {

/// Who looked on a tick, and what they perceived. Everyone else holds their last percepts.
struct Looks {
  std::vector<std::uint32_t> observers;  ///< Into Frame::observers.
  std::vector<Percept> percepts;
};

/// Decides whose turn it is to look. Any schedule works with any sight strategy.
class Schedule {
 public:
  Schedule() = default;
  Schedule(const Schedule&) = delete;
  Schedule& operator=(const Schedule&) = delete;
  virtual ~Schedule() = default;

  /// One whole tick of a sense: has the due observers look through `strategy`, and replaces the contents of `looks`.
  Work tick(const Frame& frame, Strategy& strategy, Looks& looks) {
    looks.observers.clear();
    looks.percepts.clear();
    strategy.begin_tick(frame);
    return take_turns(frame, strategy, looks);
  }

 private:
  virtual Work take_turns(const Frame& frame, Strategy& strategy, Looks& looks) = 0;
};

/// Everyone, always. Hearing has no other.
std::unique_ptr<Schedule> make_every_tick();

/// The time from one frame to the next; above 0.
struct Pace {
  double shortest_s = 1.0 / 60;
  double longest_s = 1.0 / 60;
};

/// Each observer `hz` times a second: spread over the ticks, or without `stagger` all on the same one.
std::unique_ptr<Schedule> make_interval(double hz, bool stagger, Pace pace);

/// The longest-waiting observers, until `rays` are spent. Overspending is owed by later ticks; nothing is saved up.
std::unique_ptr<Schedule> make_ray_budget(std::uint64_t rays);

/// The longest time between an observer's looks that never lets it notice a target more than `lag_s` late.
double deadline_period_s(double lag_s, Pace pace);

/// As few observers as keep every lag within `lag_s`, evenly spread.
std::unique_ptr<Schedule> make_deadline(double lag_s, Pace pace);

}  // namespace sensebench
