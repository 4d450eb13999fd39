#pragma once

#include <cstddef>

#include "bench/system/system.hpp"
#include "core/schedule/schedule.hpp"

namespace sensebench {

/// What the timed code gave, tick by tick, kept for the judge in a scratch file. Judging between ticks would empty
/// the caches under the strategy, and keeping it in memory would grow with the length of the run.
class Recording {
 public:
  Recording() : file_(scratch_file()) {}

  void write(const Looks& looks);
  /// A recording can keep the agents, sounds and doors of frames instead.
  void write(const Frame& frame);
  /// Turns from writing to reading, from the start.
  void rewind();
  void read(Looks& looks);
  void read(Frame& frame);

 private:
  File file_;
};

}  // namespace sensebench
