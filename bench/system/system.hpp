#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

// What depends on the operating system. This folder holds the POSIX form.

namespace sensebench {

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

/// Turns the signal for a file that outgrows its limit into an ordinary write error.
void report_write_limits_as_errors();

/// Writes and flushes, and ignores a broken pipe, as after `| head`.
void write_if_heard(std::FILE* stream, std::string_view bytes);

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
