#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bench/draw/figures.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowKey, case_name, level, sense, strategy, schedule, agents)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pixel, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Step, topic, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Explanation, steps, svg)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DefectMap::Square, corner, defects)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DefectMap, key, squares)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PairFigure, key, tick, observer, target, is_episode, observer_at, target_at,
                                   explanation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoreyFigures, case_name, agents, size, pixels_per_m, square_m, floor, walls, maps)

std::string figures_line(const StoreyFigures& figures) {
  nlohmann::json line = figures;
  line["exhibits"] = figures.pair_figures;
  if (!figures.storey.empty()) line["storey"] = figures.storey;
  line["by"] = "sensebench";  // Near the start, where has_our_signature() looks.
  return line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

std::vector<StoreyFigures> read_figures_file(const std::string& lines) {
  std::vector<StoreyFigures> all_figures;
  try {
    for (const std::string& line : split(lines, '\n')) {
      if (line.empty()) continue;
      const nlohmann::json json = nlohmann::json::parse(line);
      StoreyFigures& figures = all_figures.emplace_back(json.get<StoreyFigures>());
      json.at("exhibits").get_to(figures.pair_figures);
      figures.storey = json.value("storey", "");
    }
  } catch (const nlohmann::json::exception& error) {
    throw Error(fmt::format("{} is damaged ({}); restore it, or remove it", kFiguresFile, error.what()));
  }
  return all_figures;
}

}  // namespace sensebench
