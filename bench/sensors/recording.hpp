#pragma once

#include <cstddef>
#include <cstdio>
#include <vector>

#include "bench/sensors/sensor.hpp"
#include "bench/system/system.hpp"

namespace sensebench {

/// Arrays of plain values, kept in a scratch file so that memory does not grow with the length of a run. They are read
/// in the order in which they were written.
class Recording {
 public:
  template <typename... T>
  void write(const std::vector<T>&... arrays) {
    (write_array(arrays.data(), sizeof(T), arrays.size()), ...);
  }
  /// Turns from writing to reading, from the start.
  void rewind();
  template <typename... T>
  void read(std::vector<T>&... arrays) {
    ((arrays.resize(read_count()), read_values(arrays.data(), sizeof(T), arrays.size())), ...);
  }

 private:
  void write_array(const void* values, std::size_t size, std::size_t count);
  std::size_t read_count();
  void read_values(void* values, std::size_t size, std::size_t count);

  File file_ = scratch_file();
};

/// A timed pass, played back for the judge. Judging between timed ticks would empty the caches under the strategy.
class RecordedSensor final : public Sensor {
 public:
  void record(const Looks& looks) { recording_.write(looks.observers, looks.percepts); }
  const Looks& answer(const Frame& frame) override;

 private:
  Recording recording_;
  Looks looks_;
};

}  // namespace sensebench
