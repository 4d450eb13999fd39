#pragma once

#include <cstdint>
#include <memory>

#include "core/schedule/schedule.hpp"

namespace sensebench::library {

/// The `deadline` schedule, for a game that does not say its frame rate beforehand. It follows the steps that it is
/// given.
class Pacer {
 public:
  explicit Pacer(double lag_s) : lag_s_(lag_s) {}

  void look_now() { everyone_next_ = true; }

  /// One tick of sight, `dt_s` after the last.
  Work tick(const Frame& frame, double dt_s, Strategy& sight, Looks& looks);

 private:
  void follow(double dt_s);
  void adopt(Pace pace);

  double lag_s_;
  std::unique_ptr<Schedule> schedule_;
  std::unique_ptr<Schedule> everyone_ = make_every_tick();
  bool everyone_next_ = true;
  Pace pace_;
  Pace recent_;
  std::uint32_t recent_ticks_ = 0;
};

}  // namespace sensebench::library
