#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "bench/system/system.hpp"
#include "bench/text/files.hpp"
#include "core/base/error.hpp"

namespace sensebench::test {

/// An empty folder that goes away with the object.
class TempFolder {
 public:
  TempFolder() : path_(make_unique_folder(std::filesystem::temp_directory_path(), "sensebench-test-")) {}
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return (path_ / name).make_preferred(); }
  std::filesystem::path write(std::string_view name, std::string_view bytes) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    write_file(path_ / name, bytes);
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

inline int set_variable(const char* name, const std::string& value) {
#ifdef _WIN32
  return _putenv_s(name, value.c_str());
#else
  return setenv(name, value.c_str(), 1);
#endif
}

/// The folder of third-party levels and answers, or an empty path.
inline std::filesystem::path outside_data() {
  const char* folder = std::getenv("SENSEBENCH_DATA");
  return folder == nullptr ? "" : folder;
}

#define SKIP_WITHOUT_OUTSIDE_DATA() \
  if (::sensebench::test::outside_data().empty()) GTEST_SKIP() << "SENSEBENCH_DATA is not set"

/// The message of the Error that `action` throws.
template <typename Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace sensebench::test
