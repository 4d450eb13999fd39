#include "bench/sensors/recording.hpp"

#include <cerrno>
#include <cstring>
#include <vector>

#include <fmt/format.h>

#include "core/base/error.hpp"

namespace sensebench {
namespace {

void check_recording(bool worked) {
  if (worked) return;
  throw Error(fmt::format("cannot keep the ticks in a scratch file: {}; free some space, or set TMPDIR to another disk",
                          std::strerror(errno)));
}

}  // namespace

void Recording::write_array(const void* values, std::size_t size, std::size_t count) {
  check_recording(std::fwrite(&count, sizeof count, 1, file_.get()) == 1);
  check_recording(count == 0 || std::fwrite(values, size, count, file_.get()) == count);
}

void Recording::rewind() {
  check_recording(std::fflush(file_.get()) == 0 && std::fseek(file_.get(), 0, SEEK_SET) == 0);
}

std::size_t Recording::read_count() {
  std::size_t count = 0;
  read_values(&count, sizeof count, 1);
  return count;
}

void Recording::read_values(void* values, std::size_t size, std::size_t count) {
  check_recording(count == 0 || std::fread(values, size, count, file_.get()) == count);
}

const Looks& RecordedSensor::answer(const Frame& frame) {
  if (frame.tick == 0) recording_.rewind();
  recording_.read(looks_.observers, looks_.percepts);
  return looks_;
}

}  // namespace sensebench
