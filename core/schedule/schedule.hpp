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

}  // namespace sensebench
