#include <string>
#include <vector>

#include "bench/report/html/sections.hpp"
#include "bench/results/clusters.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench::page {
namespace {

Html aspect_rows(const AspectSlices& all) {
  constexpr std::size_t kMostNamed = 5;
  Html rows = html("<tr><th><b>by {}</b></th><td></td><td></td><td></td></tr>\n", all.title());
  for (const Slice& slice : all.worst(kMostNamed)) {
    rows += html("<tr><th>{}</th><td>{}</td><td>{}</td><td>{}</td></tr>\n", slice.value, with_commas(slice.defects),
                 percent(all.share_of_defects(slice)), percent(all.share_of_pairs(slice)));
  }
  return rows;
}

Html breakdown_table(const Tables& one_sense) {
  std::vector<Slice> slices;
  for (const BreakdownRow& row : one_sense.breakdown) slices.push_back(row.slice);
  Html rows;
  for (const AspectSlices& all : aspects_to_compare(slices)) rows += aspect_rows(all);
  if (rows.empty()) return {};
  Html clusters;
  for (const std::string& clause : clusters_in_words(slices))
    clusters += html("<p><b>They cluster:</b> {}.</p>", clause);
  return html(R"({}<div class="scroll"><table><tr><th></th><th>defects</th><th>share of defects</th>)"
              R"(<th>share of pairs</th></tr>{}</table></div>)",
              clusters, rows);
}

}  // namespace

Html breakdown_section(const Tables& tables, Layout& layout) {
  return section("Who has the defects",
                 "A fault that all have in common gives each about the same share of the defects as of the pairs.",
                 layout.for_each_sense(tables, breakdown_table));
}

}  // namespace sensebench::page
