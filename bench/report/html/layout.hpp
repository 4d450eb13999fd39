#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "bench/report/html/html.hpp"
#include "bench/results/ranking.hpp"

namespace sensebench::page {

/// More rows than this make a chart or a table useless.
inline constexpr std::size_t kMostRowsShown = 40;

/// "batched under deadline, 4 threads".
inline std::string series_name(const RowKey& key, std::uint32_t threads) {
  return sensor_name(key) + (threads > 1 ? fmt::format(", {} threads", threads) : "");
}
inline std::string series_name(const RankedSensor& sensor) { return series_name(sensor.key, sensor.threads()); }

/// What the sections of one page share.
struct Layout {
  TabMaker tabs;
  int plans = 0;  ///< So far, for their ids.
  bool has_replays = false;
  std::map<std::string, std::size_t> series;

  /// A name has one symbol throughout.
  std::size_t series_of(const std::string& name) { return series.try_emplace(name, series.size()).first->second; }
  /// A tab for each crowd size, the largest first.
  Html for_each_crowd(const Tables& tables, const std::function<Html(const Tables&)>& content);
  /// In each of those, a card for each sense.
  Html for_each_sense(const Tables& tables, const std::function<Html(const Tables&)>& content);
};

/// Cuts a list down to kMostRowsShown, and gives a line that says so if it did.
template <typename Item>
Html keep_the_first(std::vector<Item>& items) {
  if (items.size() <= kMostRowsShown) return {};
  const std::size_t others = items.size() - kMostRowsShown;
  items.resize(kMostRowsShown);
  return html(R"(<p class="small">{} more are in the result files.</p>)", others);
}

}  // namespace sensebench::page
