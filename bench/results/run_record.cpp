#include "bench/results/run_record.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bench/results/provenance.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/scenario/suite.hpp"
#include "bench/sensors/plugin/label.hpp"
#include "bench/settings/field.hpp"
#include "bench/storage/project_paths.hpp"
#include "bench/text/json.hpp"
#include "bench/text/names.hpp"
#include "bench/text/numbers.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

using RecordJson = nlohmann::ordered_json;

/// Rises when some level file comes to give other triangles, another navmesh or another crowd than it did.
constexpr int kLevelReading = 2;

RecordJson json_of(const Setting& setting) {
  using enum Setting::Type;
  if (setting.type == kText) return setting.text;
  if (setting.type == kSwitch) return setting.number != 0;
  if (setting.type == kNumber) {
    const bool whole = setting.number == std::floor(setting.number) && std::abs(setting.number) <= 1e15;
    return whole ? RecordJson(static_cast<std::int64_t>(setting.number)) : RecordJson(setting.number);
  }
  RecordJson json = setting.type == kList ? RecordJson::array() : RecordJson::object();
  for (const Setting& item : setting.items)
    (setting.type == kList ? json.emplace_back() : json[item.key]) = json_of(item);
  return json;
}

Setting setting_of(const RecordJson& json, const std::string& origin) {
  if (json.is_string()) return Setting::of_text(json.get<std::string>(), origin);
  if (json.is_number()) return Setting::of_number(json.get<double>(), origin);
  if (json.is_boolean())
    return {.type = Setting::Type::kSwitch, .origin = origin, .number = json.get<bool>() ? 1.0 : 0.0};
  Setting setting{.type = json.is_array() ? Setting::Type::kList : Setting::Type::kTable, .origin = origin};
  for (const auto& item : json.items()) {
    setting.items.push_back(setting_of(item.value(), origin));
    if (json.is_object()) setting.items.back().key = item.key();
  }
  return setting;
}

RecordJson json_of(const Comparison& comparison) {
  RecordJson rows = RecordJson::array();
  for (const Row& row : comparison.rows) {
    rows.push_back({{"sense", row.key.sense},
                    {"strategy", row.key.strategy},
                    {"schedule", row.key.schedule},
                    {"claim", name_of(row.claim)}});
  }
  RecordJson json{{"level", comparison.level},
                  {"agents", comparison.agents},
                  {"crowd", comparison.crowd},
                  {"targets", comparison.targets},
                  {"ticks", comparison.ticks},
                  {"triangles", comparison.triangles},
                  {"level_hash", hash_text(comparison.level_hash)},
                  {"navmesh_hash", hash_text(comparison.navmesh_hash)},
                  {"rows", rows}};
  if (comparison.trace_hash) json["trace_hash"] = hash_text(*comparison.trace_hash);
  return json;
}

Comparison comparison_of(const RecordJson& json, const std::string& case_name) {
  const auto hash_at = [&](const char* key) {
    return std::stoull(json.at(key).get<std::string>().substr(1), nullptr, 16);
  };
  Comparison comparison{.level = json.at("level"),
                        .agents = json.at("agents"),
                        .crowd = json.at("crowd"),
                        .targets = json.at("targets"),
                        .ticks = json.at("ticks"),
                        .triangles = json.at("triangles"),
                        .level_hash = hash_at("level_hash"),
                        .navmesh_hash = hash_at("navmesh_hash")};
  if (json.contains("trace_hash")) comparison.trace_hash = hash_at("trace_hash");
  for (const RecordJson& row : json.at("rows")) {
    Row& added = comparison.rows.emplace_back(Row{.key = {case_name, comparison.level, row.at("sense"),
                                                          row.at("strategy"), row.at("schedule"), comparison.agents}});
    for (const Claim claim : {Claim::kExact, Claim::kYardstick}) {
      if (row.at("claim").get<std::string>() == name_of(claim)) added.claim = claim;
    }
  }
  return comparison;
}

