#include "bench/results/provenance.hpp"

#include <ctime>

#include <fmt/chrono.h>

#include "bench/system/system.hpp"
#include "bench/text/names.hpp"
#include "core/base/parallel.hpp"
#include "core/base/simd.hpp"
#include "core/rays/rays.hpp"

namespace sensebench {

/// The build generates this.
const char* source_commit();

Provenance provenance() {
  Provenance made_by{.version = SENSEBENCH_VERSION,
                     .commit = source_commit(),
                     .compiler = SENSEBENCH_COMPILER,
                     .flags = SENSEBENCH_FLAGS,
                     .libraries = {{"embree", embree_version()}},
                     .date = fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", fmt::gmtime(std::time(nullptr))),
                     .system = system_name(),
                     .cpu = cpu_name(),
                     .cores = Workers::cores(),
                     .instruction_sets = simd_targets()};
  for (const std::string& library : split(SENSEBENCH_LIBRARIES, ',')) {
    const std::vector<std::string> name_and_version = split(library, '=');
    made_by.libraries[name_and_version.front()] = name_and_version.back();
  }
  return made_by;
}

}  // namespace sensebench
