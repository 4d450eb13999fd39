#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/system/native_handle.hpp"

// Child processes, and the messages that pass between one and its parent.

namespace sensebench {

inline constexpr double kNoTimeLimit = std::numeric_limits<double>::infinity();

enum class Delivery : std::uint8_t {
  kDone,
  kClosed,    ///< The other side has ended, or sent something that is no message.
  kTimedOut,  ///< It was silent for the whole limit. Time spent suspended, as by Ctrl-Z, does not count.
};

/// One end of a socket pair, or of a pipe on Windows, that carries whole messages of any bytes. It is of no use after a
/// failed delivery. `gate --against` talks to other releases over it, so its framing must not change.
class Channel {
 public:
  /// In a program that a ChildProcess started, the channel to its parent. From then on the program dies with its
  /// parent, and every process that it starts dies with it. It may fork, so call it before the program starts a thread.
  /// Throws an Error in a program that was started in any other way.
  static Channel to_parent();

  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() { close(); }

  Delivery send(std::string_view message, double limit_s = kNoTimeLimit) const;
  Delivery receive(std::string& message, double limit_s = kNoTimeLimit) const;

 private:
  friend class ChildProcess;
  explicit Channel(NativeHandle end = kNoHandle) : end_(end) {}
  [[noreturn]] static void refuse_without_parent();
  Delivery send_bytes(const void* data, std::size_t bytes, double limit_s) const;
  Delivery receive_bytes(void* data, std::size_t bytes, double limit_s) const;
  void close();

  NativeHandle end_;
};

struct Ending {
  bool clean = false;  ///< It exited with code 0.
  std::string how;     ///< "exited with code 3", "was killed by signal 11 (Segmentation fault)".
};

/// A running program, which the destructor kills. It has no standard input, and all that it prints goes to
/// standard error, where it cannot spoil the parent's output.
class ChildProcess {
 public:
  /// `program` is a path: PATH is not searched. Throws an Error if it cannot be started.
  ChildProcess(const std::filesystem::path& program, std::vector<std::string> arguments);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() { finish(0); }

  const Channel& channel() const { return channel_; }

  /// Closes the channel, gives the program `grace_s` to end by itself, and then kills it. Later calls repeat the
  /// answer.
  Ending finish(double grace_s);

 private:
  Channel channel_;
  NativeHandle process_ = kNoHandle;
  [[maybe_unused]] NativeHandle job_ = kNoHandle;  ///< On Windows, what holds the process and all that it starts.
  std::optional<Ending> ending_;
};

/// For a child that runs code which may crash: discards its output, and leaves no core file.
void expect_to_crash();

/// The file of the running program.
std::filesystem::path own_program();

}  // namespace sensebench
