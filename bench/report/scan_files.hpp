#pragma once

#include "bench/jobs/scanning.hpp"
#include "bench/storage/result_folder.hpp"

namespace sensebench {

/// watched.csv, way.csv and sound.csv: those that the scan has something for.
FileSet ground_files(const Scan& scan);

}  // namespace sensebench
