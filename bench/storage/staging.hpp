#pragma once

#include <filesystem>
#include <string>
#include <system_error>

#include "bench/system/system.hpp"

namespace sensebench {

/// A temporary folder for files that are still being written. The destructor removes it, with what is left in it.
class Staging {
 public:
  Staging(const std::filesystem::path& parent, const std::string& prefix) : path_(make_unique_folder(parent, prefix)) {}
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace sensebench
