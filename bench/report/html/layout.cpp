#include "bench/report/html/layout.hpp"

#include "bench/text/numbers.hpp"

namespace sensebench::page {

Html Layout::for_each_crowd(const Tables& tables, const std::function<Html(const Tables&)>& content) {
  std::vector<Tab> crowds;
  for (const Tables& crowd : tables.by_crowd()) crowds.push_back({counted(crowd.key.agents, "agent"), content(crowd)});
  return tabs(crowds);
}

Html Layout::for_each_sense(const Tables& tables, const std::function<Html(const Tables&)>& content) {
  return for_each_crowd(tables, [&](const Tables& crowd) {
    Html cards = card("Sight", content(crowd.of_sense("sight")));
    cards += card("Hearing", content(crowd.of_sense("hearing")));
    return cards + card("Decisions", content(crowd.of_sense("decision")));
  });
}

}  // namespace sensebench::page
