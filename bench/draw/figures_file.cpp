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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Exhibit, key, tick, observer, target, is_episode, observer_at, target_at,
                                   explanation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gallery, case_name, agents, size, pixels_per_m, square_m, floor, walls, maps,
                                   exhibits)

std::string gallery_line(const Gallery& gallery) {
  nlohmann::json line = gallery;
  if (!gallery.storey.empty()) line["storey"] = gallery.storey;
  line["by"] = "sensebench";  // Near the start, where has_our_signature() looks.
  return line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

std::vector<Gallery> read_galleries(const std::string& lines) {
  std::vector<Gallery> galleries;
  try {
    for (const std::string& line : split(lines, '\n')) {
      if (line.empty()) continue;
      const nlohmann::json json = nlohmann::json::parse(line);
      galleries.emplace_back(json.get<Gallery>()).storey = json.value("storey", "");
    }
  } catch (const nlohmann::json::exception& error) {
    throw Error(fmt::format("{} is damaged ({}); restore it, or remove it", kGalleryFile, error.what()));
  }
  return galleries;
}

}  // namespace sensebench
