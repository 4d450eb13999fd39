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

template <typename T>
void write_recorded(std::FILE* file, const std::vector<T>& values) {
  const std::size_t count = values.size();
  check_recording(std::fwrite(&count, sizeof count, 1, file) == 1);
  check_recording(count == 0 || std::fwrite(values.data(), sizeof(T), count, file) == count);
}

template <typename T>
void read_recorded(std::FILE* file, std::vector<T>& values) {
  std::size_t count = 0;
  check_recording(std::fread(&count, sizeof count, 1, file) == 1);
  values.resize(count);
  check_recording(count == 0 || std::fread(values.data(), sizeof(T), count, file) == count);
}

}  // namespace

void Recording::write(const Looks& looks) {
  write_recorded(file_.get(), looks.observers);
  write_recorded(file_.get(), looks.percepts);
}

void Recording::write(const Frame& frame) {
  write_recorded(file_.get(), frame.observers);
  write_recorded(file_.get(), frame.targets);
  write_recorded(file_.get(), frame.sounds);
  write_recorded(file_.get(), frame.open_doors);
}

void Recording::rewind() {
  check_recording(std::fflush(file_.get()) == 0 && std::fseek(file_.get(), 0, SEEK_SET) == 0);
}

void Recording::read(Looks& looks) {
  read_recorded(file_.get(), looks.observers);
  read_recorded(file_.get(), looks.percepts);
}

void Recording::read(Frame& frame) {
  read_recorded(file_.get(), frame.observers);
  read_recorded(file_.get(), frame.targets);
  read_recorded(file_.get(), frame.sounds);
  read_recorded(file_.get(), frame.open_doors);
}

}  // namespace sensebench
