#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "bench/report/gallery.hpp"
#include "bench/report/page/html.hpp"
#include "bench/report/page/tables.hpp"

// The parts of the page. Each takes the rows of one case, and is empty if they have nothing for it.

namespace sensebench::page {

/// More rows than this make a chart or a table useless.
inline constexpr std::size_t kMostRowsShown = 40;

/// What the sections of one page share.
struct Layout {
  TabMaker tabs;
  int plans = 0;  ///< So far, for their ids.
  std::map<std::string, std::size_t> series;

  /// A name has one symbol throughout.
  std::size_t series_of(const std::string& name) { return series.try_emplace(name, series.size()).first->second; }
  /// A tab for each crowd size, the largest first.
  Html for_each_crowd(const Tables& tables, const std::function<Html(const Tables&)>& content);
  /// In each of those, a card for each sense.
  Html for_each_sense(const Tables& tables, const std::function<Html(const Tables&)>& content);
};

/// "1,000 agents".
std::string counted(std::uint64_t count, std::string_view noun);
/// Cuts a list down to kMostRowsShown, and gives a line that says so if it did.
template <typename Item>
Html keep_the_first(std::vector<Item>& items) {
  if (items.size() <= kMostRowsShown) return {};
  const std::size_t others = items.size() - kMostRowsShown;
  items.resize(kMostRowsShown);
  return html(R"(<p class="small">{} more are in the result files.</p>)", others);
}

Html trade_offs_section(const Tables& tables, Layout& layout);
Html scaling_section(const Tables& tables, double tick_hz, Layout& layout);
Html tick_times_section(const Tables& tables, Layout& layout);
Html reactions_section(const Tables& tables, Layout& layout);
Html capacity_section(const Tables& tables, Layout& layout);
Html detection_section(const Tables& tables, Layout& layout);
/// The pictures that open from the plans take `picture_bytes` at most.
Html plans_section(const Tables& tables, std::span<const Gallery> galleries, std::size_t picture_bytes, Layout& layout);
Html outcomes_section(const Tables& tables, Layout& layout);
/// The pictures are among `files`, and take `picture_bytes` at most.
Html heat_maps_section(const Tables& tables, const FileSet& files, std::size_t picture_bytes, Layout& layout);

struct Conclusion {
  std::string headline;
  std::string detail;
};
/// Of all the cases.
Conclusion conclusion_of(const Tables& tables, const Results& run);
Conclusion how_the_plays_went(const Tables& tables);

Html page_style();

}  // namespace sensebench::page
