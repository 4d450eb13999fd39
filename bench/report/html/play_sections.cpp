#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "bench/report/html/sections.hpp"
#include "bench/report/terminal/play_report.hpp"

namespace sensebench::page {
namespace {

/// The keys of a table's rows, each once, in the order of the file.
std::vector<RowKey> sides_in(const Tables& tables, std::string_view table) {
  std::vector<RowKey> keys;
  std::set<RowKey> known;
  for (const Record* row : tables.rows(table)) {
    if (known.insert(row->key).second) keys.push_back(row->key);
  }
  return keys;
}

/// The columns of the interval are `prefix` and then "low" or "high".
Estimate estimate_in(const Record& row, std::string_view mean, const std::string& prefix) {
  Estimate estimate{.mean = row.number(mean)};
  const std::optional<double> low = row.number(prefix + "low");
  const std::optional<double> high = row.number(prefix + "high");
  if (low && high) estimate.interval = Interval{*low, *high};
  return estimate;
}

bool is_compared(const Record* outcome) {
  return sensor_name(outcome->key) != "reference" && outcome->number("reference_mean");
}

bool clearly_differs(const Record* outcome) { return outcome->text("differs") == "true"; }

/// The interval, if `text` has one, goes under the mean.
Html estimate_cell(std::string_view text, bool marked = false) {
  const std::size_t gap = std::min(text.find(' '), text.size());
  return html(marked ? R"(<td><b class="bad">{} *</b>{}</td>)" : "<td>{}{}</td>", text.substr(0, gap),
              gap < text.size() ? html("<br><small>{}</small>", text.substr(gap + 1)) : Html{});
}

Html outcome_table(const Tables& side) {
  const std::vector<const Record*> outcomes = side.rows("outcomes");
  const bool compared = std::ranges::any_of(outcomes, is_compared);
  Html rows;
  for (const Record* row : outcomes) {
    rows +=
        html("<tr><th>{}</th>", row->text("outcome")) + estimate_cell(mean_and_interval(estimate_in(*row, "mean", "")));
    if (compared) {
      rows += estimate_cell(mean_and_interval({.mean = row->number("reference_mean")}));
      rows +=
          estimate_cell(mean_and_interval(estimate_in(*row, "difference", "difference_"), true), clearly_differs(row));
    }
    rows += html("</tr>\n");
  }
  return html(R"(<div class="scroll"><table><tr><th>outcome</th><th>a play</th>{}</tr>{}</table></div>)",
              html(compared ? "<th>reference</th><th>difference</th>" : ""), rows);
}

Html outcome_cards(const Tables& crowd) {
  std::vector<RowKey> sides = sides_in(crowd, "outcomes");
  const Html more = keep_the_first(sides);
  const bool any_compared = std::ranges::any_of(crowd.rows("outcomes"), is_compared);
  Html cards;
  for (const RowKey& key : sides) {
    if (any_compared && sensor_name(key) == "reference") continue;
    cards += card(sensor_name(key), outcome_table(crowd.of_row(key)));
  }
  return cards + more;
}

using MapPictures = std::map<const Record*, Html>;

/// As many as fit, the earliest spans first, so that each side gets some.
MapPictures choose_map_pictures(std::vector<const Record*> maps, const FileSet& files, std::size_t room) {
  constexpr std::size_t kTabBytes = 2000;
  std::ranges::stable_sort(maps, {}, [](const Record* map) { return map->number("from_s"); });
  MapPictures pictures;
  for (const Record* map : maps) {
    const auto file = files.find(map->text("file"));
    if (file == files.end()) continue;
    const Html figure = html("<figure class=\"card\">{}</figure>\n",
                             picture(file->second, fmt::format("{}: {}", map->text("map"), row_name(map->key))));
    if (figure.markup.size() + kTabBytes > room) break;
    room -= figure.markup.size() + kTabBytes;
    pictures[map] = figure;
  }
  return pictures;
}

/// A tab for each span and storey.
Html maps_of_side(const Tables& side, const MapPictures& pictures, Layout& layout) {
  const std::vector<const Record*> maps = side.rows("heat_maps");
  const bool storeyed = std::ranges::any_of(maps, [](const Record* map) { return map->count("storey") > 1; });
  std::vector<Tab> tabs;
  for (const Record* map : maps) {
    if (!pictures.contains(map)) continue;
    const std::string label = fmt::format("{} to {} s{}", map->text("from_s"), map->text("to_s"),
                                          storeyed ? ", storey " + map->text("storey") : "");
    if (tabs.empty() || tabs.back().label != label) tabs.push_back({label, {}});
    tabs.back().content += pictures.at(map);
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
  const std::vector<const Record*> maps = tables.rows("heat_maps");
  const MapPictures pictures = choose_map_pictures(maps, files, picture_bytes);
  Html content = layout.for_each_crowd(tables, [&](const Tables& crowd) {
    std::vector<Tab> sides;
    for (const RowKey& key : sides_in(crowd, "heat_maps"))
      sides.push_back({sensor_name(key), maps_of_side(crowd.of_row(key), pictures, layout)});
    return layout.tabs(sides);
  });
  if (pictures.size() < maps.size())
    content += html(R"(<p class="small">heat_maps.csv lists {} more.</p>)", maps.size() - pictures.size());
  return section("Heat maps", "Of the play from the first seed.", content);
}

Conclusion how_the_plays_went(const Tables& tables) {
  std::vector<const Record*> outcomes = tables.rows("outcomes");
  std::erase_if(outcomes, [](const Record* row) { return !is_compared(row); });
  if (outcomes.empty()) return {"The movement budgets hold.", "No strategy was compared with the reference."};
  if (std::ranges::all_of(outcomes, [](const Record* row) { return row->text("differs").empty(); }))
    return {"The movement budgets hold.", "It takes two seeds or more to tell a difference from chance."};
  const Record& most = *std::ranges::max(outcomes, {}, [](const Record* row) {
    const double larger = std::max({row->number("mean").value_or(0), row->number("reference_mean").value_or(0), 1e-9});
    return std::tuple(clearly_differs(row), std::abs(row->number("difference").value_or(0)) / larger,
                      row->number("mean"));
  });
  if (!clearly_differs(&most)) {
    return {"No outcome differs clearly from the reference's.",
            "Each difference has an interval that holds 0. More seeds can show a smaller one."};
  }
  return {fmt::format("Sensing by {} changes the play.", sensor_name(most.key)),
          fmt::format("In {}, {} is {} a play, against {} under the reference.", most.key.case_name,
                      most.text("outcome"), mean_and_interval({.mean = most.number("mean")}),
                      mean_and_interval({.mean = most.number("reference_mean")}))};
}

}  // namespace sensebench::page
