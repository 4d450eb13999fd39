#include "bench/results/shard.hpp"

#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "bench/results/provenance.hpp"
#include "bench/text/json.hpp"
#include "bench/text/names.hpp"
#include "bench/text/numbers.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"
#include "core/base/hash.hpp"

namespace sensebench {
namespace {

std::string suite_fingerprint(std::vector<Case> cases, const std::string& strategies) {
  Hasher hasher;
  for (Case& each : cases) {
    // Machines keep their checkouts in different places.
    for_each_path(each.settings, [](std::string& path) { path = std::filesystem::path(path).filename().string(); });
    hasher.add(each.name).add(each.settings.to_toml());
  }
  return hash_text(hasher.add(strategies).value());
}

std::optional<Shard> read_shard(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / kShardFile;
  if (!std::filesystem::exists(file)) return std::nullopt;
  try {
    const nlohmann::json json = nlohmann::json::parse(read_text(file));
    Shard shard{json.at("shard"), json.at("shards"), json.at("suite"), json.at("fingerprint")};
    if (shard.index >= 1 && shard.index <= shard.count && shard.count <= shard.suite.size()) return shard;
  } catch (const nlohmann::json::exception& error) {
    throw Error(fmt::format("{} is damaged ({}); run that shard again", file.string(), error.what()));
  }
  throw Error(fmt::format("{} names a shard that its suite cannot have; run that shard again", file.string()));
}

}  // namespace

Shard deal_shard(const std::string& text, std::vector<Case>& cases, const std::string& strategies) {
  const std::vector<std::string> parts = split(text, '/');
  const double index = parse_number(parts.front()).value_or(0);
  const double count = parse_number(parts.back()).value_or(0);
  if (parts.size() != 2 || index != std::floor(index) || count != std::floor(count) || index < 1 || index > count) {
    throw Error(fmt::format("--shard {} names no shard; write I/N with I from 1 to N, like 1/4", text));
  }
  if (count > static_cast<double>(cases.size())) {
    throw Error(fmt::format("--shard {0}: a shard would be empty, as there {1}; use {2} at most for N", text,
                            cases.size() == 1 ? "is one case" : fmt::format("are {} cases", cases.size()),
                            cases.size()));
  }
  Shard shard{.index = static_cast<std::size_t>(index),
              .count = static_cast<std::size_t>(count),
              .fingerprint = suite_fingerprint(cases, strategies)};
  for (Case& each : std::exchange(cases, {})) {
    shard.suite.push_back(each.name);
    if ((shard.suite.size() - 1) % shard.count + 1 == shard.index) cases.push_back(std::move(each));
  }
  return shard;
}

std::string shard_json(const Shard& shard) {
  const nlohmann::ordered_json json{{"sensebench", provenance().version},
                                    {"shard", shard.index},
                                    {"shards", shard.count},
                                    {"suite", shard.suite},
                                    {"fingerprint", shard.fingerprint}};
  return json_text(json);
}

std::vector<std::string> check_shards(std::span<const std::filesystem::path> folders) {
  const std::optional<Shard> first = read_shard(folders.front());
  const std::string first_name = folders.front().string();
  std::map<std::size_t, std::string> holders;
  for (const std::filesystem::path& folder : folders) {
    const std::optional<Shard> shard = read_shard(folder);
    if (shard.has_value() != first.has_value()) {
      throw Error(fmt::format("only one of {} and {} is a shard; name the shards of one suite and nothing else",
                              first_name, folder.string()));
    }
    if (!shard) continue;
    if (shard->count != first->count || shard->fingerprint != first->fingerprint) {
      throw Error(fmt::format("{} and {} are shards of different runs; give every shard the same suite, flags and N",
                              first_name, folder.string()));
    }
    if (const auto [holder, is_new] = holders.emplace(shard->index, folder.string()); !is_new) {
      throw Error(fmt::format("shard {}/{} comes twice, in {} and in {}; name it once", shard->index, shard->count,
                              holder->second, folder.string()));
    }
  }
  if (!first) return {};
  std::vector<std::string> missing;
  for (std::size_t index = 1; index <= first->count; ++index) {
    if (!holders.contains(index)) missing.push_back(fmt::format("{}/{}", index, first->count));
  }
  if (missing.empty()) return first->suite;
  throw Error(fmt::format("{} {} {} missing; name the folder of every shard", missing.size() == 1 ? "shard" : "shards",
                          fmt::join(missing, ", "), missing.size() == 1 ? "is" : "are"));
}

}  // namespace sensebench
