#include "bench/report/fit_files.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include "bench/report/starter_scenario.hpp"
#include "bench/report/terminal/fit_report.hpp"
#include "bench/results/table.hpp"
#include "bench/text/escape.hpp"

namespace sensebench {
namespace {

bool is_default_value(const Setting& setting) {
  return setting.type != Setting::Type::kTable &&
         (setting.origin.starts_with("built-in patrol:") || setting.origin == "the default");
}

/// A table's own keys under its heading, and then each table in it.
std::string toml_section(const Setting& table, const std::string& path) {
  std::string keys;
  std::string tables;
  for (const Setting& item : table.items) {
    const std::string key = toml_key(item.key);
    const auto is_table = [](const Setting& each) { return each.type == Setting::Type::kTable; };
    if (is_table(item)) {
      tables += toml_section(item, path.empty() ? key : fmt::format("{}.{}", path, key));
    } else if (is_default_value(item)) {
      continue;
    } else if (item.type == Setting::Type::kList && item.items.size() > 1 && is_table(item.items.front())) {
      keys += key + " = [\n";
      for (const Setting& entry : item.items) keys += fmt::format("  {},\n", entry.to_toml());
      keys += "]\n";
    } else {
      keys += fmt::format("{} = {}\n", key, item.to_toml());
    }
  }
  // An empty table is how a kind is declared.
  const bool has_heading = !path.empty() && (!keys.empty() || table.items.empty());
  return (has_heading ? fmt::format("\n[{}]\n", path) : "") + keys + tables;
}

}  // namespace

std::string fit_table(const Fitting& fitting) {
  const auto cell = [](std::optional<double> number) {
    return number && std::isfinite(*number) ? fmt::format("{:.6g}", *number) : "";
  };
  Sheet sheet{kFitFile, {"kind", "sense", "trait", "fitted", "value", "low", "high", "settled", "bug"}};
  for (const fit::SenseFit& fit : fitting.fits) {
    for (const auto& [trait, interval, doubt] : fit.estimates) {
      sheet.lines.push_back({fitting.kind_names[fit.kind], std::string(name_of(fit.sense)), trait.name, trait.value,
                             cell(trait.number), interval ? cell(interval->low) : "",
                             interval ? cell(interval->high) : "", doubt.empty() ? "true" : "false",
                             trait.bug.empty() ? "false" : "true"});
    }
  }
  return sheet.csv();
}

std::string fitted_scenario_file(const Fitting& fitting, const std::filesystem::path& folder) {
  Setting settings = fitting.fitted.settings;
  for_each_path(settings, [&](std::string& path) { path = path_from(folder, path); });
  settings.erase("version");
  std::string text = "# The rule that `sensebench fit` found in a trace.\n";
  const auto remark = [&](const std::string& line) {
    text += fmt::format("# {}\n", escape_terminal(valid_utf8(line)));
  };
  for (const std::string& finding : fit_findings(fitting)) remark(finding + ".");
  for (const fit::SenseFit& fit : fitting.fits) {
    for (const fit::Estimate& estimate : fit.estimates) {
      if (estimate.doubt.empty()) continue;
      remark(fmt::format("Unsettled for {}: {} ({}, {}).", fitting.kind_names[fit.kind], estimate.trait.name,
                         estimate.trait.value, estimate.doubt));
    }
  }
  return text + "version = 1\n" + toml_section(settings, "");
}

}  // namespace sensebench
