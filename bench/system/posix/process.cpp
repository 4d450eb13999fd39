#include "bench/system/process.hpp"

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/system/posix/supervisor.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// The file descriptor of a child's end of the channel.
constexpr int kChannelDescriptor = 3;

/// Waits in short slices and counts them, since a clock would run on while the process is suspended.
bool socket_is_ready(int socket, short event, double limit_s) {
  constexpr int kSliceMs = 20;
  pollfd watch{.fd = socket, .events = event};
  for (std::int64_t waited_ms = 0; static_cast<double>(waited_ms) <= limit_s * 1000; waited_ms += kSliceMs) {
    if (poll(&watch, 1, limit_s == kNoTimeLimit ? -1 : kSliceMs) > 0) return true;
  }
  return false;
}

/// Calls `move(done)`, which is send() or recv() of what is left, until all the bytes have gone through.
template <typename Move>
Delivery move_all_bytes(int socket, short event, std::size_t bytes, double limit_s, const Move& move) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t moved = move(done);
    if (moved > 0) {
      done += static_cast<std::size_t>(moved);
    } else if (moved == 0 || (errno != EAGAIN && errno != EINTR)) {
      return Delivery::kClosed;
    } else if (!socket_is_ready(socket, event, limit_s)) {
      return Delivery::kTimedOut;
    }
  }
  return Delivery::kDone;
}

/// The child's wait status, if it ends within the limit.
std::optional<int> status_within(pid_t child, double limit_s) {
  int status = 0;
  for (std::int64_t waited_ms = 0; waitpid(child, &status, WNOHANG) == 0; ++waited_ms) {
    if (static_cast<double>(waited_ms) >= limit_s * 1000) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return status;
}

Ending ending_of(int status) {
  if (WIFEXITED(status)) return {WEXITSTATUS(status) == 0, fmt::format("exited with code {}", WEXITSTATUS(status))};
  return {false, fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))};
}

}  // namespace

Channel Channel::to_parent() {
  ucred maker{};
  socklen_t size = sizeof maker;
  // In this order, a parent that died before the request is noticed too.
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getsockopt(kChannelDescriptor, SOL_SOCKET, SO_PEERCRED, &maker, &size) != 0 || kill(maker.pid, 0) != 0) {
    refuse_without_parent();
  }
  fcntl(kChannelDescriptor, F_SETFD, FD_CLOEXEC);
  continue_under_supervisor();
  return Channel(kChannelDescriptor);
}

Delivery Channel::send_bytes(const void* data, std::size_t bytes, double limit_s) const {
  const auto socket = static_cast<int>(end_);
  return move_all_bytes(socket, POLLOUT, bytes, limit_s, [&](std::size_t done) {
    return ::send(socket, static_cast<const char*>(data) + done, bytes - done, MSG_DONTWAIT | MSG_NOSIGNAL);
  });
}

Delivery Channel::receive_bytes(void* data, std::size_t bytes, double limit_s) const {
  const auto socket = static_cast<int>(end_);
  return move_all_bytes(socket, POLLIN, bytes, limit_s, [&](std::size_t done) {
    return recv(socket, static_cast<char*>(data) + done, bytes - done, MSG_DONTWAIT);
  });
}

void Channel::close() {
  if (end_ != kNoHandle) ::close(static_cast<int>(std::exchange(end_, kNoHandle)));
}

ChildProcess::ChildProcess(const std::filesystem::path& program, std::vector<std::string> arguments) {
  const auto refusal = [&](int code) {
    return Error(fmt::format("cannot start {}: {}", program.string(), std::strerror(code)));
  };
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) throw refusal(errno);
  channel_.end_ = sockets[0];
  const Channel far_end(sockets[1]);

  arguments.insert(arguments.begin(), program.string());
  std::vector<char*> words(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, sockets[1], kChannelDescriptor);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int failure = posix_spawn(&child, program.c_str(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw refusal(failure);
  process_ = child;
}

Ending ChildProcess::finish(double grace_s) {
  if (ending_) return *ending_;
  channel_.close();
  const auto child = static_cast<pid_t>(process_);
  if (const std::optional<int> status = status_within(child, grace_s)) return ending_.emplace(ending_of(*status));
  // SIGTERM first, so that a supervisor can kill what the program started.
  constexpr double kCleanUpS = 5;
  kill(child, SIGTERM);
  if (!status_within(child, kCleanUpS)) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
  }
  return ending_.emplace(Ending{false, "did not end, and was killed"});
}

void expect_to_crash() {
  prctl(PR_SET_DUMPABLE, 0);
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
}

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

}  // namespace sensebench
