#include <algorithm>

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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PairReplay::Lane, label, answers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PairReplay::Span, label, from_s, to_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PairReplay::Zone, grade, is_wedge, range_m, angle_deg, vertical_deg, height_m)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PairReplay::Track, role, name, path, keys)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PairReplay::Layer, role, label, path)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PairReplay::Plan, size_px, origin_px, pixels_per_m, bar_m, layers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PairReplay, ticks, times_s, marked, lanes, looks, spans, plan, zones, tracks, notes)

namespace {

std::string one_line(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

[[noreturn]] void reject_figures(std::string_view why) {
  throw Error(fmt::format("{} is damaged ({}); restore it, or remove it", kFiguresFile, why));
}

PairReplay read_replay(const nlohmann::json& json) {
  auto replay = json.get<PairReplay>();
  const std::size_t frames = replay.ticks.size();
  const auto is_whole = [&](const PairReplay::Lane& lane) { return lane.answers.size() == frames; };
  if (replay.marked >= frames || replay.times_s.size() != frames || replay.looks.size() != frames ||
      !std::ranges::all_of(replay.lanes, is_whole))
    reject_figures("the parts of a replay differ in length");
  return replay;
}

}  // namespace

std::string replay_json(const PairReplay& replay) { return one_line(replay); }

std::string figures_line(const StoreyFigures& figures) {
  nlohmann::json line = figures;
  line["exhibits"] = figures.pair_figures;
  for (std::size_t i = 0; i < figures.pair_figures.size(); ++i) {
    if (const std::optional<PairReplay>& replay = figures.pair_figures[i].replay)
      line["exhibits"][i]["replay"] = *replay;
  }
  if (!figures.storey.empty()) line["storey"] = figures.storey;
  line["by"] = "sensebench";  // Near the start, where has_our_signature() looks.
  return one_line(line) + "\n";
}

std::vector<StoreyFigures> read_figures_file(const std::string& lines) {
  std::vector<StoreyFigures> all_figures;
  try {
    for (const std::string& line : split(lines, '\n')) {
      if (line.empty()) continue;
      const nlohmann::json json = nlohmann::json::parse(line);
      StoreyFigures& figures = all_figures.emplace_back(json.get<StoreyFigures>());
      for (const nlohmann::json& exhibit : json.at("exhibits")) {
        PairFigure& figure = figures.pair_figures.emplace_back(exhibit.get<PairFigure>());
        if (exhibit.contains("replay")) figure.replay = read_replay(exhibit.at("replay"));
      }
      figures.storey = json.value("storey", "");
    }
  } catch (const nlohmann::json::exception& error) {
    reject_figures(error.what());
  }
  return all_figures;
}

}  // namespace sensebench
