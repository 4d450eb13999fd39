#include "bench/measure/tape.hpp"

#include <cerrno>
#include <cstring>
#include <vector>

#include <fmt/format.h>

#include "core/base/error.hpp"

namespace sensebench {
namespace {

void check_tape(bool worked) {
  if (worked) return;
  throw Error(fmt::format("cannot keep the ticks in a scratch file: {}; free some space, or set TMPDIR to another disk",
                          std::strerror(errno)));
}

template <typename T>
void write_to_tape(std::FILE* file, const std::vector<T>& values) {
  const std::size_t count = values.size();
  check_tape(std::fwrite(&count, sizeof count, 1, file) == 1);
  check_tape(count == 0 || std::fwrite(values.data(), sizeof(T), count, file) == count);
}

template <typename T>
void read_from_tape(std::FILE* file, std::vector<T>& values) {
  std::size_t count = 0;
  check_tape(std::fread(&count, sizeof count, 1, file) == 1);
  values.resize(count);
  check_tape(count == 0 || std::fread(values.data(), sizeof(T), count, file) == count);
}

}  // namespace

void Tape::write(const Looks& looks) {
  write_to_tape(file_.get(), looks.observers);
  write_to_tape(file_.get(), looks.percepts);
}

void Tape::write(const Frame& frame) {
  write_to_tape(file_.get(), frame.observers);
  write_to_tape(file_.get(), frame.targets);
  write_to_tape(file_.get(), frame.sounds);
  write_to_tape(file_.get(), frame.open_doors);
}

void Tape::rewind() { check_tape(std::fflush(file_.get()) == 0 && std::fseek(file_.get(), 0, SEEK_SET) == 0); }

void Tape::read(Looks& looks) {
  read_from_tape(file_.get(), looks.observers);
  read_from_tape(file_.get(), looks.percepts);
}

void Tape::read(Frame& frame) {
  read_from_tape(file_.get(), frame.observers);
  read_from_tape(file_.get(), frame.targets);
  read_from_tape(file_.get(), frame.sounds);
  read_from_tape(file_.get(), frame.open_doors);
}

}  // namespace sensebench
