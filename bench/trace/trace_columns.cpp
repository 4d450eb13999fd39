#include "bench/trace/trace_columns.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include <fmt/format.h>

#include "bench/text/names.hpp"
#include "bench/trace/trace_rows.hpp"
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

constexpr std::array kEventColumns{
    ReportColumn{"gains", "gained gaining acquired acquires sightgained gainedsight gainsight", "pains rains grains"},
    ReportColumn{"loses", "lost loss losing sightlost lostsight losesight", "poses doses noses closes"}};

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

[[noreturn]] void refuse_heading(const TableReader& table, std::string_view heading, const ReportColumn& column) {
  throw Error(
      fmt::format("{}: the column '{:.60}' would not be judged; rename it '{}' or, if it holds something else, "
                  "give it a name unlike that",
                  table.place(), heading, column.name));
}

std::optional<std::string> heading_like(const TableReader& table, const ReportColumn& column) {
  if (table.find(column.name)) return std::string(column.name);
  const auto found = std::ranges::find_if(table.columns(), [&](const auto& each) { return resembles(each, column); });
  return found == table.columns().end() ? std::nullopt : std::optional(*found);
}

/// One heading alone that is merely like these, such as `lost`, may well mean something else.
void refuse_half_an_event_log(const TableReader& table) {
  const std::array headings{heading_like(table, kEventColumns[0]), heading_like(table, kEventColumns[1])};
  for (std::size_t i = 0; i < headings.size(); ++i) {
    const ReportColumn& column = kEventColumns[i];
    const ReportColumn& other = kEventColumns[1 - i];
    if (headings[i] == column.name || !headings[1 - i]) continue;
    if (headings[i]) refuse_heading(table, *headings[i], column);
    if (headings[1 - i] != other.name) continue;
    throw Error(fmt::format(
        "{}: there is a column '{}' and no '{}'; log both events, or list in 'sees' what is seen in each frame",
        table.place(), other.name, column.name));
  }
}

}  // namespace

std::vector<std::string> misspelt_trace_columns(const TableReader& table) {
  const std::vector<std::string> optional{"kind", "height", "light", "noise", "open", "sees", "hears", "reacts"};
  std::vector<std::string> warnings;
  for (const std::string& heading : table.columns()) {
    const std::optional<std::string> meant =
        heading.size() < 3 ? std::nullopt : nearest_name(heading.substr(0, heading.find("\uFFFD")), optional);
    if (meant && !table.find(*meant) && !(meant == "sees" && logs_sight_events(table))) {
      warnings.push_back(
          fmt::format("{}: the column '{}' is ignored; did you mean '{}'?", table.name(), heading, *meant));
    }
  }
  if (table.find("sees") && table.find("gains") && table.find("loses"))
    warnings.push_back(table.name() + ": the columns 'gains' and 'loses' are ignored, as there is a column 'sees'");
  return warnings;
}

void refuse_misnamed_reports(const TableReader& table) {
  if (!table.find("sees")) refuse_half_an_event_log(table);
  for (const ReportColumn& column : kReportColumns) {
    if (column.name == "sees" && logs_sight_events(table)) continue;
    const std::optional<std::string> heading = heading_like(table, column);
    if (heading && heading != column.name) refuse_heading(table, *heading, column);
  }
}

}  // namespace sensebench
