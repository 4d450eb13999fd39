#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "bench/report/html/sections.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench::page {
namespace {

using Band = std::pair<double, double>;

struct SeenShare {
  double share = 0;
  std::uint64_t pairs = 0;

  friend bool operator==(const SeenShare&, const SeenShare&) = default;
};

/// By exposure, then distance.
using SeenGrid = std::map<std::pair<Band, Band>, SeenShare>;

SeenGrid seen_grid(const std::vector<ExposureRow>& rows, double ExposureRow::* share) {
  SeenGrid grid;
  for (const ExposureRow& row : rows) {
    grid[{{row.exposure.low, row.exposure.high}, {row.distance_m.low, row.distance_m.high}}] = {
        std::clamp(row.*share, 0.0, 1.0), row.count.pairs};
  }
  return grid;
}

std::string exposure_in_words(const Band& band) {
  if (band.first == band.second) return band.first == 0 ? "hidden" : "all";
  return fmt::format("{:g}–{:g}%", 100 * band.first, 100 * band.second);
}

Html seen_cell(const SeenShare& seen) {
  // 0 and 100 mean none and all.
  const long rounded = std::lround(100 * seen.share);
  const long shown = seen.share > 0 && seen.share < 1 ? std::clamp(rounded, 1L, 99L) : rounded;
  return html(R"(<td class="q{}" title="{} of {}">{}</td>)", shown == 0 ? 0 : 1 + (shown - 1) / 20, percent(seen.share),
              counted(seen.pairs, "pair"), shown);
}

Html seen_table(const SeenGrid& grid) {
  std::set<Band> exposures;
  std::set<Band> distances;
  for (const auto& [bands, seen] : grid) {
    exposures.insert(bands.first);
    distances.insert(bands.second);
  }
  Html rows;
  for (const Band& exposure : std::views::reverse(exposures)) {
    Html row = html("<th>{}</th>", exposure_in_words(exposure));
    for (const Band& distance : distances) {
      const auto seen = grid.find({exposure, distance});
      row += seen == grid.end() ? html("<td></td>") : seen_cell(seen->second);
    }
    rows += html("<tr>{}</tr>\n", row);
  }
  Html ends;
  for (const Band& distance : distances) ends += html("<th>{:.3g}</th>", distance.second);
  return html(
      R"(<p class="small">% seen, by the share of the body in view</p><div class="scroll"><table class="seen">)"
      R"({}<tr><th></th>{}</tr></table></div><p class="small under">distance in m, to the far end of each band</p>)",
      rows, ends);
}

Html detection_cards(const Tables& crowd) {
  std::vector<ExposureRow> sensors = first_of_each_key(crowd.exposure);
  if (sensors.empty()) return {};
  const Html more = keep_the_first(sensors);
  const SeenGrid rule = seen_grid(crowd.of_row(sensors.front().key).exposure, &ExposureRow::share_seen_by_rule);
  std::string alike;
  Html others;
  for (const ExposureRow& sensor : sensors) {
    const SeenGrid grid = seen_grid(crowd.of_row(sensor.key).exposure, &ExposureRow::share_seen);
    if (grid == rule) {
      alike += ", " + sensor_name(sensor.key);
    } else {
      others += card(sensor_name(sensor.key), seen_table(grid));
    }
  }
  return card("The rule" + alike, seen_table(rule)) + others + more;
}

}  // namespace

Html detection_section(const Tables& tables, Layout& layout) {
  return section(
      "Detection by distance and exposure",
      "How often a target inside a zone is seen. Strategies that match the rule in every cell share its table.",
      layout.for_each_crowd(tables, detection_cards));
}

}  // namespace sensebench::page