/// Rewrites a case's settings so that they name no folder outside the project. A file that lies there keeps its name
/// alone. Returns for each path in turn the key of its place, or null if it needs none.
RecordJson hide_outside_folders(Setting& settings) {
  RecordJson places = RecordJson::array();
  for_each_path(settings, [&](std::string& path) {
    const std::optional<std::filesystem::path> inside = path_in_project(path);
    places.push_back(inside ? RecordJson() : RecordJson(remember_path(path)));
    path = inside.value_or(std::filesystem::path(path).filename()).generic_string();
  });
  const std::function<void(Setting&)> label_plugins = [&](Setting& setting) {
    if (lower_case(setting.key) != "reason") setting.text = plugin::label_of(setting.text);
    for (Setting& item : setting.items) label_plugins(item);
  };
  for (const char* key : {"run", "limits", "waivers"}) {
    if (Setting* table = settings.find(key)) label_plugins(*table);
  }
  return places;
}

std::vector<std::string> shareable_messages(std::vector<std::string> messages) {
  for (std::string& message : messages) message = without_outside_folders(message);
  return messages;
}

/// A path holds from the run's working folder, which the record gives from the result folder so that the two can move
/// together. Where the result folder moved alone, or a place is not known here, today's working folder is the best
/// guess.
void relocate_paths(Setting& settings, const RecordJson& places, const std::filesystem::path& working_folder) {
  std::size_t index = 0;
  for_each_path(settings, [&](std::string& path) {
    std::filesystem::path found = working_folder / path;
    if (index < places.size() && places.at(index).is_string()) found = recall_path(places.at(index)).value_or(path);
    ++index;
    std::error_code ignored;
    if (std::filesystem::exists(found, ignored)) path = path_in_project(found).value_or(found).string();
  });
}

std::filesystem::path working_folder_of(const RecordJson& json, const std::filesystem::path& folder) {
  if (json.contains("working_place")) return recall_path(json.at("working_place")).value_or(".");
  std::error_code ignored;
  return std::filesystem::weakly_canonical("." / folder / json.value("working_folder", "."), ignored);
}

Results results_of(const RecordJson& json, const std::filesystem::path& file) {
  if (json.at("format_version").get<int>() > kResultFormatVersion) {
    throw Error(fmt::format("{} has format {}, and this sensebench reads up to {}; upgrade it", file.string(),
                            json.at("format_version").get<int>(), kResultFormatVersion));
  }
  Results results{.command = json.at("command")};
  const std::filesystem::path working_folder = working_folder_of(json, file.parent_path());
  for (const RecordJson& each : json.at("cases")) {
    CaseResult& result = results.cases.emplace_back(
        CaseResult{.name = each.at("name"), .settings = setting_of(each.at("settings"), file.string())});
    relocate_paths(result.settings, each.value("places", RecordJson::array()), working_folder);
    for (const RecordJson& comparison : each.at("heats"))
      result.comparisons.push_back(comparison_of(comparison, result.name));
  }
  json.at("errors").get_to(results.findings.errors);
  json.at("failures").get_to(results.findings.failures);
  json.at("doubts").get_to(results.findings.inconclusive);
  results.findings.warnings = json.value("warnings", std::vector<std::string>{});
  json.at("notes").get_to(results.findings.notes);
  results.findings.diagnoses = json.value("diagnoses", std::vector<std::string>{});
  return results;
}

int level_reading_of(const std::string& record) {
  return RecordJson::parse(decode_text(record)).value("level_reading", 1);
}

}  // namespace

