#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What depends on the operating system. The folders posix/ and windows/ each hold one form of it.

namespace sensebench {

enum class Shell : std::uint8_t { kPosix, kPowerShell };

/// How this system's users write things.
struct Conventions {
  std::string_view separators;      ///< Of the folders in a path.
  std::string_view library_ending;  ///< ".so"
  Shell shell = Shell::kPosix;
};
Conventions conventions();

/// Call first. From then on text goes out as UTF-8 with the line ends that it has, and a file that outgrows its limit
/// is an ordinary write error.
void prepare_process();

/// Where the user's programs keep their caches, if anywhere.
std::optional<std::filesystem::path> cache_home();

/// None if it is not set, or empty.
std::optional<std::string> environment_variable(const char* name);

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// A file for reading and writing that has no name, and so leaves nothing behind however the process ends.
File scratch_file();

/// Creates a folder in `parent` whose name starts with `prefix` and is new.
std::filesystem::path make_unique_folder(const std::filesystem::path& parent, const std::string& prefix);

/// Runs `action` with Ctrl-C and termination deferred until it returns.
void without_interruption(const std::function<void()>& action);

/// Writes and flushes, and ignores a broken pipe, as after `| head`.
void write_if_heard(std::FILE* stream, std::string_view bytes);

/// One that takes the escape codes for colour and for erasing a line.
bool is_terminal(std::FILE* stream);
/// 80 if `stream` is no terminal.
int terminal_columns(std::FILE* stream);

std::string cpu_name();
std::string system_name();

/// While it lives, holds the calling thread, and the programs that it starts, to the core that it is on. Where the
/// system refuses, it does nothing.
class CorePin {
 public:
  CorePin();
  CorePin(const CorePin&) = delete;
  CorePin& operator=(const CorePin&) = delete;
  ~CorePin();

 private:
  std::vector<unsigned> allowed_before_;
};

}  // namespace sensebench
