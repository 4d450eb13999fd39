#include "bench/trace/trace_columns.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include <fmt/format.h>

#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

struct ReportColumn {
  std::string_view name;
  std::string_view synonyms;
  std::string_view unrelated;  ///< Words that are one letter away, and mean something else.
};

constexpr std::array kReportColumns{
    ReportColumn{"sees", "seen saw seeing sight sights sighted sightings vision visible spotted",
                 "seed seeds seek seeks secs sets"},
    ReportColumn{"hears", "heard hearing audible", "heads heals hearts heats fears gears years"},
    ReportColumn{"reacts", "reacted reacting reaction reactions", "rects"}};

bool is_among(std::string_view word, std::string_view words) { return std::ranges::count(split(words, ' '), word) > 0; }

/// "seen" for `seen_ids`, `SeenTargets` or `is-seen`.
std::string heading_stem(std::string_view heading) {
  std::string stem(heading.substr(0, heading.find("\uFFFD")));
  std::erase_if(stem, [](char letter) { return letter < 'a' || letter > 'z'; });
  for (const std::string& filler : split(
           "currently is can has did to list names ids id targets target players player actors agents enemies", ' ')) {
    if (stem.starts_with(filler)) stem.erase(0, filler.size());
    if (stem.ends_with(filler)) stem.resize(stem.size() - filler.size());
  }
  return stem;
}

bool resembles(std::string_view heading, const ReportColumn& column) {
  const std::string stem = heading_stem(heading);
  if (is_among(stem, column.synonyms)) return true;
  return stem.size() <= column.name.size() + 1 && edit_distance(stem, column.name) <= 1 &&
         !is_among(stem, column.unrelated);
}

}  // namespace

std::vector<std::string> misspelt_trace_columns(const TableReader& table) {
  const std::vector<std::string> optional{"kind", "height", "light", "noise", "open", "sees", "hears", "reacts"};
  std::vector<std::string> warnings;
  for (const std::string& heading : table.columns()) {
    const std::optional<std::string> meant =
        heading.size() < 3 ? std::nullopt : nearest_name(heading.substr(0, heading.find("\uFFFD")), optional);
    if (meant && !table.find(*meant)) {
      warnings.push_back(
          fmt::format("{}: the column '{}' is ignored; did you mean '{}'?", table.name(), heading, *meant));
    }
  }
  return warnings;
}

void refuse_misnamed_reports(const TableReader& table) {
  for (const ReportColumn& column : kReportColumns) {
    if (table.find(column.name)) continue;
    for (const std::string& heading : table.columns()) {
      if (!resembles(heading, column)) continue;
      throw Error(
          fmt::format("{}: the column '{:.60}' would not be judged; rename it '{}' or, if it holds something else, "
                      "give it a name unlike that",
                      table.place(), heading, column.name));
    }
  }
}

}  // namespace sensebench
