#include "bench/system/posix/supervisor.hpp"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/error.hpp"

namespace sensebench {
namespace {

std::vector<pid_t> own_children() {
  const std::string parent_line = fmt::format("PPid:\t{}", getpid());
  std::vector<pid_t> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const auto id = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
    if (id <= 0) continue;
    std::ifstream status(entry.path() / "status");
    for (std::string line; std::getline(status, line);) {
      if (line == parent_line) children.push_back(id);
    }
  }
  return children;
}

/// A subreaper inherits the children of each descendant that dies, whatever their group or session. So each round
/// kills one generation.
void kill_descendants() {
  for (bool killed = true; killed && waitpid(-1, nullptr, WNOHANG) >= 0;) {
    killed = false;
    for (const pid_t child : own_children()) {
      if (kill(child, SIGKILL) == 0 && waitpid(child, nullptr, 0) == child) killed = true;
    }
  }
}

/// Returns the child's wait status. `signals` are blocked, and any of them but SIGCHLD kills the child.
int wait_for_child(pid_t child, const sigset_t& signals) {
  while (true) {
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == child) return status;
    }
    int signal = 0;
    if (sigwait(&signals, &signal) == 0 && signal != SIGCHLD) kill(child, SIGKILL);
  }
}

[[noreturn]] void end_with_status(int status) {
  if (WIFSIGNALED(status)) {
    prctl(PR_SET_DUMPABLE, 0);  // A second core dump could replace the child's.
    sigset_t none;
    sigemptyset(&none);
    std::signal(WTERMSIG(status), SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    std::raise(WTERMSIG(status));
  }
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

}  // namespace

void continue_under_supervisor() {
  sigset_t signals;
  sigset_t old_mask;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGQUIT}) sigaddset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, &old_mask);
  std::signal(SIGCHLD, SIG_DFL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  const pid_t supervisor = getpid();
  const pid_t child = fork();
  if (child < 0) throw Error(fmt::format("cannot start a process: {}", std::strerror(errno)));
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != supervisor) _exit(EXIT_FAILURE);
    sigprocmask(SIG_SETMASK, &old_mask, nullptr);
    return;
  }
  // The child stays in the terminal's job, for Ctrl-C and Ctrl-Z. The supervisor must outlive a kill of that job.
  setpgid(0, 0);
  const int status = wait_for_child(child, signals);
  kill_descendants();
  end_with_status(status);
}

}  // namespace sensebench
