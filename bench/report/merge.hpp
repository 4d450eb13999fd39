#pragma once

#include <filesystem>
#include <span>

#include "bench/results/results.hpp"
#include "bench/storage/result_folder.hpp"

namespace sensebench {

struct Merged {
  Results record;  ///< As read_run_record() gives it.
  FileSet files;   ///< run.json, benchmark.json, the tables and the pictures.
};

/// The results of the folders as one run would have written them to `destination`. Throws an Error for a missing or
/// doubled shard, a row that comes twice (but for the reference's in `simulate`), and a case that is not the same in
/// two folders.
Merged merge_results(std::span<const std::filesystem::path> folders, const std::filesystem::path& destination);

}  // namespace sensebench
