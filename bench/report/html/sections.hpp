#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "bench/draw/figures.hpp"
#include "bench/report/html/checks_made.hpp"
#include "bench/report/html/html.hpp"
#include "bench/report/html/layout.hpp"
#include "bench/report/html/tables.hpp"

// The parts of the page. Each takes the rows of one case, and is empty if they have nothing for it.

namespace sensebench::page {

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
Conclusion conclusion_of(const Tables& tables, const Results& run, const ChecksMade& checks);
Conclusion how_the_plays_went(const Tables& tables);

Html page_style();

}  // namespace sensebench::page
