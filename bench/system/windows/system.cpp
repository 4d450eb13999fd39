#include "bench/system/system.hpp"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <random>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <io.h>

#include "bench/system/windows/api.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

constexpr unsigned kCoresInAMask = 64;

HANDLE handle_of_stream(std::FILE* stream) { return windows::handle_of(_get_osfhandle(_fileno(stream))); }

/// The console is the shell's, and outlives us.
void restore_code_page() {
  static const UINT before = GetConsoleOutputCP();
  SetConsoleOutputCP(before);
}

std::recursive_mutex& interruption_mutex() {
  static auto* const mutex = new std::recursive_mutex;  // Never destroyed, as Ctrl-C may come while the program ends.
  return *mutex;
}

/// It runs on a thread of its own.
BOOL WINAPI wait_for_uninterrupted_work(DWORD /*event*/) {
  interruption_mutex().lock();
  restore_code_page();
  return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

void allow_cores(const std::vector<unsigned>& cores) {
  DWORD_PTR mask = 0;
  for (const unsigned core : cores) mask |= DWORD_PTR{1} << core;
  // A child inherits the cores of the process, and not those of a thread.
  SetProcessAffinityMask(GetCurrentProcess(), mask);
}

}  // namespace

Conventions conventions() { return {"/\\", ".dll", Shell::kPowerShell}; }

void prepare_process() {
  for (std::FILE* stream : {stdout, stderr}) {
    _setmode(_fileno(stream), _O_BINARY);
    // Unbuffered, a console would get a character's bytes one by one. Whoever writes also flushes.
    std::setvbuf(stream, nullptr, _IOFBF, 1U << 16U);
  }
  restore_code_page();
  if (GetConsoleOutputCP() != CP_UTF8 && SetConsoleOutputCP(CP_UTF8) != 0) std::atexit(restore_code_page);
  SetConsoleCtrlHandler(wait_for_uninterrupted_work, TRUE);
}

std::optional<std::filesystem::path> cache_home() { return environment_variable("LOCALAPPDATA"); }

File scratch_file() {
  std::error_code ignored;
  const std::filesystem::path folder =
      environment_variable("TMPDIR").value_or(std::filesystem::temp_directory_path(ignored).string());
  const std::filesystem::path path =
      folder / fmt::format("sensebench-{}-{:08x}", GetCurrentProcessId(), std::random_device()());
  // T keeps it in memory if there is room, and D deletes it when it is closed, by a kill too.
  File file(_wfopen(path.c_str(), L"w+bTD"));
  if (!file) {
    throw Error(fmt::format("cannot make a scratch file in {}: {}; set TMPDIR to a folder that you can write to",
                            folder.string(), std::strerror(errno)));
  }
  return file;
}

void without_interruption(const std::function<void()>& action) {
  const std::scoped_lock lock(interruption_mutex());
  action();
}

void write_if_heard(std::FILE* stream, std::string_view bytes) {
  std::fwrite(bytes.data(), 1, bytes.size(), stream);
  std::fflush(stream);
}

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of_stream(stream), &mode) != 0 &&
         SetConsoleMode(handle_of_stream(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

int terminal_columns(std::FILE* stream) {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (GetConsoleScreenBufferInfo(handle_of_stream(stream), &screen) == 0) return 80;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

std::string cpu_name() {
  std::array<char, 256> bytes{};
  auto size = static_cast<DWORD>(bytes.size());
  if (RegGetValueA(HKEY_LOCAL_MACHINE, R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", "ProcessorNameString",
                   RRF_RT_REG_SZ, nullptr, bytes.data(), &size) != ERROR_SUCCESS) {
    return "x86_64";
  }
  std::string name = bytes.data();
  return name.erase(name.find_last_not_of(' ') + 1);
}

std::string system_name() { return "Windows x86_64"; }

CorePin::CorePin() {
  DWORD_PTR allowed = 0;
  DWORD_PTR present = 0;
  if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) == 0 || allowed == 0) return;
  for (unsigned core = 0; core < kCoresInAMask; ++core) {
    if ((allowed >> core & 1U) != 0) allowed_before_.push_back(core);
  }
  allow_cores({static_cast<unsigned>(GetCurrentProcessorNumber())});
}

CorePin::~CorePin() {
  if (!allowed_before_.empty()) allow_cores(allowed_before_);
}

}  // namespace sensebench
