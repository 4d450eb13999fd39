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

#include "bench/system/supervisor.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// The file descriptor of a child's end of the channel.
constexpr int kChannelDescriptor = 3;

struct MessageHeader {
  std::uint64_t bytes = 0;
  std::uint64_t check =
      ~std::uint64_t{0};  ///< The complement of `bytes`, so that a stray write is not taken for a length.
};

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

Delivery send_bytes(int socket, const void* data, std::size_t bytes, double limit_s) {
  return move_all_bytes(socket, POLLOUT, bytes, limit_s, [&](std::size_t done) {
    return send(socket, static_cast<const char*>(data) + done, bytes - done, MSG_DONTWAIT | MSG_NOSIGNAL);
  });
}

Delivery receive_bytes(int socket, void* data, std::size_t bytes, double limit_s) {
  return move_all_bytes(socket, POLLIN, bytes, limit_s, [&](std::size_t done) {
    return recv(socket, static_cast<char*>(data) + done, bytes - done, MSG_DONTWAIT);
  });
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
    throw Error("this command is for sensebench's own use; `sensebench --help` lists the others");
  }
  fcntl(kChannelDescriptor, F_SETFD, FD_CLOEXEC);
  continue_under_supervisor();
  return Channel(kChannelDescriptor);
}

Delivery Channel::send(std::string_view message, double limit_s) const {
  const MessageHeader header{message.size(), ~std::uint64_t{message.size()}};
  const Delivery delivery = send_bytes(socket_, &header, sizeof header, limit_s);
  return delivery == Delivery::kDone ? send_bytes(socket_, message.data(), message.size(), limit_s) : delivery;
}

Delivery Channel::receive(std::string& message, double limit_s) const {
  MessageHeader header;
  const Delivery delivery = receive_bytes(socket_, &header, sizeof header, limit_s);
  if (delivery != Delivery::kDone) return delivery;
  if (header.check != ~header.bytes) return Delivery::kClosed;
  message.resize(header.bytes);
  return receive_bytes(socket_, message.data(), message.size(), limit_s);
}

void Channel::close() {
  if (socket_ >= 0) ::close(std::exchange(socket_, -1));
}

ChildProcess::ChildProcess(const std::filesystem::path& program, std::vector<std::string> arguments) {
  const auto refusal = [&](int code) {
    return Error(fmt::format("cannot start {}: {}", program.string(), std::strerror(code)));
  };
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) throw refusal(errno);
  channel_.socket_ = sockets[0];
  const Channel far_end(sockets[1]);

  arguments.insert(arguments.begin(), program.string());
  std::vector<char*> words(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, far_end.socket_, kChannelDescriptor);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  const int failure = posix_spawn(&id_, program.c_str(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw refusal(failure);
}

ChildProcess::ChildProcess(const std::function<void(const Channel& parent)>& work) {
  const auto refusal = [] { return Error(fmt::format("cannot start a process: {}", std::strerror(errno))); };
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) throw refusal();
  channel_.socket_ = sockets[0];
  const Channel far_end(sockets[1]);
  id_ = fork();
  if (id_ < 0) throw refusal();
  if (id_ > 0) return;

  // The forked child must run none of the parent's signal handlers and destructors, and leave no core file.
  channel_.close();
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_DUMPABLE, 0);
  const int nowhere = open("/dev/null", O_WRONLY);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  try {
    work(far_end);
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

Ending ChildProcess::finish(double grace_s) {
  if (ending_) return *ending_;
  channel_.close();
  if (const std::optional<int> status = status_within(id_, grace_s)) return ending_.emplace(ending_of(*status));
  // SIGTERM first, so that a supervisor can kill what the program started.
  constexpr double kCleanUpS = 5;
  kill(id_, SIGTERM);
  if (!status_within(id_, kCleanUpS)) {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  return ending_.emplace(Ending{false, "did not end, and was killed"});
}

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

}  // namespace sensebench
