#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace sensebench {

/// The build and the machine that figures come from.
struct Provenance {
  std::string version;
  std::string commit;
  std::string compiler;
  std::string flags;
  std::map<std::string, std::string> libraries;
  std::string date;  ///< UTC.
  std::string system;
  std::string cpu;
  std::size_t cores = 0;
  std::vector<std::string> instruction_sets;  ///< Highway's targets; the first is in use.
};

Provenance provenance();

}  // namespace sensebench
