#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "bench/scenario/suite.hpp"

// Splitting a suite over machines. A case is never split, so the strategies that it compares share a machine.

namespace sensebench {

inline constexpr const char* kShardFile = "shard.json";

struct Shard {
  std::size_t index = 1;  ///< From 1.
  std::size_t count = 1;
  std::vector<std::string> suite;  ///< The names of all its cases, in order.
  std::string fingerprint;         ///< Of their settings and the strategies asked for.
};

/// Leaves in `cases` those of the shard that `text` names, as in "2/4"; they are dealt out like cards. `strategies` is
/// any text that says which were asked for.
Shard deal_shard(const std::string& text, std::vector<Case>& cases, const std::string& strategies);

std::string shard_json(const Shard& shard);

/// The names of the suite's cases, or none if the folders are no shards. Throws an Error unless they are then every
/// shard of one suite, each once.
std::vector<std::string> check_shards(std::span<const std::filesystem::path> folders);

}  // namespace sensebench
