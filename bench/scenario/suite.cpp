#include "bench/scenario/suite.hpp"

#include <algorithm>
#include <iterator>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "bench/scenario/built_in.hpp"
#include "bench/scenario/level_options.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/scenario/scenario_file.hpp"
#include "bench/scenario/scenario_parts.hpp"
#include "bench/settings/field.hpp"
#include "bench/text/escape.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

struct SettingsFile {
  std::string name;
  std::filesystem::path folder;
  Setting settings;
};

/// A file is looked for in `folder`. A built-in name wins, so that a stray file cannot change what it means.
SettingsFile open_settings(const std::string& source, const std::filesystem::path& folder,
                           const std::string& encoding = {}) {
  std::vector<std::string> names;
  for (const BuiltInFile& file : built_in_files()) {
    if (file.folder != "scenarios" && file.folder != "suites") continue;
    if (file.name == source) return {source, "", parse_toml(file.text, "built-in " + source)};
    names.emplace_back(file.name);
  }
  const std::filesystem::path path = folder / source;
  std::error_code ignored;
  if (source.find_first_of("./\\") == std::string::npos && !std::filesystem::exists(path, ignored)) {
    throw Error(fmt::format("'{}' is no file and no built-in scenario or suite; {}", source, suggest(source, names)));
  }
  constexpr std::uintmax_t kLargestScenario = 16U << 20U;
  if (const std::uintmax_t size = std::filesystem::file_size(path, ignored); !ignored && size > kLargestScenario) {
    throw Error(fmt::format("{} is over 16 MB, too large for a scenario; a level goes after --level", path.string()));
  }
  if (has_level_extension(path))
    throw Error(fmt::format("{0} is a level, not a scenario; use --level {0}", path.string()));
  return {path.stem().string(), path.parent_path(), read_scenario_file(path, encoding)};
}

void anchor_paths(Setting& settings, const std::filesystem::path& folder) {
  for_each_path(settings, [&](std::string& path) {
    if (path.find_first_of("\b\f\n\r\t") != std::string::npos) {
      throw Error(fmt::format("in the path {}, TOML took a backslash for an escape; put it in 'single quotes'",
                              toml_quoted(path)));
    }
    std::ranges::replace(path, '\\', '/');
    path = (folder / path).make_preferred().string();
  });
}

Setting settings_of_case(const SettingsFile& suite, Setting table, const std::string& encoding) {
  const Setting* base = table.find("scenario");
  SettingsFile scenario;
  try {
    scenario = open_settings(base != nullptr ? Field(*base, "scenario").text() : "patrol", suite.folder, encoding);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", (base != nullptr ? *base : table).origin, error.what()));
  }
  if (scenario.settings.find("case") != nullptr) Field(*base, "scenario").reject("that is a suite; name a scenario");
  Setting settings = over_defaults(std::move(scenario.settings), scenario.folder);

  // The suite's own top-level keys hold for all its cases.
  Setting shared{.origin = suite.settings.origin};
  std::ranges::copy_if(suite.settings.items, std::back_inserter(shared.items),
                       [](const Setting& item) { return lower_case(item.key) != "case"; });
  shared.erase("description");
  table.erase("name");
  table.erase("scenario");
  for (Setting* layer : {&shared, &table}) {
    anchor_paths(*layer, suite.folder);
    settings.overlay(*layer);
  }
  return settings;
}

std::vector<Case> cases_of_suite(const SettingsFile& suite, const Field& tables, const std::string& encoding) {
  if (tables.setting().items.size() > kMaxCases)
    tables.reject(fmt::format("a suite has {} cases at most; split it", kMaxCases));
  std::vector<Case> cases;
  std::size_t bytes = 0;
  for (const Field& table : tables.list()) {
    const Field name = Fields(table).require("name");
    if (name.text().empty()) name.reject("give the case a name");
    if (std::ranges::count(cases, name.text(), &Case::name) > 0)
      name.reject("an earlier case has that name; rename one");
    Case& added = cases.emplace_back(Case{.name = name.text()});
    try {
      added.settings = settings_of_case(suite, table.setting(), encoding);
    } catch (const Error& error) {
      added.error = error.what();
    }
    bytes += added.settings.to_toml().size();
    if (bytes > kMaxSuiteBytes)
      name.reject(
          fmt::format("the cases up to here hold over {} MB of settings; split the suite", kMaxSuiteBytes / 1'000'000));
  }
  if (cases.empty()) tables.reject("add a [[case]] table");
  return cases;
}

void filter_cases(std::vector<Case>& cases, const std::string& filter) {
  // A case's own name may hold commas and wildcards.
  if (std::ranges::count(cases, filter, &Case::name) > 0) {
    std::erase_if(cases, [&](const Case& each) { return each.name != filter; });
    return;
  }
  std::vector<std::string> names;
  names.reserve(cases.size());
  for (const Case& each : cases) names.push_back(each.name);
  std::vector<std::string> patterns = split(filter, ',');
  for (std::string& pattern : patterns) {
    const bool whole = pattern.find_first_of("*?") != std::string::npos || std::ranges::count(names, pattern) > 0;
    if (!whole) pattern = fmt::format("*{}*", pattern);
  }
  std::erase_if(cases, [&](const Case& each) { return !matches_any(patterns, each.name); });
  if (cases.empty()) throw Error(fmt::format("--filter: '{}' fits no case; {}", filter, suggest(filter, names)));
}

}  // namespace

void for_each_path(Setting& settings, const std::function<void(std::string&)>& visit) {
  const auto is_named = [](const Setting* key) {
    return key != nullptr && key->type == Setting::Type::kText && !key->text.empty();
  };
  if (Setting* level = settings.find("level"); is_named(level) && !is_generated_level(level->text)) visit(level->text);
  if (Setting* navmesh = settings.find("navmesh"); is_named(navmesh)) visit(navmesh->text);
  Setting* trace = settings.find("trace");
  if (Setting* file = trace != nullptr ? trace->find("file") : nullptr; is_named(file)) visit(file->text);
}

void set_default(Case& each, const std::string& key, double value) {
  const Setting* given = each.settings.find(key);
  if (given == nullptr || given->origin.starts_with("built-in patrol:"))
    each.settings.set(key, Setting::of_number(value, "the default"));
}

Setting over_defaults(Setting file, const std::filesystem::path& folder) {
  Setting settings = open_settings("patrol", "").settings;
  settings.erase("description");
  anchor_paths(file, folder);
  settings.overlay(file);
  return settings;
}

std::vector<Case> read_cases(const CaseChoice& choice) {
  std::string encoding;
  for (const Override& flag : choice.overrides) {
    if (lower_case(flag.path) == "encoding") encoding = read_encoding(&flag.value);
  }
  const SettingsFile file = open_settings(choice.source, "", encoding);
  if (const Setting* plural = file.settings.find("cases")) {
    throw Error(fmt::format("{}: unknown key cases; did you mean 'case'?", plural->origin));
  }
  const Setting* tables = file.settings.find("case");
  std::vector<Case> cases = tables != nullptr
                                ? cases_of_suite(file, Field(*tables, "case"), encoding)
                                : std::vector<Case>{{file.name, over_defaults(file.settings, file.folder)}};
  return choose_cases(std::move(cases), choice);
}

std::vector<Case> choose_cases(std::vector<Case> cases, const CaseChoice& choice) {
  if (choice.filter) filter_cases(cases, *choice.filter);
  for (Case& each : cases) {
    if (!each.error.empty()) continue;
    for (const Override& flag : choice.overrides) each.settings.set(flag.path, flag.value);
  }
  return cases;
}

}  // namespace sensebench