std::string run_json(const Results& results, const std::filesystem::path& folder) {
  RecordJson cases = RecordJson::array();
  bool any_path = false;
  for (CaseResult result : results.cases) {
    const RecordJson places = hide_outside_folders(result.settings);
    any_path = any_path || std::ranges::any_of(places, &RecordJson::is_null);
    RecordJson comparisons = RecordJson::array();
    for (const Comparison& comparison : result.comparisons) comparisons.push_back(json_of(comparison));
    cases.push_back({{"name", result.name}, {"settings", json_of(result.settings)}, {"heats", comparisons}});
    if (std::ranges::any_of(places, &RecordJson::is_string)) cases.back()["places"] = places;
  }
  const Provenance made_by = provenance();
  RecordJson json{{"format_version", kResultFormatVersion},
                  {"sensebench", made_by.version},
                  {"level_reading", kLevelReading},
                  {"command", results.command},
                  {"date", made_by.date},
                  {"commit", made_by.commit},
                  {"compiler", made_by.compiler},
                  {"flags", without_outside_folders(made_by.flags)},
                  {"libraries", made_by.libraries},
                  {"system", made_by.system},
                  {"cpu", made_by.cpu},
                  {"cores", made_by.cores},
                  {"instruction_sets", made_by.instruction_sets},
                  {"cases", cases},
                  {"errors", shareable_messages(results.findings.errors)},
                  {"failures", shareable_messages(results.findings.failures)},
                  {"doubts", shareable_messages(results.findings.inconclusive)},
                  {"warnings", shareable_messages(results.findings.warnings)},
                  {"notes", shareable_messages(results.findings.notes)},
                  {"diagnoses", shareable_messages(results.findings.diagnoses)}};
  std::error_code ignored;
  const std::filesystem::path whole_folder =
      std::filesystem::weakly_canonical(std::filesystem::absolute(folder), ignored);
  if (any_path && path_in_project(whole_folder)) {
    json["working_folder"] = std::filesystem::current_path().lexically_relative(whole_folder).generic_string();
  } else if (any_path) {
    json["working_place"] = remember_path(std::filesystem::current_path());
  }
  return json_text(json);
}

Results read_run_record(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / "run.json";
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) {
    throw Error(
        fmt::format("{} has no run.json, so it holds no finished run; name a folder that sensebench wrote with --out",
                    folder.string()));
  }
  return parse_run_record(read_text(file), file);
}

Results parse_run_record(const std::string& text, const std::filesystem::path& file) {
  const auto shallow = [](int depth, RecordJson::parse_event_t /*event*/, RecordJson& /*value*/) {
    if (depth > 64) throw std::invalid_argument("it is nested too deeply");
    return true;
  };
  try {
    return results_of(RecordJson::parse(text, shallow), file);
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    throw Error(fmt::format("{} is damaged ({}); restore it, or make the results again", file.string(), error.what()));
  }
}

std::vector<std::string> provenance_in_words(const std::string& text) {
  const RecordJson record = RecordJson::parse(text);
  std::vector<std::string> lines;
  for (const RecordJson& part : record.value("parts", RecordJson::array({record}))) {
    const auto word = [&](const char* key) {
      const RecordJson value = part.contains(key) ? part.at(key) : RecordJson("?");
      return value.is_string() ? value.get<std::string>() : value.dump();
    };
    lines.push_back(fmt::format("{} · sensebench {} ({}) · {} · {} · {}, {} cores", word("date"), word("sensebench"),
                                word("commit"), word("compiler"), word("system"), word("cpu"), word("cores")));
  }
  return lines;
}

bool has_coarser_causes(const std::string& text) {
  // The finer causes came in the same release as the second reading.
  return level_reading_of(text) < 2;
}

bool reads_levels_otherwise(const std::string& text) { return level_reading_of(text) < kLevelReading; }

void require_recorded_files(const Case& each) {
  const Setting* trace = each.settings.find("trace");
  for (const auto& [file, flag] : {std::pair(each.settings.find("level"), "--level"),
                                   {each.settings.find("navmesh"), "--navmesh"},
                                   {trace != nullptr ? trace->find("file") : nullptr, "--trace"}}) {
    if (file == nullptr || file->type != Setting::Type::kText || !file->origin.ends_with("run.json")) continue;
    std::error_code ignored;
    if (is_generated_level(file->text) || std::filesystem::exists(file->text, ignored)) continue;
    throw Error(fmt::format("{}: {} was played with {}, and there is no such file here; say where it is with {}",
                            file->origin, each.name, file->text, flag));
  }
}

std::vector<Case> recorded_cases(const Results& record) {
  std::vector<Case> cases;
  for (const CaseResult& result : record.cases) {
    if (result.comparisons.empty()) continue;
    Case& added = cases.emplace_back(Case{result.name, result.settings});
    added.settings.erase("run");
  }
  return cases;
}

}  // namespace sensebench
