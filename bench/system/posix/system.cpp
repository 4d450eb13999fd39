#include "bench/system/system.hpp"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include <fmt/format.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "core/base/error.hpp"

namespace sensebench {

Conventions conventions() { return {"/", ".so", Shell::kPosix}; }

void prepare_process() { std::signal(SIGXFSZ, SIG_IGN); }

std::optional<std::filesystem::path> cache_home() {
  if (const std::optional<std::string> chosen = environment_variable("XDG_CACHE_HOME")) return *chosen;
  if (const std::optional<std::string> home = environment_variable("HOME")) return *home + "/.cache";
  return std::nullopt;
}

File scratch_file() {
  const std::string folder = environment_variable("TMPDIR").value_or("/tmp");
  std::string name = folder + "/sensebench-XXXXXX";
  const int descriptor = mkstemp(name.data());
  File file(descriptor < 0 ? nullptr : fdopen(descriptor, "w+b"));
  if (!file) {
    throw Error(fmt::format("cannot make a scratch file in {}: {}; set TMPDIR to a folder that you can write to",
                            folder, std::strerror(errno)));
  }
  unlink(name.c_str());
  return file;
}

void without_interruption(const std::function<void()>& action) {
  // A mask would cover this thread alone, and the signal may land on any.
  static volatile std::sig_atomic_t postponed = 0;
  struct Postponement {
    static void note(int signal) { postponed = signal; }
    void (*on_interrupt)(int) = std::signal(SIGINT, note);
    void (*on_terminate)(int) = std::signal(SIGTERM, note);
    void (*on_hang_up)(int) = std::signal(SIGHUP, note);

    ~Postponement() {
      std::signal(SIGINT, on_interrupt);
      std::signal(SIGTERM, on_terminate);
      std::signal(SIGHUP, on_hang_up);
      const int signal = postponed;
      postponed = 0;
      if (signal != 0) std::raise(signal);
    }
  } const postponement;
  action();
}

void write_if_heard(std::FILE* stream, std::string_view bytes) {
  const auto on_closed_pipe = std::signal(SIGPIPE, SIG_IGN);
  std::fwrite(bytes.data(), 1, bytes.size(), stream);
  std::fflush(stream);
  std::signal(SIGPIPE, on_closed_pipe);
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

int terminal_columns(std::FILE* stream) {
  winsize size{};
  return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  utsname names{};
  uname(&names);
  return names.machine;
}

std::string system_name() {
  utsname names{};
  uname(&names);
  return fmt::format("{} {}", names.sysname, names.machine);
}

namespace {

void allow_cores(const std::vector<unsigned>& cores) {
  cpu_set_t set{};
  for (const unsigned core : cores) CPU_SET(core, &set);
  sched_setaffinity(0, sizeof set, &set);
}

}  // namespace

CorePin::CorePin() {
  cpu_set_t set{};
  const int current = sched_getcpu();
  if (current < 0 || sched_getaffinity(0, sizeof set, &set) != 0) return;
  for (unsigned core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) allowed_before_.push_back(core);
  }
  allow_cores({static_cast<unsigned>(current)});
}

CorePin::~CorePin() {
  if (!allowed_before_.empty()) allow_cores(allowed_before_);
}

}  // namespace sensebench
