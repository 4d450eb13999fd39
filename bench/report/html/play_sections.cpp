#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "bench/report/html/sections.hpp"
#include "bench/report/terminal/play_report.hpp"

namespace sensebench::page {
namespace {

bool is_compared(const OutcomeRow& row) { return !is_reference(row.key) && row.reference.mean; }

/// The interval, if `text` has one, goes under the mean.
Html estimate_cell(std::string_view text, bool marked = false) {
  const std::size_t gap = std::min(text.find(' '), text.size());
  return html(marked ? R"(<td><b class="bad">{} *</b>{}</td>)" : "<td>{}{}</td>", text.substr(0, gap),
              gap < text.size() ? html("<br><small>{}</small>", text.substr(gap + 1)) : Html{});
}

Html outcome_table(const std::vector<OutcomeRow>& outcomes) {
  const bool compared = std::ranges::any_of(outcomes, is_compared);
  Html rows;
  for (const OutcomeRow& row : outcomes) {
    rows += html("<tr><th>{}</th>", row.outcome) + estimate_cell(mean_and_interval(row.own));
    if (compared) {
      rows += estimate_cell(mean_and_interval({.mean = row.reference.mean}));
      rows += estimate_cell(mean_and_interval(row.difference, true), row.differs.value_or(false));
    }
    rows += html("</tr>\n");
  }
  return html(R"(<div class="scroll"><table><tr><th>outcome</th><th>a play</th>{}</tr>{}</table></div>)",
              html(compared ? "<th>reference</th><th>difference</th>" : ""), rows);
}

Html outcome_cards(const Tables& crowd) {
  std::vector<OutcomeRow> sensors = first_of_each_key(crowd.outcomes);
  const Html more = keep_the_first(sensors);
  const bool any_compared = std::ranges::any_of(crowd.outcomes, is_compared);
  Html cards;
  for (const OutcomeRow& sensor : sensors) {
    if (any_compared && is_reference(sensor.key)) continue;
    cards += card(sensor_name(sensor.key), outcome_table(crowd.of_row(sensor.key).outcomes));
  }
  return cards + more;
}

/// By the name of the file.
using MapPictures = std::map<std::string, Html>;

/// As many as fit, the earliest spans first, so that each sensor gets some.
MapPictures choose_map_pictures(std::vector<HeatMapRow> maps, const FileSet& files, std::size_t room) {
  constexpr std::size_t kTabBytes = 2000;
  std::ranges::stable_sort(maps, {}, &HeatMapRow::from_s);
  MapPictures pictures;
  for (const HeatMapRow& map : maps) {
    if (!files.contains(map.file)) continue;
    const Html figure = html("<figure class=\"card\">{}</figure>\n",
                             picture(files.at(map.file), fmt::format("{}: {}", map.map, row_name(map.key))));
    if (figure.markup.size() + kTabBytes > room) break;
    room -= figure.markup.size() + kTabBytes;
    pictures[map.file] = figure;
  }
  return pictures;
}

/// A tab for each span and storey.
Html maps_of_sensor(const std::vector<HeatMapRow>& maps, const MapPictures& pictures, Layout& layout) {
  const bool storeyed = std::ranges::any_of(maps, [](const HeatMapRow& map) { return map.storey > 1; });
  std::vector<Tab> tabs;
  for (const HeatMapRow& map : maps) {
    if (!pictures.contains(map.file)) continue;
    const std::string label = fmt::format("{} to {} s{}", Cell(map.from_s).text(), Cell(map.to_s).text(),
                                          storeyed ? fmt::format(", storey {}", map.storey) : "");
    if (tabs.empty() || tabs.back().label != label) tabs.push_back({label, {}});
    tabs.back().content += pictures.at(map.file);
  }
  return layout.tabs(tabs);
}

}  // namespace

Html outcomes_section(const Tables& tables, Layout& layout) {
  return section("Outcomes",
                 "Means over the seeds, with 95% intervals. A difference is taken seed by seed, against the same play "
                 "under the reference, and * marks one whose interval leaves out 0.",
                 layout.for_each_crowd(tables, outcome_cards));
}

Html heat_maps_section(const Tables& tables, const FileSet& files, std::size_t picture_bytes, Layout& layout) {
  const std::vector<HeatMapRow>& maps = tables.heat_maps;
  const MapPictures pictures = choose_map_pictures(maps, files, picture_bytes);
  Html content = layout.for_each_crowd(tables, [&](const Tables& crowd) {
    std::vector<Tab> tabs;
    for (const HeatMapRow& sensor : first_of_each_key(crowd.heat_maps))
      tabs.push_back({sensor_name(sensor.key), maps_of_sensor(crowd.of_row(sensor.key).heat_maps, pictures, layout)});
    return layout.tabs(tabs);
  });
  if (pictures.size() < maps.size())
    content += html(R"(<p class="small">heat_maps.csv lists {} more.</p>)", maps.size() - pictures.size());
  return section("Heat maps", "Of the play from the first seed.", content);
}

Conclusion how_the_plays_went(const Tables& tables) {
  std::vector<OutcomeRow> outcomes = tables.outcomes;
  std::erase_if(outcomes, [](const OutcomeRow& row) { return !is_compared(row); });
  if (outcomes.empty()) return {"The movement budgets hold.", "No strategy was compared with the reference."};
  if (std::ranges::all_of(outcomes, [](const OutcomeRow& row) { return !row.differs.has_value(); }))
    return {"The movement budgets hold.", "It takes two seeds or more to tell a difference from chance."};
  const OutcomeRow most = std::ranges::max(outcomes, {}, [](const OutcomeRow& row) {
    const double larger = std::max({row.own.mean.value_or(0), row.reference.mean.value_or(0), 1e-9});
    return std::tuple(row.differs.value_or(false), std::abs(row.difference.mean.value_or(0)) / larger, row.own.mean);
  });
  if (!most.differs.value_or(false)) {
    return {"No outcome differs clearly from the reference's.",
            "Each difference has an interval that holds 0. More seeds can show a smaller one."};
  }
  return {fmt::format("Sensing by {} changes the play.", sensor_name(most.key)),
          fmt::format("In {}, {} is {} a play, against {} under the reference.", most.key.case_name, most.outcome,
                      mean_and_interval({.mean = most.own.mean}), mean_and_interval({.mean = most.reference.mean}))};
}

}  // namespace sensebench::page
